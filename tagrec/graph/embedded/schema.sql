-- Posts are the truth. A collection's graph is its snapshot, less `removed`, plus the posts past
-- the snapshot. A post's `place` is its collection's number times 2^40, plus its position there, so
-- each collection's posts lie together in the order of learning.

CREATE TABLE collection (
    number INTEGER PRIMARY KEY,
    name TEXT UNIQUE, -- null once it is removed. The row stays, so no number is used twice.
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
CREATE INDEX unwiped ON collection (unwiped) WHERE unwiped;
INSERT INTO collection (number, name) VALUES (0, 'default');

CREATE TABLE settings (
    collection INTEGER,
    name TEXT,
    value BLOB NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (collection, name)
);

CREATE TABLE entries (
    collection INTEGER,
    name TEXT,
    value BLOB NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (collection, name)
);

CREATE TABLE posts (
    place INTEGER PRIMARY KEY,
    collection INTEGER NOT NULL,
    id TEXT NOT NULL,
    counted_time REAL, -- null unless the post is tagged
    counted_with TEXT NOT NULL,
    terms_checksum INTEGER NOT NULL,
    checksum INTEGER NOT NULL, -- of lookups, notes, history and post
    lookups BLOB NOT NULL,
    notes BLOB,
    history BLOB NOT NULL,
    terms BLOB NOT NULL,
    post BLOB NOT NULL,
    UNIQUE (collection, id)
);
CREATE INDEX posts_by_time ON posts (collection, counted_time) WHERE counted_time IS NOT NULL;

CREATE TABLE taggings (tag INTEGER, place INTEGER, PRIMARY KEY (tag, place)) WITHOUT ROWID;

CREATE TABLE lookups (lookup INTEGER, place INTEGER, PRIMARY KEY (lookup, place)) WITHOUT ROWID;

CREATE TABLE spellings (
    collection INTEGER,
    node INTEGER,
    spelling TEXT,
    uses INTEGER NOT NULL,
    checksum INTEGER NOT NULL, -- of the spelling
    PRIMARY KEY (collection, node, spelling)
) WITHOUT ROWID;

CREATE TABLE snapshot (
    collection INTEGER,
    array TEXT,
    piece INTEGER,
    bytes BLOB NOT NULL,
    PRIMARY KEY (collection, array, piece)
);

CREATE TABLE removed (
    collection INTEGER NOT NULL,
    version INTEGER NOT NULL,
    position INTEGER NOT NULL,
    terms BLOB NOT NULL,
    terms_checksum INTEGER NOT NULL
);
CREATE INDEX removed_by_version ON removed (collection, version);
