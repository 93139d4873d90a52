"""A unit vector for any text, from a sentence encoder or from a Numberbatch file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import orjson

from hoptrail.arrays import Array, map_array, save_arrays
from hoptrail.cache import cache_folder, digest, made_once, stamp
from hoptrail.choosing.terms import FUNCTION_WORDS, lemma
from hoptrail.errors import HoptrailError
from hoptrail.grounding.links import link_files
from hoptrail.runtime.encoder import MAX_TOKENS, Encoder
from hoptrail.words import join_words, split_words

_GRAPH_FILE = "full.onnx"
_TERMS = "terms.json"
_KEY = "key.txt"
_FILE_ENDINGS = (".txt", ".gz", ".vec")


class TextVectors(Protocol):
    def embed(self, texts: Sequence[str]) -> Array:
        """Rows of length one, in float32; of zeros for a text of which no word is known."""


def is_word_file(source: str) -> bool:
    return source.endswith(_FILE_ENDINGS) or Path(source).is_file()


def prepare_text_vectors(source: str) -> Path:
    """A folder in the cache that `open_text_vectors` can open."""
    return _prepare_words(Path(source)) if is_word_file(source) else _prepare_encoder(source)


def open_text_vectors(folder: Path) -> TextVectors:
    return _WordVectors(folder) if (folder / _TERMS).exists() else _SentenceVectors(folder)


def key_of(folder: Path) -> str:
    """The same for every copy of a folder of text vectors."""
    return (folder / _KEY).read_text()


def unit_rows(rows: Array) -> Array:
    rows = rows.astype(np.float32)
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    np.divide(rows, lengths, out=rows, where=lengths > 0)
    return rows


def _prepare_encoder(name: str) -> Path:
    from hoptrail.training.encoders import FULL_DEPTH, prepare_encoder

    # Only the full depth is read; two layers is the export that `paths` has usually made already.
    source = prepare_encoder(name, 2)

    def write(folder: Path) -> None:
        link_files([source / file for file in (FULL_DEPTH, *Encoder.FILES[1:])], folder)
        (folder / FULL_DEPTH).rename(folder / _GRAPH_FILE)
        (folder / _KEY).write_text(source.name)

    return made_once(cache_folder("text-vectors") / source.name, write)


def _prepare_words(path: Path) -> Path:
    from hoptrail.formats.numberbatch import read_numberbatch

    if not path.is_file():
        raise HoptrailError(f"The file of vectors {path} does not exist.")
    key = digest(stamp(path))

    def write(folder: Path) -> None:
        terms, rows = read_numberbatch(path)
        (folder / _TERMS).write_bytes(orjson.dumps(terms))
        save_arrays(folder, {"terms": unit_rows(rows).astype(np.float16)})
        (folder / _KEY).write_text(key)

    return made_once(cache_folder("text-vectors") / key, write)


class _SentenceVectors:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder, _GRAPH_FILE)
        self._encoder.tokenizer.enable_truncation(MAX_TOKENS)

    def embed(self, texts: Sequence[str]) -> Array:
        plain = [text.replace("_", " ") for text in texts]
        tokens = [each.ids for each in self._encoder.tokenizer.encode_batch_fast(plain)]
        vectors = np.empty((0, 0), np.float32)
        for places, states in self._encoder.encode(tokens):
            # The first half of a state is the token's own embedding.
            means = states[:, :, states.shape[2] // 2 :].mean(axis=1)
            if not vectors.size:
                vectors = np.empty((len(texts), means.shape[1]), np.float32)
            vectors[places] = means
        return unit_rows(vectors)


class _WordVectors:
    """A text that is no term of the file gets the sum of its words' vectors."""

    def __init__(self, folder: Path) -> None:
        self._rows = map_array(folder, "terms")
        self._places = {term: at for at, term in enumerate(orjson.loads((folder / _TERMS).read_bytes()))}

    def embed(self, texts: Sequence[str]) -> Array:
        vectors = np.zeros((len(texts), self._rows.shape[1]), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector += self._rows[self._terms(split_words(text))].sum(axis=0, dtype=np.float32)
        return unit_rows(vectors)

    def _terms(self, words: list[str]) -> list[int]:
        if (whole := self._places.get(join_words(words).replace(" ", "_"))) is not None:
            return [whole]
        content = [word for word in words if word not in FUNCTION_WORDS] or words
        known = (word if word in self._places else lemma(word) for word in content)
        return [self._places[word] for word in known if word in self._places]
