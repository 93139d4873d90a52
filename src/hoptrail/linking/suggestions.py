"""Names that look like a name which the graph lacks."""

import numpy as np

from hoptrail.arrays import Array, Strings, map_array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import offered_steps
from hoptrail.jit import interpreting, is_interpreting, kernel
from hoptrail.linking.index import NameKind
from hoptrail.words import split_words

MAX_NAMES_SCANNED = 1_000_000

_NAMES_WORTH_COMPILING = 5000
_SHORTLIST = 40
_LEAST_LIKENESS = 0.65
_MARGIN = 0.06


@kernel
def _shared_pairs(text: Array, bounds: Array, typed: Array) -> Array:
    """For each key, the share of its and `typed`'s pairs of bytes that both have."""
    is_typed = np.zeros((256, 256), np.uint8)
    for place in range(len(typed) - 1):
        is_typed[typed[place], typed[place + 1]] = 1
    shares = np.zeros(len(bounds) - 1, np.float32)
    for name in range(len(shares)):
        size, shared = bounds[name + 1] - bounds[name], 0
        if len(typed) <= 2 * size <= 4 * len(typed):
            for place in range(bounds[name], bounds[name + 1] - 1):
                shared += int(is_typed[text[place], text[place + 1]])
            shares[name] = min(shared, len(typed) - 1) / (size + len(typed))
    return shares


class NearNames:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._indexes = [
            (Strings(each.folder, "name_keys"), map_array(each.folder, "name_targets"))
            for each in graph.segments
        ]

    def find(self, text: str) -> list[int]:
        """Entities, the most alike first."""
        from difflib import SequenceMatcher

        typed = "".join(split_words(text))
        if not typed:
            return []
        likeness: dict[int, float] = {}
        for keys, targets in self._indexes:
            with interpreting(is_interpreting() and len(keys) < _NAMES_WORTH_COMPILING):
                shares = _shared_pairs(
                    keys.text, keys.bounds[:MAX_NAMES_SCANNED], np.frombuffer(typed.encode(), np.uint8)
                )
            likely = np.flatnonzero(shares > 0.15)
            for name in likely[np.argsort(-shares[likely], kind="stable")[:_SHORTLIST]].tolist():
                node, kind = targets[name].tolist()
                if kind != NameKind.ID and not self._graph.kind(node):
                    likeness[node] = max(
                        likeness.get(node, 0), SequenceMatcher(None, typed, keys[name]).ratio()
                    )
        ranked = sorted(likeness, key=lambda node: -likeness[node])
        near = [
            node
            for node in ranked
            if likeness[node] >= _LEAST_LIKENESS and len(offered_steps(self._graph.adjacency, node))
        ]
        return [node for node in near if likeness[node] >= likeness[near[0]] - _MARGIN]
