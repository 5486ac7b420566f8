"""How large and how deep a file may be. Limits on one post are in tagrec.limits."""

# A .gz or ZIP may unpack to this many times its size, or to the allowance if that is more.
UNPACK_RATIO = 200
UNPACK_ALLOWANCE = 16 * 2**20
UNPACKED_BYTES = 32 * 2**30
ZIP_MEMBERS = 200_000

# HTML, JSON and BibTeX are parsed in memory; the other formats a line or an element at a time.
WHOLE_FILE_BYTES = 2**30
LINE_LENGTH = 32 * 2**20
FRONT_MATTER_LENGTH = 2**20

# Bookmark folders, front matter and braces in BibTeX.
NESTING = 100
# What BibTeX's `a # b` may come to, since macros that double each other grow without bound.
JOINED_LENGTH = 20_000
