"""Nodes by id or name."""

import re
from collections.abc import Iterator

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.segment import NodeKind
from hoptrail.linking.index import EVERY_EFFORT, NameIndex
from hoptrail.literals import parse_literal
from hoptrail.words import join_words, split_words

MAX_NAMESAKES = 1000
_YEAR = re.compile("[0-9]{4}")

Run = tuple[int, int]
"""The first word and the end word."""
Match = tuple[NameIndex, int, int]
"""An index, a name's number in it, and the kind of match."""


class Names:
    """Look-up of nodes by id or name, over every segment."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.indexes = [NameIndex(segment.folder) for segment in graph.segments]
        # The names that the base has for a renamed node are out of date.
        self.hidden = [graph.retired.union(graph.renamed), graph.retired]
        self._visible = list(zip(self.indexes, self.hidden, strict=False))
        self._has_dates = any(relation.kind == NodeKind.DATE for relation in graph.schema.relations)

    def matches(
        self, words: list[str], whole: bool = False, limit: int = MAX_NAMESAKES
    ) -> dict[Run, list[Match]]:
        """For each run of `words`: the index, the name's number in it, and the kind of match."""
        return self.search(words, whole, limit)[0]

    def search(
        self, words: list[str], whole: bool, limit: int, efforts: Array = EVERY_EFFORT
    ) -> tuple[dict[Run, list[Match]], dict[Run, int]]:
        """`matches`, and for each run that reached `limit`, the first `NameKind` that may be incomplete."""
        found: dict[Run, list[Match]] = {}
        cut: dict[Run, int] = {}
        for index, hidden in self._visible:
            rows = index.find(words, whole, limit, efforts)
            for first, end, name, match in rows:
                if not hidden or index.target(name)[0] not in hidden:
                    found.setdefault((first, end), []).append((index, name, match))
            # The rows of a run stand together, so a full one has the same run `limit` rows apart.
            for (first, end, _, _), last in zip(rows, rows[limit - 1 :], strict=False):
                if first == last[0] and end == last[1]:
                    kind = index.target(last[2])[1]
                    cut[first, end] = min(kind, cut.get((first, end), kind))
        if self._has_dates and not whole:
            for run, plain in _dates(words):
                matches, left_out = self.search([plain], True, limit)
                if matches and run not in found:
                    found[run] = matches[0, 1]
                    if left_out:
                        cut[run] = left_out[0, 1]
        return found, cut

    def nodes(self, text: str) -> list[int]:
        """The nodes whose id is `text`; failing that, those that are named so."""
        key, identify = _key(text), self.graph.identify
        identified, others = [], []
        for index, hidden in self._visible:
            for name in index.find_whole(key):
                if (node := index.target(name)[0]) in hidden:
                    continue
                if identify(node)[0] != text:
                    others.append((node, index, name))
                elif node not in identified:
                    identified.append(node)
        if identified:
            return identified
        words = split_words(text)
        named = [node for node, index, name in others if words and split_words(index.spelling(name)) == words]
        if not named and (literal := parse_literal(text)) and literal.text != text:
            return self.nodes(literal.text)
        return list(dict.fromkeys(named))

    def identified(self, identifier: str) -> list[int]:
        """The nodes with this id, retired ones too."""
        key = _key(identifier)
        nodes = dict.fromkeys(
            index.target(name)[0] for index in self.indexes for name in index.find_whole(key)
        )
        return [node for node in nodes if self.graph.identify(node)[0] == identifier]


def _key(text: str) -> bytes:
    joined = text.replace(" ", "")
    return (joined.lower() if joined.isascii() and joined.isalpha() else "".join(split_words(text))).encode()


def _dates(words: list[str]) -> Iterator[tuple[Run, str]]:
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
