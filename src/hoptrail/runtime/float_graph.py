"""Graphs for a GPU. CUDA has no kernel for our 8-bit products, and would send each back to the CPU."""

from typing import Any

import onnx
from onnx import TensorProto, helper

_FLOAT = TensorProto.FLOAT


def with_float_layers(serialized: bytes) -> bytes:
    """The same weights, multiplied as floats. ONNX Runtime widens them once, when it folds constants."""
    model = onnx.load_from_string(serialized)
    nodes = [
        each
        for node in model.graph.node
        for each in (_float_product(node) if node.op_type == "DynamicQuantizeMatMul" else [node])
    ]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    return bytes(model.SerializeToString())


def _float_product(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """rows @ ((levels - zero) * scales) + bias, where the zero and the bias are optional."""
    rows, levels, scales, zero, bias = [*node.input, "", ""][:5]
    nodes: list[onnx.NodeProto] = []

    def add(operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{node.output[0]}/float{len(nodes)}"
        nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    weights = add("Cast", levels, to=_FLOAT)
    if zero:
        weights = add("Sub", weights, add("Cast", zero, to=_FLOAT))
    product = add("MatMul", rows, add("Mul", weights, scales))
    if bias:
        add("Add", product, bias)
    nodes[-1].output[0] = node.output[0]
    return nodes


def smallest_model() -> bytes:
    given, negated = ([helper.make_tensor_value_info(name, _FLOAT, [1])] for name in "xy")
    graph = helper.make_graph([helper.make_node("Neg", ["x"], ["y"])], "probe", given, negated)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    return bytes(model.SerializeToString())
