"""How large and how deep a file may be. Limits on one post are in tagrec.limits."""

# A .gz or ZIP may unpack to this many times its size, or to the allowance if that is more.
UNPACK_RATIO = 200
UNPACK_ALLOWANCE = 16 * 2**20
UNPACKED_BYTES = 32 * 2**30
ZIP_MEMBERS = 200_000

# HTML, feeds, spreadsheets and BibTeX are parsed in memory; other formats an item at a time.
WHOLE_FILE_BYTES = 2**30
JSON_ITEM_LENGTH = 16 * 2**20
LINE_LENGTH = 32 * 2**20
FRONT_MATTER_LENGTH = 2**20
NOTE_BYTES = 8 * 2**20

# A file is given up once it has this many more unreadable rows than readable ones.
SKIPPED_ROWS = 100_000
# A file of more lines than a spreadsheet has is refused if they are next to empty.
EMPTY_LINES = 1_100_000
# How many more cells a sheet may span than its XML has bytes.
EMPTY_CELLS = 2_000_000

# Bookmark folders, front matter and braces in BibTeX.
NESTING = 100
# What BibTeX's `a # b` may come to, since macros that double each other grow without bound.
JOINED_LENGTH = 20_000
