"""Runs a BERT model from its safetensors weights."""

from pathlib import Path

import numpy as np
import orjson
from safetensors.numpy import load_file

from tagrec.analysis.kinds import Ids
from tagrec.methods.ranker.arrays import Floats


class Bert:
    def __init__(self, config_file: str, weights_file: str) -> None:
        self._config = orjson.loads(Path(config_file).read_bytes())
        self._weights = load_file(weights_file)

    def __call__(self, tokens: Ids) -> Floats:
        """A vector for each token. Each row of `tokens` is a text."""
        words, places, types = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = self._normed(words[tokens] + places[: tokens.shape[1]] + types[0], "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attended(states, f"{layer}.attention.self")
            states = self._added(states, attended, f"{layer}.attention.output")
            widened = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._added(states, widened, f"{layer}.output")
        return states

    def _attended(self, states: Floats, name: str) -> Floats:
        by_head = *states.shape[:2], self._config["num_attention_heads"], -1
        queries, keys, values = (
            self._linear(states, f"{name}.{part}").reshape(by_head).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = queries * keys.shape[-1] ** -0.5 @ keys.swapaxes(2, 3)
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = shares @ values / shares.sum(-1, keepdims=True)
        return mixed.swapaxes(1, 2).reshape(states.shape)

    def _added(self, states: Floats, change: Floats, name: str) -> Floats:
        return self._normed(states + self._linear(change, f"{name}.dense"), name)

    def _linear(self, inputs: Floats, name: str) -> Floats:
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ self._weights[f"{name}.weight"].T
        outputs += self._weights[f"{name}.bias"]
        return outputs.reshape(*inputs.shape[:-1], -1)

    def _normed(self, states: Floats, name: str) -> Floats:
        states = states - states.mean(-1, keepdims=True)
        states /= np.sqrt(
            (states * states).mean(-1, keepdims=True) + self._config["layer_norm_eps"]
        )
        states *= self._weights[f"{name}.LayerNorm.weight"]
        return states + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(values: Floats) -> Floats:
    """The usual approximation by tanh, worked out in one array."""
    gate = values * values
    gate *= 0.0356774
    gate += 0.7978846
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    gate *= values
    gate *= 0.5
    return gate
