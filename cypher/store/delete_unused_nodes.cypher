UNWIND $rows AS id
MATCH (node:Tagrec {id: id}) WHERE node.count <= 0
DETACH DELETE node
