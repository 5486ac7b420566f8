UNWIND $given.names AS name
CALL db.awaitIndex(name, 3600)
RETURN count(name)
