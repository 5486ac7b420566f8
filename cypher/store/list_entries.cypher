MATCH (entry:TagrecEntry) USING INDEX SEEK entry:TagrecEntry(name)
WHERE entry.name > $given.after AND entry.name < $given.before
RETURN entry.name, entry.value ORDER BY entry.name LIMIT $given.limit
