"""The frozen text encoder, as exported."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import orjson
from tokenizers import Tokenizer

from hoptrail.arrays import Array
from hoptrail.parallel import in_threads
from hoptrail.runtime.sessions import open_session
from hoptrail.words import MENTION, NEW_RELATION, Wording, join_words

MAX_TOKENS = 256
_BATCH_TOKENS = 512


def even_batches(tokens: Sequence[list[int]]) -> Iterator[list[int]]:
    """Places in `tokens`, in batches of one length: no padding, so a batch never changes a result."""
    by_length: dict[int, list[int]] = {}
    for place, ids in enumerate(tokens):
        by_length.setdefault(len(ids), []).append(place)
    for length, places in by_length.items():
        size = max(1, _BATCH_TOKENS // length)
        for first in range(0, len(places), size):
            yield places[first : first + size]


class Encoder:
    """Gives each token its own embedding and its state in context, side by side."""

    FILES = ("encoder.onnx", "encoder.json", "tokenizer.json")

    def __init__(self, folder: Path, graph_file: str = FILES[0]) -> None:
        self.folder = folder
        settings = orjson.loads((folder / "encoder.json").read_bytes())
        self.name: str = settings["name"]
        self.reads_chinese: bool = settings["reads_chinese"]
        self._mask: str = settings["mask"]
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.mask_id = self.tokenizer.token_to_id(self._mask)
        self._separator = self.tokenizer.encode("").tokens[-1]  # no wording holds one otherwise
        # Texts this short gain little from threads within a run; `in_threads` runs batches side by side.
        self._session = open_session((folder / graph_file).read_bytes())

    def tokenize(self, wording: Wording) -> list[int]:
        text = join_words(wording).replace(MENTION, self._mask).replace(NEW_RELATION, self._separator)
        return self.tokenizer.encode(text).ids

    def run(self, tokens: Sequence[list[int]] | Array) -> Array:
        """States [texts, tokens, width] of token lists of one length."""
        return self._session.run(None, {"tokens": np.asarray(tokens, np.int64)})[0]  # type: ignore[no-any-return]

    def encode(self, tokens: Sequence[list[int]]) -> Iterator[tuple[list[int], Array]]:
        """Batches of places in `tokens`, with their states."""
        return in_threads(
            lambda places: (places, self.run([tokens[at] for at in places])), even_batches(tokens)
        )

    def embed(self, phrases: Sequence[Wording]) -> Array:
        """One vector a phrase: the mean over its tokens, without the two that frame it."""
        vectors: list[Array] = [np.empty(0)] * len(phrases)
        tokens = [self.tokenize(phrase or ("_",))[:MAX_TOKENS] for phrase in phrases]
        for places, states in self.encode(tokens):
            for place, vector in zip(places, states[:, 1:-1].mean(axis=1), strict=True):
                vectors[place] = vector
        return np.array(vectors)
