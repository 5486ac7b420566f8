// The latest posts with a tag, and their other tags
MATCH (tag:Tagrec:Tag) WHERE 'baking' IN tag.spellings
MATCH (post:TagrecPost)-[:TAGGED]->(tag)
WITH post ORDER BY post.position DESC LIMIT 10
MATCH path = (post)-[:TAGGED]->(:Tagrec)
RETURN path
