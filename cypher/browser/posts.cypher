// The latest posts with a tag, and their other tags
WITH '' AS chosen // Put a tag between the quotes, or get the most used one.
MATCH (tag:Tagrec:Tag) WHERE chosen = '' OR chosen IN tag.spellings
WITH tag ORDER BY tag.count DESC, tag.name LIMIT 1
MATCH (post:Post)-[:TAGGED]->(tag)
WITH post ORDER BY post.position DESC LIMIT 10
MATCH path = (post)-[:TAGGED]->(:Tag)
RETURN path
