"""Sentence vectors from a transformer, on Hugging Face or in a folder."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.batching import batches
from tagrec.errors import InputError
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.semantic.bert import Bert

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MOST_TOKENS = 96
_MOST_CHARACTERS = 8 * _MOST_TOKENS


def model_name(language: str) -> str:
    """Only the owner chooses the model, so it comes from the environment, not from a request."""
    usual = ENGLISH_MODEL if language == "english" else MULTILINGUAL_MODEL
    return os.environ.get("TAGREC_MODEL") or usual


@cache
class Encoder:
    def __init__(self, model: str) -> None:
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(_file(model, "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._run: Callable[[Ids], Floats]
        if model == MULTILINGUAL_MODEL:
            self._run = Bert(_file(model, "config.json"), _file(model, "model.safetensors"))
        else:
            self._run = _onnx(_file(model, "onnx/model.onnx"))

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        """For each text the mean of its tokens' vectors, as a signed byte for each dimension.

        Whole numbers are small to store, and their products are exact in any order.
        """
        encodings = self._tokenizer.encode_batch([text[:_MOST_CHARACTERS] for text in texts])
        # Only texts of one length go together, as padding costs time and shifts the last digits.
        by_length = defaultdict(list)
        for place, encoding in enumerate(encodings):
            by_length[len(encoding)].append(place)
        vectors = [b""] * len(texts)
        for places in by_length.values():
            for some in batches(places, 32):
                tokens = np.array([encodings[place].ids for place in some], np.int64)
                means = self._run(tokens).mean(1)
                scaled = np.rint(127 * means / np.abs(means).max(1, keepdims=True)).astype(np.int8)
                for place, vector in zip(some, scaled, strict=True):
                    vectors[place] = vector.tobytes()
        return vectors


def _onnx(file: str) -> Callable[[Ids], Floats]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(file, options)

    def run(tokens: Ids) -> Floats:
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        wanted = {node.name: inputs[node.name] for node in session.get_inputs()}
        return session.run(None, wanted)[0]

    return run


def _file(model: str, name: str) -> str:
    if Path(model).is_dir():
        if not (Path(model) / name).is_file():
            raise InputError(f"The folder {model} has no {name}. Set TAGREC_MODEL to one that has.")
        return str(Path(model) / name)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, name)
        return cached if isinstance(cached, str) else hf_hub_download(model, name)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot get {name} of {model}. Set TAGREC_MODEL to a Hugging Face model with an ONNX"
            " copy, or to a folder that holds one."
        ) from error
