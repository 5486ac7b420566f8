UNWIND $given.ids AS id
MATCH (post:TagrecPost {id: id}) USING INDEX SEEK post:TagrecPost(id)
RETURN post.json, post.terms, post.counted_with, post.notes,
  coalesce(post.history, post.imported), post.lookups, post.position
