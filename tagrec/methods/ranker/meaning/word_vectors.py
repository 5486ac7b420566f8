"""A text's vector as a weighted sum of WordLlama's fixed vectors for pieces of words."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import chain, pairwise

import numpy as np

from tagrec.analysis.term_arrays import ends_of, owners
from tagrec.methods.ranker.arrays import Floats

_CHARACTERS = 1_200
_EARLY_PIECES = 30  # A piece counts for half at this place in a text.
# Latin, Cyrillic, kana and Chinese characters. The model only spells out other scripts.
_WORD = re.compile(r"[0-9a-zß-öø-ɏЀ-ӿぁ-ヿ一-鿿]+[+#]*")


@cache
class WordVectors:
    def __init__(self) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        # The package is only the model's home: importing it would set up the program's logging.
        folder = distribution("wordllama").locate_file("wordllama")
        self._tokenizer = Tokenizer.from_file(
            f"{folder}/tokenizers/l2_supercat_tokenizer_config.json"
        ).compile()
        self._vectors = load_file(f"{folder}/weights/l2_supercat_256.safetensors")[
            "embedding.weight"
        ]

    def of(self, texts: Sequence[str], *, remember: bool = True) -> Floats:
        """Early pieces count most, and a repeat adds less than a new piece would."""
        each_text = self.pieces_of(texts)
        pieces = np.fromiter(chain.from_iterable(each_text), np.int64)
        starts, numbers = ends_of(each_text), owners(each_text)
        weights = (1 + (np.arange(len(pieces)) - starts[numbers]) / _EARLY_PIECES) ** -2
        keys, places = np.unique(numbers * len(self._vectors) + pieces, return_inverse=True)
        weights = np.sqrt(np.bincount(places, weights)).astype(np.float32)
        numbers, pieces = np.divmod(keys, len(self._vectors))
        used, pieces = np.unique(pieces, return_inverse=True)
        vectors = self._vectors[used].astype(np.float32)
        sums = np.zeros((len(texts), vectors.shape[1]), np.float32)
        ends = numbers.searchsorted(np.arange(len(texts) + 1)).tolist()
        for text, (start, end) in enumerate(pairwise(ends)):
            if start < end:  # Given nothing to sum, einsum may read stray memory.
                sums[text] = np.einsum("i,ij", weights[start:end], vectors[pieces[start:end]])
        return sums

    def pieces_of(self, texts: Sequence[str]) -> list[list[int]]:
        plain = [" ".join(_WORD.findall(text[:_CHARACTERS].lower())) for text in texts]
        return [each.ids for each in self._tokenizer.encode_batch(plain, add_special_tokens=False)]
