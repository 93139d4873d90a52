"""Every ONNX session is made here: on the CPU, unless this process has been given over to a GPU."""

import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import onnxruntime

from hoptrail.errors import HoptrailError
from hoptrail.parallel import CORES

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


@dataclass(slots=True)
class _Share:
    """What of the machine this process may use."""

    cores: int = CORES
    gpu: bool = False


_share = _Share()


def open_session(model: Path | bytes, threads: int = 1) -> onnxruntime.InferenceSession:
    """`threads` is the most that one run of this model can keep busy."""
    if _share.gpu:
        from hoptrail.runtime.float_graph import with_float_layers

        widened = with_float_layers(model if isinstance(model, bytes) else model.read_bytes())
        try:
            return _on_gpu(widened)
        except Exception as error:  # as a rule, the GPU's memory is full
            raise HoptrailError(
                f"The GPU could not load a model ({_cause(error)}); try --device cpu."
            ) from None
    return onnxruntime.InferenceSession(model, _options(min(threads, _share.cores)), [_CPU])


def use_cores(cores: int) -> None:
    """For one of several processes: sessions opened from now on keep to this many threads."""
    _share.cores = cores


def use_gpu() -> None:
    """Run the models that are opened from now on on the GPU. This pays only for many questions."""
    if problem := gpu_problem():
        raise HoptrailError(f"No GPU can be used: {problem}.")
    _share.gpu = True


def is_built_for_gpu() -> bool:
    return _CUDA in onnxruntime.get_available_providers()


@cache
def gpu_problem() -> str | None:
    """A build for CUDA lists its provider even where there is no GPU, so a session has to be tried."""
    if not is_built_for_gpu():
        return "this ONNX Runtime is built without CUDA; install onnxruntime-gpu in its place"
    from hoptrail.runtime.float_graph import smallest_model

    try:
        with redirect_stdout(sys.stderr):  # it reports with print
            onnxruntime.preload_dlls()  # the CUDA libraries that came with torch
            providers = _on_gpu(smallest_model()).get_providers()
    except Exception as error:  # ONNX Runtime raises plain Exception
        return f"CUDA did not start ({_cause(error)})"
    return None if _CUDA in providers else "ONNX Runtime could not load CUDA's libraries"


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _options(threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # idle between questions
    options.log_severity_level = 3
    return options


def _on_gpu(model: bytes) -> onnxruntime.InferenceSession:
    options = _options(1)
    # Weights are then dequantized once, and no layer is fused into an 8-bit kernel that CUDA lacks.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    # TF32 keeps 10 bits of each factor, which would move results further from the CPU's.
    providers = [(_CUDA, {"use_tf32": "0"}), _CPU]
    return onnxruntime.InferenceSession(model, options, providers, enable_fallback=False)
