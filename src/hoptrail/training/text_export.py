"""Exporting the text model of `choose`, once, into the user's cache."""

import logging
import shutil
from pathlib import Path

import orjson
from filelock import FileLock
from tokenizers import Tokenizer

from hoptrail.cache import made_once
from hoptrail.errors import HoptrailError
from hoptrail.hub import fetch_model
from hoptrail.models.t5 import write_t5

log = logging.getLogger(__name__)

FILES = ("config.json", "model.safetensors", "tokenizer.json")


def export_text_model(name: str, letters: str, folder: Path) -> None:
    """Of several processes, one does the work while the others wait."""

    def write(draft: Path) -> None:
        log.info("Preparing %s; this happens once, and may need a download.", name)
        source = fetch_model(name, FILES, advice=" Set HOPTRAIL_TEXT_MODEL=none to choose by the KB alone.")
        try:
            _export(source, letters, draft)
        except Exception as error:  # tokenizers and safetensors raise plain Exception for a bad file
            cause = str(error).partition("\n")[0]
            raise HoptrailError(f"The text model {name} could not be prepared ({cause}).") from None

    with FileLock(folder.with_suffix(".lock")):
        made_once(folder, write)


def _export(source: Path, letters: str, folder: Path) -> None:
    config_file, weights_file, tokenizer_file = (source / file for file in FILES)
    config = orjson.loads(config_file.read_bytes())
    if config.get("model_type") not in ("t5", "mt5") or config.get("feed_forward_proj") != "gated-gelu":
        raise ValueError("it must be of flan-t5's kind: T5 with gated GELU")
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    chosen = [tokenizer.encode(letter, add_special_tokens=False).ids[0] for letter in letters]
    if len(set(chosen)) < len(letters):
        raise ValueError(f"each of the letters {letters} must be one token")
    write_t5(config, weights_file, chosen, folder / "model.onnx")
    shutil.copyfile(tokenizer_file, folder / "tokenizer.json")
