CALL () {
  MATCH (entry:TagrecEntry) USING INDEX SEEK entry:TagrecEntry(space, name)
  WHERE entry.space = $given.space AND entry.name IN $given.entry_names
  DELETE entry
}
CALL () {
  UNWIND $given.entries AS row
  CREATE (:TagrecEntry {space: $given.space, name: row[0], value: row[1]})
}
