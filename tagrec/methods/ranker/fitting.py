"""Adapts a shipped net to one collection."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tagrec.graph.store import Record
from tagrec.graph.subjects import Subjects
from tagrec.methods.ranker.blend import Blend
from tagrec.methods.ranker.evidence import Gather
from tagrec.methods.ranker.examples import Examples, hold_out, replay
from tagrec.methods.ranker.neural_net import NeuralNet

FEWEST_POSTS = 60
_MOST_HELD_OUT = 6_000
_BATCH, _MOST_PASSES, _RATE = 256, 3, 0.002
_LATEST = 8  # one part in so many


def adapted(
    net: NeuralNet,
    records: Sequence[Record],
    settings: Mapping[str, Any],
    gather: Gather,
    subjects: Subjects | None,
) -> Blend:
    from tagrec import blas

    held_out = _number_to_hold_out(records)
    records, blocks = hold_out(records, held_out)
    with blas.one_thread():
        examples = replay(records, settings, blocks, gather, subjects)
        steps = min(70 + held_out // 10, _MOST_PASSES * len(examples.rows) // _BATCH)
        net = net.trained(*examples, steps=steps, rate=_RATE, batch=_BATCH)
        # Habits change, so the latest posts alone decide how sure the ranker is.
        latest = len(examples.rows) // _LATEST
        net = net.calibrated(*(column[-latest:] for column in examples))
        return Blend.best_for(net, Examples(*(column[-2 * latest :] for column in examples)))


def _number_to_hold_out(records: Sequence[Record]) -> int:
    """More than this made fitting slower and no more accurate."""
    # The more tags a post has, the more there is to learn of how they go together.
    tags_per_post = np.mean([len(record.post.tags) for record in records[-1_000:]])
    share = min(len(records) // 2, 100 + len(records) // 5)
    return min(share, int(700 * tags_per_post**2), _MOST_HELD_OUT)
