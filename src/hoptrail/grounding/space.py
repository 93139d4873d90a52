"""Texts and nodes in one vector space, and the nodes nearest to a text."""

import logging
import math
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from hoptrail.arrays import Array, map_array, save_arrays
from hoptrail.graph.graph import Graph
from hoptrail.graph.segment import Segment
from hoptrail.grounding.keeping import digest, kept, link_files
from hoptrail.grounding.text_vectors import key_of, open_text_vectors, prepare_text_vectors
from hoptrail.progress import track

log = logging.getLogger(__name__)

Codes = tuple[Array, Array]
"""Vectors as rows of 8-bit integers, and what each row is multiplied by to have length one."""

_ARRAYS = ("vectors", "codes", "scales")
_INDEX = "index.faiss"
_CHUNK = 16_384
_MOST_NODES_UNCLUSTERED = 10_000
_SAMPLES_A_CLUSTER = 40
_CLUSTERS_SEARCHED = 12
_SHORTLIST = 8


def quantize(vectors: Array) -> Codes:
    """Sums of integers are quick in a kernel, and the same in any order."""
    rows = vectors.astype(np.float32)
    largest = np.abs(rows).max(axis=1, keepdims=True)
    rows = np.rint(rows * np.divide(127, largest, out=largest, where=largest > 0))
    lengths = np.linalg.norm(rows, axis=1)
    return rows.astype(np.int8), np.divide(1, lengths, out=lengths, where=lengths > 0)


def prepare_space(source: str, graph: Graph, folder: Path, is_searched: bool) -> None:
    text, base = prepare_text_vectors(source), graph.segments[0]
    nodes = _node_vectors(text, base)
    link_files(text.iterdir(), folder / "text")
    index = [_node_index(text, base, nodes) / _INDEX] if is_searched else []
    link_files([*nodes.iterdir(), *index], folder / base.folder.name)


class Space:
    """What was prepared is for a base segment. Nodes added or renamed since get their vectors on opening."""

    def __init__(self, folder: Path, graph: Graph) -> None:
        self._graph, self._text = graph, folder / "text"
        self.embed = open_text_vectors(self._text).embed
        base = graph.segments[0]
        self._nodes = folder / base.folder.name
        if not self._nodes.exists():  # the graph has been rewritten, and its nodes numbered afresh
            self._nodes = _node_vectors(self._text, base)
        arrays = [map_array(self._nodes, name) for name in _ARRAYS]
        self._changed = np.array(sorted({*graph.renamed, *range(len(base.ids), graph.node_count)}), np.int64)
        if len(self._changed):
            fresh = self.embed([graph.identify(node)[1] for node in self._changed.tolist()])
            for place, rows in enumerate((fresh, *quantize(fresh))):
                arrays[place] = np.resize(arrays[place], (graph.node_count, *rows.shape[1:]))
                arrays[place][self._changed] = rows
                arrays[place].flags.writeable = False  # or kernels would be compiled a second time
        self.vectors = arrays[0]
        self.codes: Codes = (arrays[1], arrays[2])

    def nearest(self, vectors: Array) -> tuple[Array, Array]:
        """For each row its nearest node, and their cosine: -1 where there is none."""
        shortlists = self._index.search(vectors, _SHORTLIST)[1]
        cosines = np.einsum("tnd,td->tn", self.vectors[shortlists].astype(np.float32), vectors)
        cosines[(shortlists < 0) | np.isin(shortlists, self._graph.segments[-1].retired)] = -1
        cosines[~vectors.any(axis=1)] = -1
        best = np.arange(len(vectors)), cosines.argmax(axis=1)
        return shortlists[best], cosines[best]

    @cached_property
    def _index(self) -> Any:
        import faiss

        folder = self._nodes
        if not (folder / _INDEX).exists():
            folder = _node_index(self._text, self._graph.segments[0], folder)
        index = faiss.deserialize_index(np.fromfile(folder / _INDEX, np.uint8))
        index.add_with_ids(self.vectors[self._changed].astype(np.float32), self._changed)
        return index


def _key(text: Path, base: Segment) -> str:
    columns = (array.data for names in (base.ids, base.labels) for array in (names.text, names.bounds))
    return digest([key_of(text), *columns])


def _node_vectors(text: Path, base: Segment) -> Path:
    def write(folder: Path) -> None:
        count, embed = len(base.ids), open_text_vectors(text).embed
        log.info("Computing vectors for %s nodes; this happens once.", f"{count:,}")
        parts = []
        for first in track(range(0, count, _CHUNK), "Node vectors", math.ceil(count / _CHUNK)):
            nodes = range(first, min(first + _CHUNK, count))
            vectors = embed([base.labels[node] or base.ids[node] for node in nodes])
            parts.append((vectors.astype(np.float16), *quantize(vectors)))
        for place, name in enumerate(_ARRAYS):
            save_arrays(folder, {name: np.concatenate([part[place] for part in parts])})

    return kept("node-vectors", _key(text, base), write)


def _node_index(text: Path, base: Segment, nodes: Path) -> Path:
    def write(folder: Path) -> None:
        import faiss

        vectors = map_array(nodes, "vectors")
        count, width = vectors.shape
        if count <= _MOST_NODES_UNCLUSTERED:
            index = faiss.index_factory(width, "IDMap,Flat", faiss.METRIC_INNER_PRODUCT)
        else:
            # Four bits a number only draw up the shortlist, which the true vectors then rank.
            clusters = 2 * math.isqrt(count)
            index = faiss.index_factory(width, f"IVF{clusters},SQ4", faiss.METRIC_INNER_PRODUCT)
            sample = np.random.default_rng(0).permutation(count)[: _SAMPLES_A_CLUSTER * clusters]
            index.train(vectors[sample].astype(np.float32))
            faiss.extract_index_ivf(index).nprobe = _CLUSTERS_SEARCHED
        for first in range(0, count, _CHUNK):
            rows = vectors[first : first + _CHUNK].astype(np.float32)
            index.add_with_ids(rows, np.arange(first, first + len(rows)))
        (folder / _INDEX).write_bytes(faiss.serialize_index(index).data)

    return kept("node-indexes", _key(text, base), write)
