// A row is given as [id, data, its number of parts if it is split].
CALL () {
  UNWIND $given.changed_rows AS given
  MATCH (row:TagrecRow {space: $given.space, id: given[0]}) USING INDEX SEEK row:TagrecRow(space, id)
  SET row.data = given[1], row.parts = given[2]
}
CALL () {
  MATCH (row:TagrecRow) USING INDEX SEEK row:TagrecRow(space, id)
  WHERE row.space = $given.space AND row.id IN $given.spent_rows
  DELETE row
}
CALL () {
  UNWIND $given.new_rows AS given
  CREATE (:TagrecRow {space: $given.space, id: given[0], data: given[1], parts: given[2]})
}
