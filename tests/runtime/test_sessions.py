"""With no GPU at hand, the GPU's graph and options are run on the CPU."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper

from hoptrail import HoptrailError
from hoptrail.runtime import sessions

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
rng = np.random.default_rng(0)
ROWS = rng.normal(size=(3, 16)).astype(np.float32)
CONSTANTS = {
    "levels": rng.integers(-64, 64, (16, 4), np.int8),
    "scales": rng.uniform(0.01, 0.02, 4).astype(np.float32),
    "zero": rng.integers(-3, 3, 4, np.int8),
    "bias": rng.normal(size=4).astype(np.float32),
}


def layer(inputs):
    node = helper.make_node("DynamicQuantizeMatMul", ["x", *inputs], ["y"], domain="com.microsoft")
    ends = ([helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)] for name in "xy")
    weights = [numpy_helper.from_array(CONSTANTS[name], name) for name in inputs if name]
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph([node], "layer", *ends, weights)
    return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch):
    monkeypatch.setattr(sessions, "_share", sessions._Share(cores=4))
    monkeypatch.setattr(sessions, "gpu_problem", sessions.gpu_problem.__wrapped__)


@pytest.fixture
def cuda(monkeypatch):
    """A build for CUDA; gives what each session was asked for."""
    asked = []

    class Session(onnxruntime.InferenceSession):
        def __init__(self, model, options, providers, **more):
            asked.append(([each if each == CPU else each[0] for each in providers], model))
            super().__init__(model, options, [CPU], **more)

        def get_providers(self):
            return asked[-1][0]

    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("loading"))
    return asked


@pytest.mark.parametrize("more", [[], ["zero"], ["", "bias"], ["zero", "bias"]])
def test_a_gpu_is_used_only_when_asked_and_gets_float_layers(cuda, capsys, more):
    model = layer(["levels", "scales", *more])
    (in_8_bits,) = sessions.open_session(model).run(None, {"x": ROWS})
    assert cuda == [([CPU], model)]
    sessions.use_gpu()
    (in_floats,) = sessions.open_session(model).run(None, {"x": ROWS})
    providers, given = cuda[-1]
    assert providers == [CUDA, CPU]
    assert {node.domain for node in onnx.load_from_string(given).graph.node} == {""}
    np.testing.assert_allclose(in_floats, in_8_bits, atol=0.04)
    assert capsys.readouterr().out == ""


def test_a_cuda_build_with_no_gpu_says_why(cuda, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("no CUDA-capable device is detected\nat line 1")

    monkeypatch.setattr(onnxruntime, "InferenceSession", fail)
    with pytest.raises(HoptrailError, match=r"no CUDA-capable device is detected\)"):
        sessions.use_gpu()


def test_a_cpu_build_says_what_to_install(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CPU])
    with pytest.raises(HoptrailError, match="onnxruntime-gpu"):
        sessions.use_gpu()


def test_a_worker_keeps_to_its_cores():
    def threads():
        session = sessions.open_session(layer(["levels", "scales"]), threads=3)
        return session.get_session_options().intra_op_num_threads

    assert threads() == 3
    sessions.use_cores(1)
    assert threads() == 1
