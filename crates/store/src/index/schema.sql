-- How much of each segment is indexed. `head` says that nothing links to its last entry.
CREATE TABLE segments (
    id INTEGER PRIMARY KEY, name TEXT, strand TEXT, first_seq INTEGER,
    lines INTEGER, bytes INTEGER, stripped INTEGER, last_id BLOB, last_n INTEGER, head INTEGER,
    file_len INTEGER, modified INTEGER
) STRICT;

-- Where each entry is. `n` holds the causal depth in its high bits, so rows lie in causal order.
CREATE TABLE entries (
    n INTEGER PRIMARY KEY, key INTEGER, id BLOB, segment INTEGER, offset INTEGER, len INTEGER,
    erasable INTEGER
) STRICT;
CREATE INDEX entries_by_key ON entries (key);

CREATE TABLE tags (tag INTEGER, n INTEGER, PRIMARY KEY (tag, n)) STRICT, WITHOUT ROWID;

-- The links that leave a segment. Within one, each entry links to the one before.
CREATE TABLE links (
    segment INTEGER, n INTEGER, target INTEGER, PRIMARY KEY (segment, n, target)
) STRICT, WITHOUT ROWID;

CREATE TABLE sketches (n INTEGER PRIMARY KEY, sketch BLOB) STRICT;

CREATE TABLE counts (name TEXT PRIMARY KEY, count INTEGER) STRICT, WITHOUT ROWID;

-- The postings of search: for each token, the versions that have it.
CREATE TABLE lists (
    name TEXT, block INTEGER, items BLOB, PRIMARY KEY (name, block)
) STRICT, WITHOUT ROWID;
