MATCH (store:TagrecStore) WHERE store.collection IS NOT NULL
RETURN store.collection, store.posts
