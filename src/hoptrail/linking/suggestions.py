"""Names that look like a name which the graph lacks."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import offered_steps
from hoptrail.jit import interpreting, is_interpreting, kernel
from hoptrail.linking.index import NameIndex, NameKind
from hoptrail.linking.kernels import MAX_TYPO_BYTES, MIN_TYPO_LETTERS, buckets_near
from hoptrail.words import split_words

MAX_NAMES_SCANNED = 1_000_000
"""Of any more, those are compared that the index has within two edits, or with the same half."""

_NAMES_LOOKED_UP = 100_000
_NAMES_WORTH_COMPILING = 5000
_SHORTLIST = 40
_LEAST_LIKENESS = 0.65
_MARGIN = 0.06


@kernel
def _shared_pairs(text: Array, bounds: Array, names: Array, typed: Array) -> Array:
    """For each name, the share of its key's and `typed`'s pairs of bytes that both have."""
    is_typed = np.zeros((256, 256), np.uint8)
    for place in range(len(typed) - 1):
        is_typed[typed[place], typed[place + 1]] = 1
    shares = np.zeros(len(names), np.float32)
    for number, name in enumerate(names):
        size, shared = bounds[name + 1] - bounds[name], 0
        if len(typed) <= 2 * size <= 4 * len(typed):
            for place in range(bounds[name], bounds[name + 1] - 1):
                shared += int(is_typed[text[place], text[place + 1]])
            shares[number] = min(shared, len(typed) - 1) / (size + len(typed))
    return shares


def _looked_up(index: NameIndex, typed: Array) -> Array:
    """Names that share a half with an edit of `typed`; of too many, those with the rarer halves."""
    buckets = buckets_near(index.table, typed)
    low, high, check = buckets[np.unique(buckets[:, 0] ^ buckets[:, 2] << 32, return_index=True)[1]].T
    order = np.argsort(high - low)
    ends = np.minimum(np.cumsum((high - low)[order]), _NAMES_LOOKED_UP)
    sizes = np.diff(ends, prepend=0)
    entries = index.table[3][np.arange(ends[-1]) + np.repeat(low[order] - (ends - sizes), sizes)]
    names = np.sort(entries[entries[:, 0] == np.repeat(check[order], sizes), 1])
    return names[np.diff(names, prepend=-1) > 0]


def _shortlist(index: NameIndex, typed: Array) -> list[int]:
    count = len(index.keys)
    names = np.arange(min(count, MAX_NAMES_SCANNED))
    with interpreting(is_interpreting() and count < _NAMES_WORTH_COMPILING):
        if count > len(names) and MIN_TYPO_LETTERS - 1 <= len(typed) <= MAX_TYPO_BYTES:
            near = _looked_up(index, typed)
            names = np.append(names, near[near >= len(names)])
        shares = _shared_pairs(index.keys.text, index.keys.bounds, names, typed)
    likely = np.flatnonzero(shares > 0.15)
    if len(likely) > _SHORTLIST:
        likely = likely[shares[likely] >= np.partition(shares[likely], -_SHORTLIST)[-_SHORTLIST]]
    return names[likely[np.argsort(-shares[likely], kind="stable")[:_SHORTLIST]]].tolist()  # type: ignore[no-any-return]


class NearNames:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._indexes = [NameIndex(segment.folder) for segment in graph.segments]

    def find(self, text: str) -> list[int]:
        """Entities, the most alike first."""
        from difflib import SequenceMatcher

        typed = "".join(split_words(text))
        if not typed:
            return []
        likeness: dict[int, float] = {}
        for index in self._indexes:
            for name in _shortlist(index, np.frombuffer(typed.encode(), np.uint8)):
                node, kind = index.target(name)
                if kind != NameKind.ID and not self._graph.kind(node):
                    ratio = SequenceMatcher(None, typed, index.keys[name]).ratio()
                    likeness[node] = max(likeness.get(node, 0), ratio)
        ranked = sorted(likeness, key=lambda node: -likeness[node])
        near = [
            node
            for node in ranked
            if likeness[node] >= _LEAST_LIKENESS and len(offered_steps(self._graph.adjacency, node))
        ]
        return [node for node in near if likeness[node] >= likeness[near[0]] - _MARGIN]
