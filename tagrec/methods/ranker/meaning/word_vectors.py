"""A text's vector as a weighted sum of WordLlama's fixed vectors for pieces of words."""

import re
import struct
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import chain, pairwise

import numpy as np

from tagrec.analysis.memo import BatchMemo
from tagrec.analysis.term_arrays import Terms, ends_of
from tagrec.methods.ranker.arrays import Floats

_CHARACTERS = 1_200
_EARLY_PIECES = 30  # A piece counts for half at this place in a text.
_MOST_LETTERS, _MOST_TEXTS = 700_000, 4_000  # that are remembered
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
        self._of_words, self._letters = BatchMemo(self._packed_pieces), 0
        # A fit and the answers after it read the same posts.
        self._of_texts = BatchMemo[str, Floats](
            lambda texts: [*self.summed(self.pieces_of(texts))], _MOST_TEXTS
        )

    def of(self, texts: Sequence[str], *, remember: bool = True) -> Floats:
        if remember:
            return np.array(self._of_texts.many([text[:_CHARACTERS] for text in texts]))
        return self.summed(self.pieces_of(texts))

    def pieces_of(self, texts: Sequence[str]) -> Terms:
        """No piece spans two words, so the tokenizer need see each word only once."""
        if self._letters > _MOST_LETTERS:  # A word may be as long as a text.
            self._of_words.clear()
            self._letters = 0
        words = [_WORD.findall(text[:_CHARACTERS].lower()) for text in texts]
        pieces = Terms.unpack(self._of_words.many([*chain.from_iterable(words)]))
        return Terms(pieces.ids, pieces.offsets[ends_of(words)])

    def summed(self, of_texts: Terms) -> Floats:
        """Early pieces count most, and a repeat adds less than a new piece would."""
        (pieces, starts), texts = of_texts, len(of_texts.offsets) - 1
        numbers = np.arange(texts).repeat(np.diff(starts))
        weights = (1 + (np.arange(len(pieces)) - starts[numbers]) / _EARLY_PIECES) ** -2
        keys, places = np.unique(numbers * len(self._vectors) + pieces, return_inverse=True)
        weights = np.sqrt(np.bincount(places, weights)).astype(np.float32)
        numbers, pieces = np.divmod(keys, len(self._vectors))
        used, pieces = np.unique(pieces, return_inverse=True)
        vectors = self._vectors[used].astype(np.float32)
        sums = np.zeros((texts, vectors.shape[1]), np.float32)
        ends = numbers.searchsorted(np.arange(texts + 1)).tolist()
        for text, (start, end) in enumerate(pairwise(ends)):
            if start < end:  # Given nothing to sum, einsum may read stray memory.
                sums[text] = np.einsum("i,ij", weights[start:end], vectors[pieces[start:end]])
        return sums

    def _packed_pieces(self, words: list[str]) -> list[bytes]:
        self._letters += sum(map(len, words))
        encoded = self._tokenizer.encode_batch(words, add_special_tokens=False)
        return [struct.pack(f"<{len(ids)}q", *ids) for ids in (each.ids for each in encoded)]
