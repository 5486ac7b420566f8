"""The ranker's inputs: where each feature lies in the table.

The table has a sheet for each post, a row for each feature and a column for each candidate.
Every feature is a quantity of at least 0, which the ranker sees as log(quantity + its floor).
"""

import numpy as np

NAMES: list[str] = []
_floors: list[float] = []


def _features(groups: str, **floors: float) -> int:
    """Declare these features for each group, and give the row of the first."""
    first = len(NAMES)
    for group in groups.split():
        NAMES.extend(f"{group} {name}" for name in floors)
        _floors.extend(floors.values())
    return first


# Sets of clues, each clue with its confidence in the tag.
BEST, SECOND, NORM, FOR, AGAINST, MEAN, COVER, SHARE = range(8)
CLUE_SETS = _features(
    "word pair affix text url chosen leaders",
    best=0.01, second=0.01, norm=0.01, pro=0.3, contra=0.3, mean=0.005, cover=0.03, share=0.01,
)  # fmt: skip
SET_ROWS = 8
CHOSEN_SET, LEADER_SET, SETS = 5, 6, 7
LEADERS = CLUE_SETS + SET_ROWS * LEADER_SET
# Single clues: the tag's posts among theirs.
OPENINGS = _features("opening short-opening opening-and-end", weight=0.3, posts=1)
CONTEXTS = _features("site user resource hour day week season year", weight=0.3, posts=1)
# The tag's whole name, by where the post mentions it.
TIMES, MEANT, SEEN = range(3)
MENTIONS = _features("title text url", times=0.5, meant=0.02, seen=2)
AS_PHRASE = _features("name", as_phrase=1, early=0.05, share=0.1, capital=1, exact=1)
EARLY, NAME_SHARE, NAME_CAPITAL, EXACT = range(AS_PHRASE + 1, AS_PHRASE + 5)
TITLE_PARTS = _features("parts", in_title=0.3, anywhere=0.3, rarity=0.1, meant=0.01)
ANY_PARTS, PART_RARITY, PART_MEANT = range(TITLE_PARTS + 1, TITLE_PARTS + 4)
GRAMS = _features("grams", share=0.2, rarity=0.2)
POSTS = _features("tag", posts=0.5, named=0.03, words=1, grams=2, first=0.01, behind=0.02, rank=1)
NAMED, NAME_WORDS, NAME_GRAMS, FIRST, BEHIND, RANK = range(POSTS + 1, POSTS + 7)
NEW = _features(
    "new",
    word=1, phrase=1, in_title=1, in_text=1, in_url=1, repeats=1, place=1, seen=1, left_seen=1,
    right_seen=1, capital=1, inner_capital=1, digit=1, short=1, long=1, inflected=1, in_name=1,
)  # fmt: skip
TITLE_WORDS = _features("post", title=1, text=3, known=0.2, capitals=0.3, named=0.3, leader=0.05)
TEXT_WORDS, KNOWN, CAPITALS, NAMED_MASS, LEADER = range(TITLE_WORDS + 1, TITLE_WORDS + 6)
COLLECTION = _features("collection", posts=1, tags=1, tags_per_post=0.1, named=0.05, phrases=0.02)
CIRCUMSTANCES = _features("post", days_idle=1, chosen=1)
FLOORS = np.array(_floors, np.float32)
SIZE = len(NAMES)
