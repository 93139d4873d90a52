"""The neighbourhood of a question's entities, as the walks of one or two steps that lead away from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import edges_of
from hoptrail.retrieval.execute import CitedFact

MENTION, START, STEP, MIDDLE, CITATION, LAST_STEP, END, LAST_CITATION = range(8)
"""Columns of a walk. One of a single step ends at its middle, and has -1 for the last step."""

MAX_WALKS = 20_000
_MAX_WALKS_SEEN = 200_000
_MAX_EXPANDED = 2000
_WALKS_TO_A_NODE = 3  # of one kind
_SEARCH_FOR_SHARED = 50  # times the cap: with several entities, what they share may lie deep in a hub

Starts = Sequence[Sequence[int]]
"""For each mention, the nodes that it may name."""


@dataclass(frozen=True, slots=True)
class Subgraph:
    walks: Array
    kinds: Array
    """For each walk, a number for its start and steps."""
    is_cut: Array
    """For each walk, whether its kind may lead to nodes that were left out."""
    nodes: Array
    """Sorted; the starts are among them."""
    edges: Array
    """Rows of source, step and target, the nodes as places in `nodes`."""
    walk_edges: Array
    """For each walk, the rows in `edges` of its first and its last step."""

    @classmethod
    def of(cls, walks: Array, is_cut: Array) -> "Subgraph":
        nodes = np.unique(walks[:, [START, MIDDLE, END]])
        firsts = walks[:, [START, STEP, MIDDLE]]
        lasts = np.where(walks[:, [LAST_STEP]] < 0, firsts, walks[:, [MIDDLE, LAST_STEP, END]])
        edges = np.concatenate([firsts, lasts])
        edges[:, ::2] = np.searchsorted(nodes, edges[:, ::2])
        _, distinct, rows = np.unique(_key(*edges.T), return_index=True, return_inverse=True)
        return cls(walks, _kinds(walks), is_cut, nodes, edges[distinct], rows.reshape(2, -1).T)

    def thinned(self, answers: Sequence[int], cap: int, chance: np.random.Generator) -> "Subgraph":
        """For training: of each kind, `cap` answers and `cap` other nodes at random, and walks to them."""
        order = chance.permutation(len(self.walks))
        walks, kinds = self.walks[order], self.kinds[order]
        groups = 2 * kinds + np.isin(walks[:, END], answers)
        ends = walks[_places_within(groups) < cap, END]
        kept = np.isin(walks[:, END], ends) & (_places_within(_key(kinds, walks[:, END])) == 0)
        kept |= (walks[:, LAST_STEP] < 0) & np.isin(walks[:, END], walks[kept, MIDDLE])
        return Subgraph.of(walks[kept], self.is_cut[order][kept])

    def facts(self, walk: int) -> list[CitedFact]:
        _, start, step, middle, citation, last_step, end, last_citation = self.walks[walk].tolist()
        taken = [(start, step, middle, citation), (middle, last_step, end, last_citation)]
        return [
            (target, step >> 1, source, citation) if citation & 1 else (source, step >> 1, target, citation)
            for source, step, target, citation in taken
            if step >= 0
        ]


def extract(graph: Graph, starts: Starts, hops: int, cap: int) -> Subgraph:
    """Walks that do not come back to a start, to `cap` nodes at most for each start and sequence of steps.

    Nodes that several mentions reach are kept first. Time and memory are bounded whatever the hubs.
    """
    origins = np.array([(mention, node) for mention, nodes in enumerate(starts) for node in nodes])
    limit = cap * (_SEARCH_FOR_SHARED if len(starts) > 1 else 1) + len(origins) + 1
    rows, edges, is_whole = _edges_from(graph, origins[:, 1], limit)
    walks = np.column_stack([origins[rows], edges, np.full(len(rows), -1), edges[:, 1:]])
    walks = walks[~np.isin(walks[:, END], origins[:, 1])]
    kept, is_cut = _capped(walks, cap, walks[:0])
    walks, is_cut = walks[kept], is_cut[kept] | (not is_whole)
    if hops > 1 and len(walks):
        rows, edges, is_whole = _edges_from(graph, walks[:_MAX_EXPANDED, MIDDLE], limit)
        leads_away = ~np.isin(edges[:, 1], origins[:, 1])
        rows, longer = rows[leads_away], np.column_stack([walks[rows, :LAST_STEP], edges])[leads_away]
        kept, is_also_cut = _capped(longer, cap, walks)
        is_also_cut |= is_cut[rows] | (not is_whole or len(walks) > _MAX_EXPANDED)
        walks, is_cut = np.concatenate([walks, longer[kept]]), np.concatenate([is_cut, is_also_cut[kept]])
    return Subgraph.of(walks, is_cut)


def _edges_from(graph: Graph, nodes: Array, limit: int) -> tuple[Array, Array, bool]:
    """Each edge's place in `nodes`; its step, target and citation; and whether every node had its turn."""
    found, count = [], 0
    for node in nodes.tolist():
        found.append(edges_of(graph.adjacency, node, limit))
        if (count := count + len(found[-1])) > _MAX_WALKS_SEEN:
            break
    rows = np.repeat(np.arange(len(found)), [len(each) for each in found])
    return rows, np.concatenate(found, dtype=np.int64), len(found) == len(nodes)


def _capped(walks: Array, cap: int, shorter: Array) -> tuple[Array, Array]:
    """The rows to keep, each kind taking its turn, and for every row whether its kind lost a node."""
    reached = np.unique(np.concatenate([own[:, END] << 8 | own[:, MENTION] for own in (walks, shorter)]))
    nodes, mentions = np.unique(reached >> 8, return_counts=True)
    kinds, shared = _kinds(walks), mentions[np.searchsorted(nodes, walks[:, END])]
    _, firsts, goals = np.unique(_key(kinds, walks[:, END]), return_index=True, return_inverse=True)
    by_priority = np.lexsort((firsts, -shared[firsts]))
    ranks = np.empty(len(firsts), np.int64)
    ranks[by_priority] = _places_within(kinds[firsts[by_priority]])
    repeats = _places_within(goals)
    kept = np.flatnonzero((ranks[goals] < cap) & (repeats < _WALKS_TO_A_NODE))
    kept = kept[np.lexsort((ranks[goals[kept]], repeats[kept]))][: MAX_WALKS // 2]
    return kept, np.isin(kinds, kinds[~np.isin(goals, goals[kept])])


def _kinds(walks: Array) -> Array:
    keys = _key(walks[:, MENTION], walks[:, START], walks[:, STEP], walks[:, LAST_STEP] + 1)
    return np.unique(keys, return_inverse=True)[1]


def _key(*columns: Array) -> Array:
    """One number for each row of columns that are not negative."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        if key.max(initial=0) >= 2**31:
            key = np.unique(key, return_inverse=True)[1]
        key = key * (column.max(initial=0) + 1) + column
    return key


def _places_within(groups: Array) -> Array:
    """For each row, how many earlier rows are of its group."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
