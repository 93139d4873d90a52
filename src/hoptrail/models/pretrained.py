"""Hugging Face encoders, loaded with none of their own code and nothing pickled."""

from pathlib import Path
from typing import Any

import torch

from hoptrail.errors import HoptrailError
from hoptrail.hub import fetch_model

_TOKENIZER_FILES = ("tokenizer*.json", "special_tokens_map.json", "vocab.txt")


def fetch_encoder(name: str) -> Path:
    return fetch_model(name, ["config.json", "model.safetensors"], _TOKENIZER_FILES)


def load_encoder(name: str, attention: str | None = None) -> tuple[Any, Any]:
    """The model and its tokenizer. `attention` names an implementation of it."""
    import transformers

    source = fetch_encoder(name)
    transformers.utils.logging.disable_progress_bar()
    transformers.utils.logging.set_verbosity_error()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        model = transformers.AutoModel.from_pretrained(
            source,
            attn_implementation=attention,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise HoptrailError(f"The encoder {name} could not be loaded ({cause}).") from None
    if model.config.is_encoder_decoder:
        raise HoptrailError(f"The encoder {name} does not fit: it has a decoder too.")
    return model, tokenizer
