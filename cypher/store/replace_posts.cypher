CALL () {
  UNWIND $given.old AS id
  MATCH (post:TagrecPost {id: id}) USING INDEX SEEK post:TagrecPost(id)
  DETACH DELETE post
}
CALL () {
  MATCH (store:TagrecStore {name: 'tagrec'}) USING INDEX SEEK store:TagrecStore(name)
  WITH store, store.last_position AS before, size($given.new) AS added
  SET store.posts = store.posts + added - size($given.old), store.last_position = before + added,
      store.tagged = store.tagged + $given.tagged, store.version = store.version + 1
  WITH before, added
  UNWIND range(1, added) AS place
  WITH before + place AS position, $given.new[place - 1] AS row
  CREATE (post:TagrecPost:Post)
  SET post = row.fields, post.position = position
  FOREACH (lookup IN post.lookups | CREATE (:TagrecLookup {lookup: lookup, position: position}))
  WITH post, position, row.tags AS tags
  UNWIND tags AS id
  MATCH (tag:Tagrec {id: id}) USING INDEX SEEK tag:Tagrec(id)
  CREATE (post)-[:TAGGED {target: id, position: position}]->(tag)
}
