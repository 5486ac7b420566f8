"""What one post may hold, and how much of it is counted."""

# A post past one of these is refused. Lengths are in characters.
ID_LENGTH = 1_000
TITLE_LENGTH = 10_000
TEXT_LENGTH = 2_000_000
URL_LENGTH = 100_000
TAG_LENGTH = 255
TAGS_PER_POST = 500
CLUE_LENGTH = 255  # of a name, and of a value
CLUES_PER_POST = 200

SUGGESTIONS = 200  # the largest k

# A post is stored whole, but only some of its words are counted, which bounds its edges.
TITLE_WORDS = 40  # the first
URL_WORDS = 24  # the first
COUNTED_TEXT_WORDS = 300  # distinct ones, from all of the text
TEXT_WORDS = 400  # the first, which are all that the papers' methods read
WORD_LENGTH = 48
