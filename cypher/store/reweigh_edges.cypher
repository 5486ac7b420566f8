// A row is [source, target, change in weight, its number]. Returns the numbers of the edges found.
CALL () {
  UNWIND $given.TITLE_TO_TAG AS row
  MATCH ()-[edge:TITLE_TO_TAG {source: row[0], target: row[1]}]->()
  USING INDEX SEEK edge:TITLE_TO_TAG(source, target)
  RETURN edge, row
  UNION ALL
  UNWIND $given.TAG_TO_TAG AS row
  MATCH ()-[edge:TAG_TO_TAG {source: row[0], target: row[1]}]->()
  USING INDEX SEEK edge:TAG_TO_TAG(source, target)
  RETURN edge, row
  UNION ALL
  UNWIND $given.TITLE_TO_TITLE AS row
  MATCH ()-[edge:TITLE_TO_TITLE {source: row[0], target: row[1]}]->()
  USING INDEX SEEK edge:TITLE_TO_TITLE(source, target)
  RETURN edge, row
  UNION ALL
  UNWIND $given.CLUE_TO_TAG AS row
  MATCH ()-[edge:CLUE_TO_TAG {source: row[0], target: row[1]}]->()
  USING INDEX SEEK edge:CLUE_TO_TAG(source, target)
  RETURN edge, row
}
WITH edge, row[3] AS number, edge.weight + row[2] AS weight
CALL (edge, weight) { WITH * WHERE weight > 0 SET edge.weight = weight }
CALL (edge, weight) { WITH * WHERE weight <= 0 DELETE edge }
RETURN collect(number)
