MATCH (store:TagrecStore {name: 'tagrec'})
SET store.version = store.version + 1
WITH store
UNWIND $given.rows AS row
MATCH (post:TagrecPost {id: row.id}) USING INDEX SEEK post:TagrecPost(id)
SET post.imported = row.imported, post.notes = row.notes
