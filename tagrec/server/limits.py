"""What one request may ask. Limits on one post are in tagrec.limits."""

BODY_BYTES = 16 * 2**20
UPLOAD_BYTES = 2**30
REQUEST_LINE_BYTES = 8190

BATCH_POSTS = 1_000
LISTED = 500
NEIGHBOURS = 100
PICTURED_NEIGHBOURS = 25
OPENED_NODES = 8
