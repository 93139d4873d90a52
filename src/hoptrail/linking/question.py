"""A question as words, and ways to split it into names and other words."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from hoptrail.linking.tops import Top
from hoptrail.literals import Literal
from hoptrail.words import MENTION, NUMBER_SIGN, Wording, join_words, locate_words

MAX_CHARACTERS = 500

_QUOTED = re.compile(r'《[^《》]+》|“[^“”]+”|"[^"]+"')


@dataclass(frozen=True, slots=True)
class Mention:
    """A run of words, and the nodes that it may name, each with what its spelling costs."""

    first: int
    end: int
    span: tuple[int, int]
    nodes: dict[int, float]
    corrected: bool
    gain: float
    """How much likelier the question is with these words as a name."""
    is_marked: bool = False
    """Whether capitals or brackets show it to be a name."""
    is_surname: bool = False
    literal: Literal | None = None
    """The number or date that the words spell. It need not be in the graph, so `nodes` may be empty."""
    left_out: float = math.inf
    """Where too many bear the name for `nodes` to hold them all: the least that the others may cost."""


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """One way to split a question into names and other words."""

    mentions: tuple[Mention, ...]
    wording: Wording
    gain: float
    top: int = 1
    """How many a superlative asks for."""


class Question:
    """A question's text and its words."""

    def __init__(self, text: str) -> None:
        self.text, self.top = text, 1
        self.words, self.spans = locate_words(text) if len(text) <= MAX_CHARACTERS else ([], [])
        # Folding can make text longer, and an encoder takes 512 tokens at most.
        self.is_too_long = max(len(text), len(join_words(self.words))) > MAX_CHARACTERS
        if self.is_too_long:
            self.words, self.spans = [], []
        # Capitals tell names only where the writer also starts some words without one.
        initials = [text[start] for start, _ in self.spans]
        cased = any(letter.islower() for letter in initials)
        self.capitals = [
            cased and place > 0 and letter.isupper() and not self._opens_sentence(place)
            for place, letter in enumerate(initials)
        ]

    def asking_for(self, top: Top) -> "Question":
        """The same without the words of `top`, so that it reads as any other superlative does."""
        other = Question(self.text)
        other.top = top.size
        for each in (other.words, other.spans, other.capitals):
            del each[top.words.start : top.words.stop]
        return other

    def _opens_sentence(self, place: int) -> bool:
        return any(mark in self.text[self.spans[place - 1][1] : self.spans[place][0]] for mark in ".?!:")

    def is_acronym(self, place: int) -> bool:
        """Whether a word is all capitals where not every word is."""
        typed = self.text[slice(*self.spans[place])]
        return len(typed) > 1 and typed.isupper() and not (self.text.isascii() and self.text.isupper())

    def quoted(self) -> Iterator[range]:
        """The words within each pair of quotation marks."""
        return (self.words_within(*match.span()) for match in _QUOTED.finditer(self.text))

    def words_within(self, low: int, high: int) -> range:
        return range(bisect_left(self.spans, (low,)), bisect_left(self.spans, (high,)))

    def span(self, first: int, end: int) -> tuple[int, int]:
        return self.spans[first][0], self.spans[end - 1][1]

    def excerpt(self, first: int, end: int) -> str:
        return self.text[slice(*self.span(first, end))] if first < end else ""

    def hypothesis(self, mentions: tuple[Mention, ...]) -> Hypothesis:
        wording = list(self.words)
        for mention in reversed(mentions):
            wording[mention.first : mention.end] = [NUMBER_SIGN, MENTION] if mention.literal else [MENTION]
        return Hypothesis(mentions, tuple(wording), sum(mention.gain for mention in mentions), self.top)
