"""Texts as sentence vectors, from the frozen encoder that `train` puts in the KB."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hoptrail.arrays import Array
from hoptrail.choosing.terms import is_chinese
from hoptrail.parallel import chunks
from hoptrail.progress import track
from hoptrail.runtime.encoder import Encoder

_TEXTS_AT_ONCE = 2000


class Vectors(NamedTuple):
    """Of a question and its choices."""

    question: Array
    choices: Array
    """Like the question's, each of length 1, or 0 if the encoder cannot read it."""
    sizes: Array
    """The choices' lengths before that. A choice of many unlike words has a short vector."""

    @classmethod
    def of(cls, rows: Array) -> "Vectors":
        """From the embedded question, followed by its choices."""
        directions = unit(rows)
        return cls(directions[0], directions[1:], np.linalg.norm(rows[1:], axis=1))


def unit(rows: Array) -> Array:
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-9))


def embed(encoder: Encoder, texts: Sequence[Sequence[str]]) -> Array:
    """A row for each list of words."""
    in_context = np.split(encoder.embed([tuple(words) for words in texts]), 2, axis=1)[1]
    is_read = [bool(words) and (encoder.reads_chinese or not is_chinese(words)) for words in texts]
    return np.asarray(in_context * np.array(is_read)[:, None])


def embed_many(encoder: Encoder, texts: Sequence[Sequence[str]], description: str) -> Array:
    """As `embed`, in bounded memory, and each distinct text once."""
    numbers: dict[tuple[str, ...], int] = {}
    places = [numbers.setdefault(tuple(words), len(numbers)) for words in texts]
    batches = list(chunks(numbers, _TEXTS_AT_ONCE))
    return np.asarray(np.concatenate([embed(encoder, each) for each in track(batches, description)])[places])
