MATCH (commits:TagrecStore {name: 'commits'}) USING INDEX commits:TagrecStore(name)
RETURN commits.begun
