// A row is [source, target, weight, then the places of its type, its start and its end].
UNWIND $given.rows AS row
MATCH (start) WHERE elementId(start) = $given.nodes[row[4]]
MATCH (end) WHERE elementId(end) = $given.nodes[row[5]]
CREATE (start)-[:$($given.types[row[3]]) {weight: row[2], source: row[0], target: row[1]}]->(end)
