// A row is [id, change in count, label, name].
UNWIND $rows AS row
MERGE (node:Tagrec {id: row[0]})
ON CREATE SET node:$(row[2]), node.name = row[3], node.count = row[1]
ON MATCH SET node.count = node.count + row[1]
