"""From torch to ONNX, for answering without torch."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch


def export(
    module: torch.nn.Module,
    inputs: Mapping[str, tuple[torch.Tensor, Mapping[int, str]]],
    outputs: Sequence[str],
    path: Path,
) -> None:
    """`inputs` gives each argument a sample, and names for the axes whose size varies."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Tracing takes a second where the dynamo exporter takes ten, and every `train` pays it.
        torch.onnx.export(
            module.eval(),
            tuple(sample for sample, _ in inputs.values()),
            path,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: dict(axes) for name, (_, axes) in inputs.items()},
            opset_version=17,
            dynamo=False,
        )
