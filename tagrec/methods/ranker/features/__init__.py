"""The neural net's inputs. docs/ranker.md says what each one means.

A family of features is a module. Its FLOORS names them, and its `features` gives their values by
name, leaving out any that is 0 throughout. No value is negative, and the net sees the logarithm of
the value plus its floor. The nets that ship with tagrec depend on the order of the names.
"""

from collections.abc import Mapping

import numpy as np

from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.features import clues, context, name, new, post, relatives, tag
from tagrec.methods.ranker.findings import Findings

_FAMILIES = clues, context, name, relatives, tag, new, post
FLOORS = {feature: floor for family in _FAMILIES for feature, floor in family.FLOORS.items()}
ROWS = {feature: row for row, feature in enumerate(FLOORS)}

_FLOORS = np.array([*FLOORS.values()], np.float32)
BLANK = np.log(_FLOORS)
"""What the net sees of each feature whose value is 0."""


def table_of(found: Findings) -> Floats:
    """Indexed by post, feature and candidate. Known tags come first, and then new ones."""
    posts, known = found.candidates.tags.shape
    table = np.empty((posts, len(FLOORS), known + found.new_tags.shape[1]), np.float32)
    table[:] = BLANK.repeat(table.shape[2]).reshape(table.shape[1:])
    mentions = name.features(found)
    _enter(table[:, :, :known], clues.features(found))
    _enter(table[:, :, :known], context.features(found))
    _enter(table[:, :, :known], mentions)
    _enter(table[:, :, :known], relatives.features(found))
    _enter(table[:, :, :known], tag.features(found))
    _enter(table[:, :, known:], new.features(found))
    _enter(table, post.features(found, mentions))
    return table


def _enter(table: Floats, values: Mapping[str, np.ndarray]) -> None:
    """The values have one shape: a row for each post, with a column for each candidate or one."""
    if values:
        rows = [ROWS[feature] for feature in values]
        block = np.array([*values.values()], np.float32)
        block += _FLOORS[rows, None, None]
        table[:, rows] = np.log(block, out=block).swapaxes(0, 1)
