MATCH (commits:TagrecStore {name: 'commits'}) USING INDEX SEEK commits:TagrecStore(name)
RETURN commits.begun
