UNWIND $given.names AS name
MATCH (entry:TagrecEntry {name: name}) USING INDEX SEEK entry:TagrecEntry(name)
RETURN entry.name, entry.value
