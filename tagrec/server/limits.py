"""What one request may ask. Limits on one post are in tagrec.limits."""

BODY_BYTES = 16 * 2**20
JSON_VALUES = 250_000
FORM_FIELDS = 1_000
UPLOAD_BYTES = 2**30
REQUEST_LINE_BYTES = 2**16
QUERY_TEXT_LENGTH = 2_000
QUERY_TAGS = 25

WAITING_CONNECTIONS = 2_048
SILENT_SECONDS = 75  # longer than a proxy's usual minute, so that the proxy closes first

# What a worker keeps open beside its home collection. Each also takes its share of the posts.
OPEN_COLLECTIONS = 50
POSTS_IN_MEMORY = 100_000

BATCH_POSTS = 1_000
BATCH_SECONDS = 60
GIVEN_TAGS = 10_000
EXPLAINED = 10_000  # posts times k
LISTED = 500
NEIGHBOURS = 100
PICTURED_NEIGHBOURS = 25
OPENED_NODES = 8
