CALL () {
  MATCH (post:TagrecRecord) USING INDEX SEEK post:TagrecRecord(space, id)
  WHERE post.space = $given.space AND post.id IN $given.old
  DETACH DELETE post
}
CALL () {
  MATCH (store:TagrecStore {name: $given.store}) USING INDEX SEEK store:TagrecStore(name)
  WITH store, store.last_position AS before, size($given.new) AS added
  SET store.posts = store.posts + added - size($given.old), store.last_position = before + added,
      store.tagged = store.tagged + $given.tagged
  WITH before, added
  UNWIND range(1, added) AS place
  WITH before + place AS position, $given.new[place - 1] AS row
  CREATE (post:TagrecRecord:Post:$($given.post_label))
  SET post = row.fields, post.space = $given.space, post.position = position
  FOREACH (lookup IN row.fields.lookups |
    CREATE (:TagrecLookup {space: $given.space, lookup: lookup, position: position})
  )
  WITH post, position, row.tags AS tags
  UNWIND tags AS id
  MATCH (tag:TagrecNode {space: $given.space, id: id}) USING INDEX SEEK tag:TagrecNode(space, id)
  CREATE (post)-[:TAGGED {space: $given.space, target: id, position: position}]->(tag)
}
