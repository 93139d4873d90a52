"""T5's encoder and its decoder's first step, written straight from the weights to ONNX, with no torch.

    tokens [T], offsets [T, T] (a key's place less its query's)  ->  logits [1, chosen tokens]

One step needs far less than a decoder. Self-attention over one token is a linear layer, and the one
query is taken back through the key weights, so no keys or values are computed for the T tokens.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from hoptrail.arrays import Array
from hoptrail.models.onnx_writer import ROTATED_TOGETHER, OnnxWriter, rotated


def write_t5(config: Mapping[str, Any], weights: Path, chosen: Sequence[int], path: Path) -> None:
    with safe_open(weights, "np") as tensors:
        model = _T5(config, tensors)
        model.node.save(model.first_logits(model.encode(), list(chosen)), path)


class _T5:
    def __init__(self, config: Mapping[str, Any], tensors: Any) -> None:
        self.node = OnnxWriter()
        self._config, self._tensors = config, tensors
        self._heads, self._head_width = config["num_heads"], config["d_kv"]

    def _weight(self, name: str) -> Array:
        return np.asarray(self._tensors.get_tensor(f"{name}.weight"), np.float32)

    def _normed(self, states: str, name: str) -> str:
        epsilon = self._config.get("layer_norm_epsilon", 1e-6)
        return self.node("SimplifiedLayerNormalization", states, self._weight(name), epsilon=epsilon)

    def encode(self) -> str:
        node = self.node
        table = self._weight("shared").astype(np.float16)
        states = node("Cast", node("Gather", table, node.integers("tokens", "T")), to=1)
        bias = self._position_bias(node.integers("offsets", "T", "T"))
        for block in range(self._config["num_layers"]):
            layer = f"encoder.block.{block}.layer"
            states = node("Add", states, self._self_attention(states, bias, f"{layer}.0"))
            states = node("Add", states, self._feed_forward(states, f"{layer}.1"))
        return self._normed(states, "encoder.final_layer_norm")

    def _position_bias(self, offsets: str) -> str:
        """[heads, T, T]. Near offsets have a bucket each, and far ones share buckets on a log scale."""
        biases = self._weight("encoder.block.0.layer.0.SelfAttention.relative_attention_bias")
        reach, half = self._config.get("relative_attention_max_distance", 128), len(biases) // 2
        signed, exact = np.arange(-reach, reach + 1), half // 2
        distances = np.abs(signed)
        far = exact + np.log(distances.clip(1) / exact) / np.log(reach / exact) * (half - exact) + 1e-6
        buckets = np.where(distances < exact, distances, far.astype(int).clip(max=half - 1))
        places = self.node("Max", self.node("Min", self.node("Add", offsets, [reach]), [2 * reach]), [0])
        return self.node("Gather", biases[buckets + half * (signed > 0)].T, places, axis=1)

    def _self_attention(self, states: str, bias: str, layer: str) -> str:
        node = self.node
        query, key, value = (self._weight(f"{layer}.SelfAttention.{part}") for part in "qkv")
        # Attention mixes tokens, not a head's columns, so these can be turned beforehand at no cost.
        is_rotated = self._head_width % ROTATED_TOGETHER == 0
        weights = np.concatenate([query, key, rotated(value) if is_rotated else value])
        joined = node.linear(self._normed(states, f"{layer}.layer_norm"), weights.T)
        joined = node("Reshape", joined, [-1, 3, self._heads, self._head_width])
        joined = node("Transpose", joined, perm=[1, 2, 0, 3])
        queries, keys, values = (node("Gather", joined, np.array(part, np.int64)) for part in range(3))
        scores = node("Add", node("MatMul", queries, node("Transpose", keys, perm=[0, 2, 1])), bias)
        mixed = node("Transpose", node("MatMul", node("Softmax", scores), values), perm=[1, 0, 2])
        mixed = node("Reshape", mixed, [-1, len(value)])
        return node.linear(mixed, self._weight(f"{layer}.SelfAttention.o").T, is_rotated=is_rotated)

    def _feed_forward(self, states: str, layer: str, is_one_row: bool = False) -> str:
        node, name = self.node, f"{layer}.DenseReluDense"
        normed = self._normed(states, f"{layer}.layer_norm")
        weights = np.concatenate([self._weight(f"{name}.wi_0"), self._weight(f"{name}.wi_1")])
        both, width = node.linear(normed, weights.T, is_one_row=is_one_row), len(weights) // 2
        gates, inner = (node("Slice", both, [first], [first + width], [1]) for first in (0, width))
        gated = node("Mul", node("FastGelu", gates), inner)
        return node.linear(gated, self._weight(f"{name}.wo").T, is_one_row=is_one_row)

    def first_logits(self, encoded: str, chosen: list[int]) -> str:
        node, config = self.node, self._config
        start = self._weight("shared")[[config.get("decoder_start_token_id") or 0]]
        state = node("Identity", start)
        for block in range(config.get("num_decoder_layers") or config["num_layers"]):
            layer = f"decoder.block.{block}.layer"
            value, output = (self._weight(f"{layer}.0.SelfAttention.{part}") for part in "vo")
            normed = self._normed(state, f"{layer}.0.layer_norm")
            state = node("Add", state, node.linear(normed, (output @ value).T, is_one_row=True))
            state = node("Add", state, self._cross_attention(state, encoded, f"{layer}.1"))
            state = node("Add", state, self._feed_forward(state, f"{layer}.2", is_one_row=True))
        head = self._weight("lm_head" if "lm_head.weight" in set(self._tensors.keys()) else "shared")[chosen]
        if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
            head /= config["d_model"] ** 0.5
        return node("MatMul", self._normed(state, "decoder.final_layer_norm"), head.T)

    def _cross_attention(self, state: str, encoded: str, layer: str) -> str:
        node = self.node
        query, key, value, output = (self._weight(f"{layer}.EncDecAttention.{part}") for part in "qkvo")
        own_columns = np.eye(self._heads, dtype=np.float32).repeat(self._head_width, axis=1)  # a row a head
        normed = self._normed(state, f"{layer}.layer_norm")
        queries = node("Mul", node.linear(normed, query.T, is_one_row=True), own_columns)
        # A row for each token: were they columns, the order of the sums would vary with the threads.
        scores = node("Gemm", encoded, node.linear(queries, key), transB=1)
        shares = node("Transpose", node("Softmax", scores, axis=0))
        values = node.linear(node("MatMul", shares, encoded), value.T)
        return node.linear(
            node("ReduceSum", node("Mul", values, own_columns), [0]), output.T, is_one_row=True
        )
