"""Common nouns, verbs and adjectives from the encoder's own vocabulary, with their meanings as vectors.

It supplies the near words, type names and stray words of practice questions, so that none is listed here.
"""

import logging
from collections.abc import Sequence
from functools import cache
from typing import Any

import lemminflect
import numpy as np
import orjson

from hoptrail.arrays import Array, map_array, save_arrays
from hoptrail.cache import cache_folder
from hoptrail.runtime.encoder import Encoder
from hoptrail.words import HAN, split_words

_WORDS_OF_A_KIND = {"noun": 5000, "verb": 1800, "adjective": 1200}
_ENGLISH_TAGS = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ"}
_GENERAL_WORDS = 25_000
_FUNCTION_WORDS = {
    *("all", "any", "both", "can", "each", "few", "have", "her", "here", "him", "his", "how", "its", "many"),
    *("may", "more", "most", "much", "must", "none", "other", "our", "own", "same", "she", "some", "such"),
    *("that", "their", "them", "then", "there", "these", "they", "this", "those", "what", "when", "where"),
    *(
        "which",
        "who",
        "whom",
        "whose",
        "why",
        "will",
        "you",
        "your",
        "one",
        "last",
        "first",
        "name",
        "list",
        "type",
        "kind",
        "sort",
    ),
}


@cache
def chinese_tagger() -> Any:
    import warnings

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba.posseg

    jieba.setLogLevel(logging.ERROR)
    jieba.dt.tmp_dir = str(cache_folder("jieba"))  # not the shared temporary folder, where others can write
    return jieba.posseg.dt


def _kinds(word: str) -> list[tuple[str, str]]:
    if HAN.match(word):
        tag = chinese_tagger().word_tag_tab.get(word) if len(word) > 1 else None
        return [("zh", kind) for kind, tags in (("noun", ("n", "vn")), ("verb", ("v", "vn"))) if tag in tags]
    lemmas = lemminflect.getAllLemmas(word) if len(word) > 2 else {}
    return [("en", kind) for kind, tag in _ENGLISH_TAGS.items() if word in lemmas.get(tag, ())]


def _meanings(encoder: Encoder, phrases: Sequence[str]) -> Array:
    vectors = encoder.embed([tuple(split_words(phrase)) for phrase in phrases])
    return vectors[:, vectors.shape[1] // 2 :]


def write_lexicon(encoder: Encoder) -> None:
    vocabulary = encoder.tokenizer.get_vocab()
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)  # roughly, commonest first
    word_start = next((mark for mark in "▁Ġ" if f"{mark}the" in vocabulary), "")
    groups: dict[tuple[str, str], dict[str, None]] = {}
    general: dict[str, float] = {}
    for rank, token in enumerate(tokens):
        word = token.removeprefix(word_start)
        if HAN.match(word) and encoder.reads_chinese:
            for character in word:
                general[character] = general.get(character, 0) + 1 / (rank + 1000)
        elif not (token.startswith(word_start) and word.isascii() and word.isalpha() and word.islower()):
            continue
        elif len(general) < _GENERAL_WORDS and (len(word) > 1 or word in "ai"):
            general.setdefault(word, 0.1 / (len(general) + 10))  # Zipf's law
        for language, kind in _kinds(word) if word not in _FUNCTION_WORDS else ():
            group = groups.setdefault((language, kind), {})
            if len(group) < _WORDS_OF_A_KIND[kind]:
                group[word] = None
    entries = [(language, kind, word) for (language, kind), words in groups.items() for word in words]
    words = list(dict.fromkeys(word for _, _, word in entries))
    meanings = dict(zip(words, _meanings(encoder, words), strict=True))
    save_arrays(encoder.folder, {"lexicon": np.array([meanings[word] for _, _, word in entries], np.float16)})
    general = {word: float(f"{share:.2e}") for word, share in general.items()}
    (encoder.folder / "lexicon.json").write_bytes(orjson.dumps({"entries": entries, "general": general}))


class Lexicon:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        stored = orjson.loads((encoder.folder / "lexicon.json").read_bytes())
        self.general: dict[str, float] = stored["general"]
        """The rough frequency of each common word."""
        vectors = map_array(encoder.folder, "lexicon").astype(np.float32)
        self._centre = vectors.mean(axis=0)
        places: dict[tuple[str, str], list[int]] = {}
        for place, (language, kind, _) in enumerate(stored["entries"]):
            places.setdefault((language, kind), []).append(place)
        self._groups = {
            group: ([stored["entries"][place][2] for place in members], unit(vectors[members] - self._centre))
            for group, members in places.items()
        }

    def group(self, language: str, kind: str) -> tuple[list[str], Array]:
        """The words of one kind in a language, commonest first, and their unit vectors."""
        return self._groups.get((language, kind), ([], np.empty((0, len(self._centre)), np.float32)))

    def meanings(self, phrases: Sequence[str]) -> Array:
        return unit(_meanings(self._encoder, phrases) - self._centre)


def unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)  # type: ignore[no-any-return]
