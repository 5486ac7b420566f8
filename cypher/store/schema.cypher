// Every node that tagrec makes has a label that starts with Tagrec, and every query matches on
// one. So other nodes in the database, even ones labelled Tag or User, are never touched.
CREATE CONSTRAINT tagrec_node IF NOT EXISTS FOR (node:Tagrec) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT tagrec_post IF NOT EXISTS FOR (post:TagrecPost) REQUIRE post.id IS UNIQUE;
CREATE CONSTRAINT tagrec_setting IF NOT EXISTS FOR (s:TagrecSetting) REQUIRE s.name IS UNIQUE;
CREATE CONSTRAINT tagrec_store IF NOT EXISTS FOR (s:TagrecStore) REQUIRE s.name IS UNIQUE;
CREATE CONSTRAINT tagrec_entry IF NOT EXISTS FOR (e:TagrecEntry) REQUIRE e.name IS UNIQUE;
CREATE INDEX tagrec_lookup IF NOT EXISTS FOR (l:TagrecLookup) ON (l.lookup, l.position);
CREATE INDEX tagrec_post_position IF NOT EXISTS FOR (post:TagrecPost) ON (post.position);
CREATE INDEX tagrec_post_time IF NOT EXISTS FOR (post:TagrecPost) ON (post.counted_time);
CREATE INDEX tagrec_tagged IF NOT EXISTS FOR ()-[edge:TAGGED]-() ON (edge.target, edge.position);

// Edges repeat the ids of their ends. One index then gives a node's strongest edges, and another
// finds a single edge, both at a cost that does not grow with the node's degree.
CREATE INDEX tagrec_title_to_tag_strongest IF NOT EXISTS
FOR ()-[edge:TITLE_TO_TAG]-() ON (edge.source, edge.weight, edge.target);
CREATE INDEX tagrec_title_to_tag_ends IF NOT EXISTS
FOR ()-[edge:TITLE_TO_TAG]-() ON (edge.source, edge.target);
CREATE INDEX tagrec_tag_to_tag_strongest IF NOT EXISTS
FOR ()-[edge:TAG_TO_TAG]-() ON (edge.source, edge.weight, edge.target);
CREATE INDEX tagrec_tag_to_tag_ends IF NOT EXISTS
FOR ()-[edge:TAG_TO_TAG]-() ON (edge.source, edge.target);
CREATE INDEX tagrec_title_to_title_strongest IF NOT EXISTS
FOR ()-[edge:TITLE_TO_TITLE]-() ON (edge.source, edge.weight, edge.target);
CREATE INDEX tagrec_title_to_title_ends IF NOT EXISTS
FOR ()-[edge:TITLE_TO_TITLE]-() ON (edge.source, edge.target);
CREATE INDEX tagrec_clue_to_tag_strongest IF NOT EXISTS
FOR ()-[edge:CLUE_TO_TAG]-() ON (edge.source, edge.weight, edge.target);
CREATE INDEX tagrec_clue_to_tag_ends IF NOT EXISTS
FOR ()-[edge:CLUE_TO_TAG]-() ON (edge.source, edge.target);
