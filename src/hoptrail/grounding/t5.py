"""T5, which reads a question and writes its concepts."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

import torch

from hoptrail.errors import HoptrailError
from hoptrail.parallel import chunks
from hoptrail.training.devices import best_device

INPUT_TOKENS, OUTPUT_TOKENS = 64, 32
SEPARATOR = ", "
_PROMPT = "concepts: "
_LENGTH_PENALTY = 0.8
_BATCH = 32


def load_t5(folder: Path) -> tuple[Any, Any]:
    """The tokenizer and the model."""
    import transformers

    transformers.utils.logging.disable_progress_bar()
    transformers.utils.logging.set_verbosity_error()
    try:
        tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
        model: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )
    except Exception as error:  # tokenizers raises plain Exception for a bad file
        cause = str(error).partition("\n")[0]
        raise HoptrailError(f"The T5 in {folder} could not be loaded ({cause}).") from None
    tokenizer.pad_token = tokenizer.convert_ids_to_tokens(model.config.pad_token_id)
    return tokenizer, model


def tokenized(tokenizer: Any, texts: Sequence[str], length: int) -> Any:
    return tokenizer(
        list(texts),
        max_length=length,
        truncation=True,
        padding=True,
        return_tensors="pt",
        return_token_type_ids=False,
    )


def inputs_for(tokenizer: Any, questions: Sequence[str]) -> Any:
    return tokenized(tokenizer, [_PROMPT + question for question in questions], INPUT_TOKENS)


class ConceptWriter:
    def __init__(self, folder: Path, beams: int) -> None:
        self._tokenizer, self._model = load_t5(folder)
        self._model.to(best_device())
        self._lock = Lock()
        self._search: dict[str, float] = {"num_beams": beams, "max_new_tokens": OUTPUT_TOKENS}
        if beams > 1:
            self._search["length_penalty"] = _LENGTH_PENALTY

    @torch.inference_mode()
    def write(self, questions: Sequence[str]) -> list[list[str]]:
        written: dict[str, list[str]] = {}
        for batch in chunks(sorted(questions, key=len), _BATCH):
            with self._lock:  # a tokenizer keeps each call's settings in itself
                inputs = inputs_for(self._tokenizer, batch).to(self._model.device)
            tokens = self._model.generate(**inputs, **self._search, do_sample=False)
            ends = (self._model.config.pad_token_id, self._model.config.eos_token_id)
            for question, row in zip(batch, tokens.tolist(), strict=True):
                text = self._tokenizer.decode([token for token in row if token not in ends])
                written[question] = list(filter(None, map(str.strip, text.split(SEPARATOR.strip()))))
        return [written[question] for question in questions]
