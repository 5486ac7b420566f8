// Writing to the one store node holds back every other writer until this transaction ends.
MATCH (store:TagrecStore {name: 'tagrec'})
SET store.version = store.version + $step
