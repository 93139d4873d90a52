"""TF-IDF, with each training question and its choices as one document."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import orjson

from hoptrail.choosing.terms import terms
from hoptrail.words import split_words

_FILE = "tfidf.json"


class Rarity:
    def __init__(self, documents: int, counts: dict[str, int]) -> None:
        self._documents, self._counts = documents, counts

    @classmethod
    def of(cls, documents: Sequence[str]) -> Self:
        found = (term for text in documents for term in dict.fromkeys(terms(split_words(text))))
        return cls(len(documents), Counter(found))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(*orjson.loads((folder / _FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(orjson.dumps([self._documents, self._counts]))

    def ranked(self, phrases: Iterable[str], text: str) -> list[str]:
        """The phrases of `text`, each once, by the sum of their terms' scores."""
        frequency = Counter(terms(split_words(text)))
        distinct: dict[tuple[str, ...], str] = {}
        for phrase in phrases:
            distinct.setdefault(tuple(terms(split_words(phrase))), phrase)

        def score(own: tuple[str, ...]) -> float:
            return sum(max(1, frequency[term]) * self._inverse_frequency(term) for term in own)

        return [distinct[own] for own in sorted(distinct, key=score, reverse=True)]

    def _inverse_frequency(self, term: str) -> float:
        return 1 + math.log((1 + self._documents) / (1 + self._counts.get(term, 0)))
