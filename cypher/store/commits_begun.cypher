MATCH (commits:TagrecStore {name: $given.commits}) USING INDEX SEEK commits:TagrecStore(name)
RETURN commits.begun
