"""Nodes by id or name."""

import re
from collections.abc import Iterator

from hoptrail.graph.graph import Graph
from hoptrail.graph.segment import NodeKind
from hoptrail.linking.index import NameIndex, NameKind
from hoptrail.linking.kernels import EXACT
from hoptrail.literals import parse_literal
from hoptrail.words import join_words, split_words

MAX_NAMESAKES = 1000
_YEAR = re.compile("[0-9]{4}")

Match = tuple[NameIndex, int, int]
"""An index, a name's number in it, and the kind of match."""


class Names:
    """Look-up of nodes by id or name, over every segment."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.indexes = [NameIndex(segment.folder) for segment in graph.segments]
        # The names that the base has for a renamed node are out of date.
        self.hidden = [graph.retired.union(graph.renamed), graph.retired]
        self._has_dates = any(relation.kind == NodeKind.DATE for relation in graph.schema.relations)

    def matches(
        self, words: list[str], whole: bool = False, limit: int = MAX_NAMESAKES
    ) -> dict[tuple[int, int], list[Match]]:
        """For each run of `words`: the index, the name's number in it, and the kind of match."""
        found: dict[tuple[int, int], list[Match]] = {}
        for index, hidden in zip(self.indexes, self.hidden, strict=False):
            for first, end, name, match in index.find(words, whole, limit):
                if not hidden or index.target(name)[0] not in hidden:
                    found.setdefault((first, end), []).append((index, name, match))
        if self._has_dates and not whole:
            for run, plain in _dates(words):
                if matches := self.matches([plain], whole=True, limit=limit).get((0, 1)):
                    found.setdefault(run, matches)
        return found

    def nodes(self, text: str) -> list[int]:
        """The nodes whose id is `text`; failing that, those that are named so."""
        words = split_words(text)
        named: dict[int, None] = {}
        identified: dict[int, None] = {}
        for index, name, match in self.matches(words, whole=True, limit=2**31).get((0, len(words)), ()):
            node, kind = index.target(name)
            if match == EXACT and kind <= NameKind.ID:
                if self.graph.identify(node)[0] == text:
                    identified[node] = None
                elif words and split_words(index.spelling(name)) == words:
                    named[node] = None
        if not (identified or named) and (literal := parse_literal(text)) and literal.text != text:
            return self.nodes(literal.text)
        return list(identified or named)

    def identified(self, identifier: str) -> list[int]:
        """The nodes with this id, retired ones too."""
        words = split_words(identifier)
        targets = (
            index.target(name)
            for index in self.indexes
            for _, _, name, match in index.find(words, True, 2**31)
            if match == EXACT
        )
        nodes = dict.fromkeys(node for node, kind in targets if kind <= NameKind.ID)
        return [node for node in nodes if self.graph.identify(node)[0] == identifier]


def _dates(words: list[str]) -> Iterator[tuple[tuple[int, int], str]]:
    """The runs of words that spell a date, and its id."""
    for place, word in enumerate(words):
        if _YEAR.search(word):
            for first, end in (
                (place, place + 1),
                (place - 2, place + 1),
                (place - 3, place + 1),
                (place, place + 6),
            ):
                literal = first >= 0 and end <= len(words) and parse_literal(join_words(words[first:end]))
                if literal and literal.kind == NodeKind.DATE:
                    yield (first, end), literal.text.lower()
