"""Nodes by id or name."""

from hoptrail.graph.graph import Graph
from hoptrail.linking.index import NameIndex, NameKind
from hoptrail.linking.kernels import EXACT
from hoptrail.words import split_words

MAX_NAMESAKES = 1000

Match = tuple[NameIndex, int, int]
"""An index, a name's number in it, and the kind of match."""


class Names:
    """Look-up of nodes by id or name, over every segment."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._indexes = [NameIndex(segment.folder) for segment in graph.segments]

    def matches(
        self, words: list[str], whole: bool = False, limit: int = MAX_NAMESAKES
    ) -> dict[tuple[int, int], list[Match]]:
        """For each run of `words`: the index, the name's number in it, and the kind of match."""
        found: dict[tuple[int, int], list[Match]] = {}
        for index in self._indexes:
            for first, end, name, match in index.find(words, whole, limit):
                found.setdefault((first, end), []).append((index, name, match))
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
        return list(identified or named)
