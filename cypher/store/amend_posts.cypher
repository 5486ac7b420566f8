UNWIND $rows AS row
MATCH (post:TagrecPost {id: row.id})
SET post.imported = row.imported, post.notes = row.notes
