// Follows lock_registry.
SET registry.removed = [space IN registry.removed WHERE NOT space IN $given.swept]
