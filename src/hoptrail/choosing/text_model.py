"""The text model: T5 reads the question with its lettered choices, and scores the letters."""

import os
from collections.abc import Sequence
from pathlib import Path
from threading import Lock

import numpy as np
from tokenizers import Tokenizer

from hoptrail.arrays import Array
from hoptrail.cache import cache_folder, digest, stamp
from hoptrail.choosing.terms import is_chinese
from hoptrail.errors import HoptrailError
from hoptrail.runtime.sessions import open_session
from hoptrail.words import split_words

DEFAULT_TEXT_MODEL = "google/flan-t5-base"
NO_TEXT_MODEL = "none"

_EXPORT_VERSION = 3
_LETTERS = "ABCDEFGH"
_MAX_TOKENS = 1024
_MOST_THREADS = 4
_MOST_UNREAD = 0.3
_CLEAR_LEAD = 1.0  # logits

_opened: dict[Path, "TextModel"] = {}  # shared by every KB, and kept when one is refreshed
_opening = Lock()


def text_model_name(trained_with: str | None) -> str:
    return os.environ.get("HOPTRAIL_TEXT_MODEL") or trained_with or DEFAULT_TEXT_MODEL


def text_scores(name: str, question: str, choices: Sequence[str], context: str = "") -> Array:
    """A logit for each choice; zeros where the model cannot read them, or there is no model."""
    # Known beforehand, so that Chinese costs no download.
    cannot_read = name == DEFAULT_TEXT_MODEL and is_chinese(split_words(question))
    if name.lower() == NO_TEXT_MODEL or len(choices) < 2 or cannot_read:
        return np.zeros(len(choices))
    return open_text_model(name).scores(question, choices, context)


def open_text_model(name: str) -> "TextModel":
    folder = cache_folder("text-models") / digest(_EXPORT_VERSION, stamp(name))
    with _opening:
        if folder not in _opened:
            if not folder.exists():
                from hoptrail.training.text_export import export_text_model

                export_text_model(name, _LETTERS, folder)
            try:
                _opened[folder] = TextModel(folder)
            except Exception as error:  # ONNX Runtime and tokenizers raise plain Exception for a bad file
                raise HoptrailError(f"{folder} is damaged; delete it, and it will be made again.") from error
        return _opened[folder]


class TextModel:
    """Each question is run alone, on several threads, so no other question can sway it."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "</s>" in a question is text
        self._unknown = self._tokenizer.token_to_id("<unk>")
        self._session = open_session(folder / "model.onnx", threads=_MOST_THREADS)

    def scores(self, question: str, choices: Sequence[str], context: str) -> Array:
        # A choice may be a mere symbol; what matters is that the choices can be told apart.
        are_distinct = len({tuple(self._tokenizer.encode(choice).ids) for choice in choices}) == len(choices)
        if not (are_distinct and self._can_read(question) and self._can_read(" ".join(choices))):
            return np.zeros(len(choices))
        return self._compare(f"{context} Question: {question}".lstrip(), choices)

    def _can_read(self, text: str) -> bool:
        encoded = self._tokenizer.encode(text)
        spans = zip(encoded.ids, encoded.offsets, strict=True)
        unread = sum(end - first for token, (first, end) in spans if token == self._unknown)
        return bool(unread <= _MOST_UNREAD * len(text))

    def _compare(self, opening: str, choices: Sequence[str]) -> Array:
        if len(choices) > len(_LETTERS):  # too many for one prompt: heats, and a final among their winners
            heats = np.array_split(np.arange(len(choices)), -(-len(choices) // len(_LETTERS)))
            scores = [self._compare(opening, [choices[place] for place in heat]) for heat in heats]
            final = self._compare(
                opening, [choices[heat[own.argmax()]] for heat, own in zip(heats, scores, strict=True)]
            )
            return np.concatenate([own - own.max() + best for own, best in zip(scores, final, strict=True)])
        logits = self.logits(_prompt(opening, choices))[: len(choices)]
        second, first = np.sort(logits)[-2:]
        if first - second >= _CLEAR_LEAD:
            return logits
        # In a close call the model's liking for some letters matters, and the reverse order offsets it.
        reverse = self.logits(_prompt(opening, choices[::-1]))[: len(choices)][::-1]
        return np.asarray((logits + reverse) / 2)

    def logits(self, prompt: str) -> Array:
        """Of each letter, as the first token of the reply."""
        tokens = np.array(self._tokenizer.encode(prompt).ids, np.int64)
        if len(tokens) > _MAX_TOKENS:
            raise HoptrailError(f"The question and its choices are over {_MAX_TOKENS:,} tokens long.")
        places = np.arange(len(tokens), dtype=np.int64)
        (logits,) = self._session.run(None, {"tokens": tokens, "offsets": places - places[:, None]})
        return np.asarray(logits[0], float)


def _prompt(opening: str, choices: Sequence[str]) -> str:
    lettered = " ".join(f"{letter}. {choice}" for letter, choice in zip(_LETTERS, choices, strict=False))
    return f"{opening} {lettered} Answer:"
