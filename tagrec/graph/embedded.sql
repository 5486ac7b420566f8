-- Posts are the truth. The graph is the snapshot, less `removed`, plus the posts past the snapshot.

CREATE TABLE collection (
    version INTEGER NOT NULL,
    posts INTEGER NOT NULL,
    tagged INTEGER NOT NULL,
    settings_version INTEGER NOT NULL,
    last_position INTEGER NOT NULL,
    snapshot_version INTEGER NOT NULL,
    snapshot_position INTEGER NOT NULL,
    backlog INTEGER NOT NULL -- posts added or removed since the snapshot
);
INSERT INTO collection VALUES (0, 0, 0, 0, 0, 0, 0, 0);

CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);

CREATE TABLE posts (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    counted_time REAL, -- null unless the post is tagged
    counted_with TEXT NOT NULL,
    imported INTEGER NOT NULL,
    notes BLOB,
    terms BLOB NOT NULL,
    post BLOB NOT NULL
);
CREATE INDEX posts_by_time ON posts (counted_time) WHERE counted_time IS NOT NULL;

CREATE TABLE taggings (tag INTEGER, position INTEGER, PRIMARY KEY (tag, position)) WITHOUT ROWID;

CREATE TABLE spellings (
    node INTEGER,
    spelling TEXT,
    uses INTEGER NOT NULL,
    PRIMARY KEY (node, spelling)
) WITHOUT ROWID;

CREATE TABLE snapshot (array TEXT, piece INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (array, piece));

CREATE TABLE removed (version INTEGER NOT NULL, position INTEGER NOT NULL, terms BLOB NOT NULL);
CREATE INDEX removed_by_version ON removed (version);
