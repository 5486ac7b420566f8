// store/delete_some follows.
MATCH (node:Tagrec) WHERE NOT node:TagrecNode
