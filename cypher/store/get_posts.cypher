UNWIND $given.ids AS id
MATCH (post:TagrecPost {id: id}) USING INDEX SEEK post:TagrecPost(id)
RETURN post.json, post.terms, post.counted_with, post.imported, post.notes, post.position
