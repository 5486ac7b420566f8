MATCH (row:TagrecRow) USING INDEX SEEK row:TagrecRow(space, id)
WHERE row.space = $given.space AND row.id IS NOT NULL
RETURN collect(row.id), collect(row.data)
