"""How surprising a run of words is as the ordinary text of a question.

"film" may be an entity, but it is no surprise in a question; "toshiro mifune" is, unless it is a name.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from hoptrail.words import NUMBER_SIGN, Wording

EDGE = "\n"
"""Stands before the first word and after the last."""

_UNSEEN_WORD = 1e-7
_USUAL_WORD = 3e-5
_FRAME_WORD = 1.5e-4
_GENERAL_SHARE = 0.3
_PAIR_DISCOUNT = 4.0


@dataclass(frozen=True, slots=True)
class Phrasing:
    """A bigram model of the wordings that a model was trained on, over general word frequencies."""

    words: dict[str, float]
    pairs: dict[str, float]
    backoff: dict[str, float]
    familiar: list[str] = field(default_factory=list)
    """The words that the model has met often enough in questions that have a reading."""
    taught: list[str] = field(default_factory=list)
    """The words of its user's examples."""

    @classmethod
    def fit(cls, wordings: Iterable[Wording], general: Mapping[str, float]) -> "Phrasing":
        typed = ([word for word in wording if word != NUMBER_SIGN] for wording in wordings)
        pairs = Counter(pair for wording in typed for pair in pairwise((EDGE, *wording, EDGE)))
        before, after, kinds = Counter[str](), Counter[str](), Counter[str]()
        for (first, second), count in pairs.items():
            before[first] += count
            after[second] += count
            kinds[first] += 1
        words = {word: _GENERAL_SHARE * share for word, share in general.items()}
        total = after.total()
        for word, count in after.items():
            words[word] = words.get(word, 0) + (1 - _GENERAL_SHARE) * count / total
        # Witten-Bell, floored: practice questions are far more regular than real ones.
        backoff = {
            word: max(0.3, kinds[word] / (kinds[word] + count / _PAIR_DISCOUNT))
            for word, count in before.items()
        }
        shares = {f"{a} {b}": (1 - backoff[a]) * count / before[a] for (a, b), count in pairs.items()}
        return cls(words, shares, backoff)

    def cost(self, before: str, word: str) -> float:
        """Negative log probability of `word` after `before`."""
        alone = self.words.get(word) or _UNSEEN_WORD
        return -math.log(self.pairs.get(f"{before} {word}", 0) + self.backoff.get(before, 1) * alone)

    def is_usual(self, word: str) -> bool:
        """Whether `word` is part of how questions are put, and not a word that practice used by chance."""
        return word in self.backoff and self.words[word] > _FRAME_WORD

    def has_met(self, word: str) -> bool:
        """Whether `word` is usual outside names in the training questions."""
        return word in self.backoff and self.words[word] > _USUAL_WORD
