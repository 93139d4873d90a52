"""Which words of the lexicon are near a graph's own words, and which are far from all of them."""

from collections.abc import Collection

import numpy as np

from hoptrail.arrays import Array
from hoptrail.words import HAN

# Cosines between lexicon meanings.
_NEAR = 0.45
_FAR = 0.3
_AS_NEAR = 0.03
_SHARED_CHARACTER = 0.15
_NEAR_WORDS = 20


def near_words(
    terms: list[str], meanings: Array, words: list[str], vectors: Array, taken: Collection[str]
) -> dict[str, list[tuple[str, float]]]:
    """For each term, the words that are near it and no nearer to another, with weights."""
    if not terms or not words:
        return {}
    cosines = vectors @ meanings.T + _SHARED_CHARACTER * _share_characters(words, terms)
    is_near = cosines >= np.maximum(_NEAR, cosines.max(axis=1, keepdims=True) - _AS_NEAR)
    near: dict[str, list[tuple[float, str]]] = {}
    for word, term in zip(*np.nonzero(is_near), strict=True):
        if words[word] not in taken:
            near.setdefault(terms[term], []).append((float(cosines[word, term]), words[word]))
    return {
        term: [
            (word, 2 * (cosine - _NEAR + 0.1) ** 2)
            for cosine, word in sorted(found, reverse=True)[:_NEAR_WORDS]
        ]
        for term, found in near.items()
    }


def _share_characters(words: list[str], terms: list[str]) -> Array:
    """Chinese words that share a character often share a meaning, which a multilingual encoder may miss."""
    shared = np.zeros((len(words), len(terms)), np.float32)
    users: dict[str, list[int]] = {}
    for place, word in enumerate(words):
        for character in HAN.findall(word):
            users.setdefault(character, []).append(place)
    for column, term in enumerate(terms):
        shared[[place for character in term for place in users.get(character, ())], column] = 1
    return shared - bool(users)


def far_words(words: list[str], vectors: Array, known: Array) -> list[str]:
    """Words that the graph has nothing to do with."""
    if not words:
        return []
    nearest = (vectors @ known.T).max(axis=1)
    return [words[place] for place in np.flatnonzero(nearest <= max(_FAR, np.quantile(nearest, 0.2)))]
