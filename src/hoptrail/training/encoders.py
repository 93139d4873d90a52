"""Fetching a Hugging Face encoder, and exporting it once into the user's cache."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import torch

from hoptrail.cache import cache_folder, digest, made_once, stamp
from hoptrail.errors import HoptrailError
from hoptrail.models.pretrained import fetch_encoder, load_encoder
from hoptrail.runtime.encoder import Encoder
from hoptrail.synthesis.lexicon import write_lexicon
from hoptrail.training.export import export
from hoptrail.words import HAN

log = logging.getLogger(__name__)

FULL_DEPTH = "full.onnx"

_EXPORT_VERSION = 2
_CALIBRATION = (
    "who is the owner of the place that {} belongs to",
    "when did {} start",
    "list everything made by {} s parent",
    "how many are there",
    "{}",
    "which items in {} have the same colour as {} and cost 25",
    "请问{}的负责人是谁",
    "{}属于哪个地方",
)


def prepare_encoder(name: str, layers: int) -> Path:
    """A folder with the first `layers` layers of the encoder, its whole self, and its lexicon."""
    source = fetch_encoder(name)

    def write(draft: Path) -> None:
        log.info("Preparing %s; this happens once.", name)
        _export_encoder(name, source, layers, draft)
        write_lexicon(Encoder(draft, FULL_DEPTH))

    return made_once(cache_folder("encoders") / digest(_EXPORT_VERSION, stamp(source), layers), write)


class _TokenStates(torch.nn.Module):
    def __init__(self, model: Any, layers: int) -> None:
        super().__init__()
        self.model, self.layers = model, layers

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        # Export drops the layers that the output does not depend on.
        states = self.model(input_ids=tokens, output_hidden_states=True).hidden_states
        words = self.model.get_input_embeddings()(tokens)
        words = torch.nn.functional.layer_norm(words, (self.model.get_input_embeddings().embedding_dim,))
        return torch.cat([words, states[min(self.layers, len(states) - 1)]], dim=-1)


def _export_encoder(name: str, source: Path, layers: int, folder: Path) -> None:
    model, tokenizer = load_encoder(name, attention="eager")
    if not tokenizer.mask_token:
        raise HoptrailError(f"The encoder {name} does not fit: it must be of BERT's kind, with a mask token.")
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    backend.save(str(folder / "tokenizer.json"), pretty=False)
    han_tokens = sum(HAN.search(token) is not None for token in backend.get_vocab())
    settings = {
        "name": source.name if source == Path(name) else name,
        "mask": tokenizer.mask_token,
        "reads_chinese": han_tokens > min(2000, backend.get_vocab_size() // 10),
    }
    (folder / "encoder.json").write_bytes(orjson.dumps(settings))
    samples = [backend.encode(text.replace("{}", tokenizer.mask_token)).ids for text in _CALIBRATION]
    for depth, file in ((layers, Encoder.FILES[0]), (model.config.num_hidden_layers, FULL_DEPTH)):
        inputs = {"tokens": (torch.tensor([samples[0]] * 2), {0: "texts", 1: "tokens"})}
        export(_TokenStates(model, depth), inputs, ["states"], folder / "float.onnx")
        _quantize(folder / "float.onnx", folder / file, samples)
    (folder / "float.onnx").unlink()


def _quantize(source: Path, target: Path, samples: list[list[int]]) -> None:
    """To 8 bits with fixed ranges: ranges taken from each batch would let questions sway each other."""
    import onnx
    from onnxruntime import quantization

    class Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
        feeds = iter([{"tokens": np.array([tokens])} for tokens in samples])

        def get_next(self) -> dict[str, Any] | None:
            return next(self.feeds, None)

    model = onnx.load(source)
    weights = {tensor.name for tensor in model.graph.initializer}
    layers = [node.name for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in weights]
    logging.disable(logging.WARNING)  # it advises through the root logger
    try:
        quantization.quantize_static(
            source,
            source,
            Samples(),
            nodes_to_quantize=layers,
            op_types_to_quantize=["MatMul"],
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # processors without VNNI overflow on full 8-bit weights
            extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"], "DedicatedQDQPair": True},
        )
        quantization.quantize_dynamic(source, target, op_types_to_quantize=["Gather"])
    finally:
        logging.disable(logging.NOTSET)
