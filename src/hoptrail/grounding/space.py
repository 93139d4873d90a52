"""Texts and nodes in one vector space, and the nodes nearest to a text."""

import logging
import math
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from hoptrail.arrays import Array, Strings, map_array, save_arrays
from hoptrail.cache import cache_folder, digest, made_once
from hoptrail.errors import HoptrailError
from hoptrail.graph.graph import Graph
from hoptrail.graph.segment import Segment
from hoptrail.grounding.codes import Codes, frozen, quantize
from hoptrail.grounding.links import link_files
from hoptrail.grounding.text_vectors import key_of, open_text_vectors, prepare_text_vectors
from hoptrail.progress import track

log = logging.getLogger(__name__)

MAX_NODES = 3_000_000

_TEXT = "text"
_ARRAYS = ("vectors", "codes", "scales")
_INDEX = "index.faiss"
_CHUNK = 16_384
_MOST_NODES_UNCLUSTERED = 10_000
_SAMPLES_A_CLUSTER = 40
_CLUSTERS_SEARCHED = 12
_SHORTLIST = 8


def prepare_space(source: str, graph: Graph, folder: Path, is_searched: bool) -> None:
    if graph.node_count > MAX_NODES:
        raise HoptrailError(
            f"This model needs a vector for each node, which is done for {MAX_NODES:,} nodes at most; "
            f"this graph has {graph.node_count:,}."
        )
    text, base = prepare_text_vectors(source), graph.segments[0]
    key = _key(text, base.ids, base.labels)
    nodes = _node_vectors(text, base, key)
    index = [_node_index(nodes, key) / _INDEX] if is_searched else []
    link_files(text.iterdir(), folder / _TEXT)
    link_files([*nodes.iterdir(), *index], folder / base.folder.name)
    for column, names in (("ids", base.ids), ("labels", base.labels)):
        save_arrays(
            folder / base.folder.name, {f"{column}.text": names.text, f"{column}.bounds": names.bounds}
        )


class Space:
    """What was prepared is for one base segment. Names that have come since get their vectors on opening."""

    def __init__(self, folder: Path, graph: Graph) -> None:
        self._graph, self._text = graph, folder / _TEXT
        self.embed = open_text_vectors(self._text).embed
        self._stored = next(each for each in folder.iterdir() if (each / "vectors.npy").exists())
        arrays = [map_array(self._stored, name) for name in _ARRAYS]
        rows, nodes = self._matched(len(arrays[0]))
        self._new = np.flatnonzero(rows < 0)
        self._indexed = np.concatenate([nodes, self._new, [-1]])  # the last is for FAISS's "none"
        if not np.array_equal(rows, np.arange(len(arrays[0]))):
            arrays = [array[rows] for array in arrays]
        if len(self._new):
            fresh = self.embed([graph.identify(node)[1] for node in self._new.tolist()])
            for array, values in zip(arrays, (fresh, *quantize(fresh)), strict=True):
                array[self._new] = values
        self.vectors, codes, scales = map(frozen, arrays)
        self.codes: Codes = (codes, scales)

    def nearest(self, vectors: Array) -> tuple[Array, Array]:
        """For each row its nearest node, and their cosine: -1 where there is none."""
        shortlists = self._indexed[self._index.search(vectors, _SHORTLIST)[1]]
        cosines = np.einsum("tnd,td->tn", self.vectors[shortlists].astype(np.float32), vectors)
        cosines[(shortlists < 0) | np.isin(shortlists, self._graph.segments[-1].retired)] = -1
        cosines[~vectors.any(axis=1)] = -1
        best = np.arange(len(vectors)), cosines.argmax(axis=1)
        return shortlists[best], cosines[best]

    def _matched(self, count: int) -> tuple[Array, Array]:
        """The stored row of each node, and the node of each of the `count` stored rows; -1 for none."""
        graph = self._graph
        if self._stored.name == graph.segments[0].folder.name:
            rows = np.arange(graph.node_count)
            rows[count:] = rows[list(graph.renamed)] = -1
            return rows, rows[:count]
        # The graph has been rewritten, and its nodes numbered afresh.
        ids, labels = Strings(self._stored, "ids"), Strings(self._stored, "labels")
        stored = [labels[row] or ids[row] for row in range(count)]
        current = [graph.identify(node)[1] for node in range(graph.node_count)]
        return _places(current, stored), _places(stored, current)

    @cached_property
    def _index(self) -> Any:
        import faiss

        folder = self._stored
        if not (folder / _INDEX).exists():
            folder = _node_index(folder, _key(self._text, Strings(folder, "ids"), Strings(folder, "labels")))
        index = faiss.deserialize_index(np.fromfile(folder / _INDEX, np.uint8))
        index.add_with_ids(
            self.vectors[self._new].astype(np.float32), index.ntotal + np.arange(len(self._new))
        )
        return index


def _places(names: list[str], among: list[str]) -> Array:
    places = {name: place for place, name in enumerate(among)}
    return np.array([places.get(name, -1) for name in names], np.int64)


def _key(text: Path, *columns: Strings) -> str:
    return digest(key_of(text), [(names.text, names.bounds) for names in columns])


def _node_vectors(text: Path, base: Segment, key: str) -> Path:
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

    return made_once(cache_folder("node-vectors") / key, write)


def _node_index(nodes: Path, key: str) -> Path:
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

    return made_once(cache_folder("node-indexes") / key, write)
