"""Writing an ONNX graph node by node, with 8-bit linear layers."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from scipy.linalg import hadamard

from hoptrail.arrays import Array

Value = str | Array | list[int] | float
"""A node's output, or a constant."""

_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = ("DynamicQuantizeMatMul", "FastGelu")
ROTATED_TOGETHER = 64
# Without VNNI, two products of a byte and a weight are added in 16 bits: 2 * 255 * 64 just fits.
LARGEST_WEIGHT = 64


def _rotation(width: int) -> Array:
    block = int(np.gcd(width, ROTATED_TOGETHER))
    return np.asarray(hadamard(block) / block**0.5, np.float32)


def rotated(weights: Array) -> Array:
    """Turned along its first axis, as `OnnxWriter.linear` turns its rows."""
    rotation = _rotation(len(weights))
    return np.asarray(rotation @ weights.reshape(-1, len(rotation), weights.shape[1])).reshape(weights.shape)


class OnnxWriter:
    def __init__(self) -> None:
        self._model = helper.make_model(
            onnx.GraphProto(name="graph"),
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME_DOMAIN, 1)],
            ir_version=9,
        )
        self._graph = self._model.graph

    def integers(self, name: str, *axes: str) -> str:
        """Declare an input."""
        self._graph.input.append(helper.make_tensor_value_info(name, onnx.TensorProto.INT64, axes))
        return name

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        output = f"{operator}{len(self._graph.node)}"
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        names = [self._named(value) for value in inputs]
        self._graph.node.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _named(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        name = f"constant{len(self._graph.initializer)}"
        array = np.asarray(value, {float: np.float32, list: np.int64}.get(type(value)))
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def linear(self, rows: str, weights: Array, *, is_one_row: bool = False, is_rotated: bool = False) -> str:
        """`rows @ weights` in 8 bits.

        T5 has a few huge activations, which would round the rest to nothing. So both factors are turned
        by the same Hadamard rotation, which spreads them out, and each row gets a scale of its own.
        """
        weights, width = rotated(weights), len(weights)
        scales = np.abs(weights).max(axis=0).clip(1e-20) / LARGEST_WEIGHT
        levels = np.rint(weights / scales).astype(np.int8)
        if not is_rotated:
            rotation = _rotation(width)
            blocks = self("MatMul", self("Reshape", rows, [-1, len(rotation)]), rotation)
            rows = self("Reshape", blocks, [-1, width])
        if is_one_row:
            return self("DynamicQuantizeMatMul", rows, levels, scales)
        peaks = self("Add", self("ReduceMax", self("Abs", rows), [1]), 1e-20)
        return self("Mul", self("DynamicQuantizeMatMul", self("Div", rows, peaks), levels, scales), peaks)

    def save(self, output: str, path: Path) -> None:
        self._graph.output.append(helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None))
        path.write_bytes(self._model.SerializeToString())
