"""A graph opened for reading."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hoptrail.arrays import Array, Strings
from hoptrail.graph.kernels import Adjacency
from hoptrail.graph.schema import Schema
from hoptrail.graph.segment import NodeKind, Segment
from hoptrail.jit import kernel, prefetch

_AHEAD = 8


@kernel
def _joined(text: Array, bounds: Array, places: Array) -> Array:
    """These strings of a column with a NUL between them, which no reader lets into one."""
    size = len(places) - 1
    for place in places:
        size += bounds[place + 1] - bounds[place]
    joined, at = np.zeros(size, np.uint8), 0
    for number, place in enumerate(places):
        prefetch(text, bounds[places[min(number + _AHEAD, len(places) - 1)]])
        for byte in range(bounds[place], bounds[place + 1]):
            joined[at] = text[byte]
            at += 1
        at += 1
    return joined


def _strings(column: Strings, places: Array) -> list[str]:
    return _joined(column.text, column.bounds, places).tobytes().decode().split("\0")


class Graph:
    """A base segment, a delta if there is one, and the schema of the newer."""

    def __init__(self, folders: Sequence[Path]) -> None:
        base = Segment(folders[0])
        self.segments = [base, *(Segment(folder, len(base.ids), len(base.sources)) for folder in folders[1:])]
        newest = self.segments[-1]
        self.schema = Schema(newest.folder)
        self.node_count = newest.first_node + len(newest.ids)
        self.fact_count = newest.first_fact + len(newest.sources) - len(newest.removed)
        layers = [(each.owners, each.offsets, each.edges, each.weights) for each in self.segments]
        no_delta = (base.owners[:0], base.offsets[:0], base.edges[:0], base.weights[:0])
        delta = layers[1] if len(layers) > 1 else no_delta
        self.adjacency: Adjacency = ((layers[0], delta), newest.removed, len(base.sources))
        self.retired = frozenset(newest.retired.tolist())
        """Nodes that no question can name, since their facts have all been removed."""
        self.renamed = {node: place for place, node in enumerate(newest.renamed.tolist())}
        self._new_labels = Strings(newest.folder, "new_labels") if self.renamed else newest.labels
        # The usual case, which is worth a short way: one segment, in which the ids are the names.
        self._plain_ids = base.ids if newest is base and not len(base.labels.text) else None

    def _locate(self, node: int) -> tuple[Segment, int]:
        segment = self.segments[-1]
        return (
            (segment, node - segment.first_node) if node >= segment.first_node else (self.segments[0], node)
        )

    def identify(self, node: int) -> tuple[str, str]:
        """The id and the name of `node`."""
        if self._plain_ids is not None:
            identifier = self._plain_ids[node]
            return identifier, identifier
        segment, place = self._locate(node)
        identifier = segment.ids[place]
        label = self._new_labels[self.renamed[node]] if node in self.renamed else segment.labels[place]
        return identifier, label or identifier

    def identify_all(self, nodes: Array) -> tuple[list[str], list[str]]:
        """As `identify`, but several times as quick for each of many."""
        if len(self.segments) > 1 or not len(nodes):
            pairs = list(map(self.identify, nodes.tolist()))
            return [each for each, _ in pairs], [each for _, each in pairs]
        base = self.segments[0]
        ids = _strings(base.ids, nodes)
        if self._plain_ids is not None:
            return ids, ids
        return ids, [label or own for label, own in zip(_strings(base.labels, nodes), ids, strict=True)]

    def kind(self, node: int) -> NodeKind:
        segment, place = self._locate(node)
        return NodeKind(segment.kinds[place])

    def source(self, citation: int) -> tuple[int, int]:
        """The number of the file that stated a cited fact, and its row."""
        fact = citation >> 1
        segment = self.segments[-1] if fact >= self.segments[-1].first_fact else self.segments[0]
        file, row = segment.sources[fact - segment.first_fact].tolist()
        return file, row
