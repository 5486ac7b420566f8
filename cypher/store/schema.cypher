// Every node that tagrec makes has a label that starts with Tagrec, and every query starts from
// one. So other nodes in the database, even ones labelled Tag or User, are never touched.
// `space` is the number of a node's collection. All collections share these indexes and each plan.
CREATE CONSTRAINT tagrec_store IF NOT EXISTS FOR (s:TagrecStore) REQUIRE s.name IS UNIQUE;
CREATE INDEX tagrec_configs IF NOT EXISTS FOR (c:TagrecConfig) ON (c.space, c.name);
CREATE INDEX tagrec_entries IF NOT EXISTS FOR (e:TagrecEntry) ON (e.space, e.name);

CREATE INDEX tagrec_records IF NOT EXISTS FOR (post:TagrecRecord) ON (post.space, post.id);
CREATE INDEX tagrec_positions IF NOT EXISTS FOR (post:TagrecRecord) ON (post.space, post.position);
CREATE INDEX tagrec_times IF NOT EXISTS FOR (post:TagrecRecord) ON (post.space, post.counted_time);
CREATE INDEX tagrec_lookups IF NOT EXISTS FOR (l:TagrecLookup) ON (l.space, l.lookup, l.position);
CREATE INDEX tagrec_posts_of_tags IF NOT EXISTS
FOR ()-[edge:TAGGED]-() ON (edge.space, edge.target, edge.position);

CREATE INDEX tagrec_nodes IF NOT EXISTS FOR (node:TagrecNode) ON (node.space, node.id);
CREATE INDEX tagrec_rows IF NOT EXISTS FOR (row:TagrecRow) ON (row.space, row.id);

// `pair` is a hash of an edge's ends. Without it, finding the edge between two common words would
// mean reading all the edges of one of them.
CREATE INDEX tagrec_title_to_tag IF NOT EXISTS FOR ()-[edge:TITLE_TO_TAG]-() ON (edge.pair);
CREATE INDEX tagrec_tag_to_tag IF NOT EXISTS FOR ()-[edge:TAG_TO_TAG]-() ON (edge.pair);
CREATE INDEX tagrec_title_to_title IF NOT EXISTS FOR ()-[edge:TITLE_TO_TITLE]-() ON (edge.pair);
