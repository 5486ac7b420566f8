MATCH (entry:TagrecEntry) USING INDEX SEEK entry:TagrecEntry(space, name)
WHERE entry.space = $given.space AND entry.name > $given.after AND entry.name < $given.before
WITH entry ORDER BY entry.space, entry.name LIMIT $given.limit
RETURN entry.name, entry.value
