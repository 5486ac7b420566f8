"""The nets that were fitted ahead of time, on other collections."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

import orjson
from xxhash import xxh3_64_hexdigest

from tagrec.methods.ranker.neural_net import NeuralNet

FOLDER = Path(__file__).with_name("nets")


class Shipped(NamedTuple):
    net: NeuralNet
    fingerprint: str


def load(name: str) -> Shipped:
    """A benchmark names another folder, with nets that have not seen its corpus."""
    return _read(os.environ.get("TAGREC_NETS") or FOLDER, name)


@cache
def _read(folder: str | Path, name: str) -> Shipped:
    stored = Path(folder, f"{name}.json").read_bytes()
    return Shipped(NeuralNet.from_json(orjson.loads(stored)), xxh3_64_hexdigest(stored))
