-- Posts are the truth. The graph is the snapshot, less `removed`, plus the posts past the snapshot.

CREATE TABLE collection (
    version INTEGER NOT NULL DEFAULT 0,
    posts INTEGER NOT NULL DEFAULT 0,
    tagged INTEGER NOT NULL DEFAULT 0,
    settings_version INTEGER NOT NULL DEFAULT 0,
    last_position INTEGER NOT NULL DEFAULT 0,
    changes INTEGER NOT NULL DEFAULT 0, -- how many posts were ever added or removed
    snapshot_version INTEGER NOT NULL DEFAULT 0,
    snapshot_position INTEGER NOT NULL DEFAULT 0,
    snapshot_changes INTEGER NOT NULL DEFAULT 0,
    snapshot_checksum INTEGER NOT NULL DEFAULT 0,
    unwiped INTEGER NOT NULL DEFAULT 0 -- the version that last forgot a post, or 0 once it is wiped
);
INSERT INTO collection DEFAULT VALUES;

CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE entries (name TEXT PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER NOT NULL);

CREATE TABLE posts (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    counted_time REAL, -- null unless the post is tagged
    counted_with TEXT NOT NULL,
    terms_checksum INTEGER NOT NULL,
    checksum INTEGER NOT NULL, -- of lookups, notes, history and post
    lookups BLOB NOT NULL,
    notes BLOB,
    history BLOB NOT NULL,
    terms BLOB NOT NULL,
    post BLOB NOT NULL
);
CREATE INDEX posts_by_time ON posts (counted_time) WHERE counted_time IS NOT NULL;

CREATE TABLE taggings (tag INTEGER, position INTEGER, PRIMARY KEY (tag, position)) WITHOUT ROWID;

CREATE TABLE lookups (lookup INTEGER, position INTEGER, PRIMARY KEY (lookup, position))
WITHOUT ROWID;

CREATE TABLE spellings (
    node INTEGER,
    spelling TEXT,
    uses INTEGER NOT NULL,
    checksum INTEGER NOT NULL, -- of the spelling
    PRIMARY KEY (node, spelling)
) WITHOUT ROWID;

CREATE TABLE snapshot (array TEXT, piece INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (array, piece));

CREATE TABLE removed (
    version INTEGER NOT NULL,
    position INTEGER NOT NULL,
    terms BLOB NOT NULL,
    terms_checksum INTEGER NOT NULL
);
CREATE INDEX removed_by_version ON removed (version);
