// Sent apart from the write that is about to commit, so that readers see it before any of that write.
MATCH (commits:TagrecStore {name: $given.commits}) USING INDEX SEEK commits:TagrecStore(name)
SET commits.begun = commits.begun + 1
RETURN commits.begun
