MATCH (store:TagrecStore {name: 'tagrec'})
SET store.posts = store.posts + size($new) - size($old), store.tagged = store.tagged + $tagged,
    store.last_position = store.last_position + size($new)
WITH store.last_position - size($new) AS before
CALL () {
  UNWIND $old AS id
  MATCH (post:TagrecPost {id: id})
  DETACH DELETE post
}
UNWIND range(1, size($new)) AS place
WITH before + place AS position, $new[place - 1] AS row
CREATE (post:TagrecPost:Post)
SET post = row.fields, post.position = position
WITH post, row
UNWIND row.tags AS id
MATCH (tag:Tagrec {id: id})
CREATE (post)-[:TAGGED]->(tag)
