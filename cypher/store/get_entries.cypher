MATCH (entry:TagrecEntry) USING INDEX SEEK entry:TagrecEntry(space, name)
WHERE entry.space = $given.space AND entry.name IN $given.names
RETURN entry.name, entry.value
