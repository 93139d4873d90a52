"""A change to a graph, written as a new delta or folded with the old one into a new base."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from hoptrail.arrays import Array, map_array, save_arrays, save_strings
from hoptrail.graph.compile import TRIPLE, write_base, write_delta, write_schema
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import Adjacency, offered_steps
from hoptrail.graph.schema import Relation, Schema
from hoptrail.graph.unpacking import stated_facts, stored_facts, stored_nodes, without

_NODE = ["id", "kind", "value", "label"]
_FACT = ["head", "relation", "tail", "weight", "file", "row"]


@dataclass(slots=True)
class Revision:
    graph: Graph
    relations: list[Relation]
    nodes: pl.DataFrame
    """New ones, numbered on from the graph's."""
    added: pl.DataFrame
    removed: pl.DataFrame
    """Facts of the graph, each with its number, `fact`."""
    labels: dict[int, str]
    """New names for nodes of the graph."""
    named: set[int]
    """Nodes that the change names, which therefore stay though they may have no facts."""
    unwanted: set[int]
    """Nodes that are to be retired if they have no facts."""

    def write_delta(self, folder: Path) -> None:
        """Time follows the size of the delta, never that of the base."""
        graph, base = self.graph, self.graph.segments[0]
        deltas, gone = graph.segments[1:], self.removed["fact"].to_numpy()
        facts = pl.concat([*(without(stored_facts(each), gone)[_FACT] for each in deltas), self.added[_FACT]])
        nodes = pl.concat([*map(stored_nodes, deltas), self.nodes[_NODE]])
        nodes = _relabelled(nodes, self.labels, len(base.ids))
        removed = np.union1d(graph.segments[-1].removed, gone[gone < len(base.sources)]).astype(np.int32)
        write_delta(folder, nodes, facts, self.relations, len(base.sources), removed)
        # Mapped like the base's, so that the kernels need no second compilation.
        mapped = tuple(map_array(folder, name) for name in ("owners", "offsets", "edges", "weights"))
        adjacency = ((graph.adjacency[0][0], mapped), map_array(folder, "removed"), len(base.sources))
        touched = np.union1d(_ends(self.added), _ends(self.removed)).tolist()
        before, after = (_offers(each, [*touched, *self.unwanted]) for each in (graph.adjacency, adjacency))  # type: ignore[arg-type]
        write_schema(folder, self._counted_relations(), _overlap(graph, before, after))
        _save_retired(folder, self._may_retire().difference(after["node"]))
        renamed = {node: graph.identify(node)[1] for node in graph.renamed} | self.labels
        if renamed := {node: label for node, label in renamed.items() if node < len(base.ids)}:
            save_arrays(folder, {"renamed": np.array(list(renamed), np.int32)})
            save_strings(folder, "new_labels", pl.Series(list(renamed.values())))

    def write_folded(self, folder: Path, forgets: bool) -> Array:
        """Returns each node's new number, or -1.

        Unless it `forgets`, an entity with a label is kept for the day that it has facts again.
        """
        graph = self.graph
        facts = pl.concat(
            [without(stated_facts(graph), self.removed["fact"].to_numpy())[_FACT], self.added[_FACT]]
        )
        nodes = pl.concat([*map(stored_nodes, graph.segments), self.nodes[_NODE]])
        nodes = _relabelled(nodes, {node: graph.identify(node)[1] for node in graph.renamed} | self.labels, 0)
        is_retired = np.zeros(len(nodes), bool)
        is_retired[list(self._may_retire())] = True
        for end in ("head", "tail"):
            is_retired[facts[end].to_numpy()] = False
        is_kept = ~is_retired | ((nodes["label"] != "").to_numpy() & (not forgets))
        numbers = np.where(is_kept, np.cumsum(is_kept) - 1, -1).astype(np.int32)
        is_used = np.array([each.facts > 0 or not forgets for each in self._counted_relations()])
        for name, new in zip(TRIPLE, (numbers, np.cumsum(is_used, dtype=np.int32) - 1, numbers), strict=True):
            facts = facts.with_columns(pl.Series(name, new[facts[name].to_numpy()]))
        relations = [relation for relation, used in zip(self.relations, is_used, strict=True) if used]
        nodes = nodes.filter(is_kept)
        write_base(folder, nodes, facts, relations)
        _save_retired(folder, set(numbers[is_retired & is_kept].tolist()))
        return numbers

    def empties_a_base_relation(self) -> bool:
        """Its edges would stay in the base, where training samples them for a relation that has none."""
        pairs = zip(self.relations, self._counted_relations(), strict=True)
        emptied = [number for number, (old, new) in enumerate(pairs) if old.facts and not new.facts]
        return bool(emptied) and emptied[0] < len(Schema(self.graph.segments[0].folder).relations)

    def _may_retire(self) -> set[int]:
        return {*self.graph.retired, *_ends(self.removed).tolist()} - self.named | self.unwanted

    def _counted_relations(self) -> list[Relation]:
        added, removed = (
            np.bincount(each["relation"].to_numpy(), minlength=len(self.relations))
            for each in (self.added, self.removed)
        )
        changes = (added - removed).tolist()
        return [
            replace(each, facts=each.facts + n) if n else each
            for each, n in zip(self.relations, changes, strict=True)
        ]


def _ends(facts: pl.DataFrame) -> Array:
    return np.concatenate([facts["head"].to_numpy(), facts["tail"].to_numpy()])


def _relabelled(nodes: pl.DataFrame, labels: dict[int, str], first_node: int) -> pl.DataFrame:
    own = {node - first_node: label for node, label in sorted(labels.items()) if node >= first_node}
    return nodes.with_columns(nodes["label"].scatter(list(own), list(own.values()))) if own else nodes


def _save_retired(folder: Path, nodes: set[int]) -> None:
    if nodes:
        save_arrays(folder, {"retired": np.array(sorted(nodes), np.int32)})


def _offers(adjacency: Adjacency, nodes: list[int]) -> pl.DataFrame:
    steps = [offered_steps(adjacency, node) for node in nodes]
    columns = {
        "node": np.repeat(np.array(nodes, np.int32), [len(each) for each in steps]),
        "step": np.concatenate([np.empty(0, np.int32), *steps]),
    }
    return pl.DataFrame(columns).unique()


def _overlap(graph: Graph, before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """The graph's overlap of steps, less the pairs that the touched nodes lost, plus those they gained."""
    offsets, others, _ = graph.schema.overlap
    pairs = np.repeat(np.arange(len(offsets) - 1) << 32, np.diff(offsets)) | others
    counts = map_array(graph.segments[-1].folder, "overlap.counts").copy()
    for sign, offers, unchanged in ((-1, before, after), (1, after, before)):
        changed, times = np.unique(_own_pairs(offers, unchanged), return_counts=True)
        places = pairs.searchsorted(changed)
        is_known = places < pairs.searchsorted(changed, "right")
        counts[places[is_known]] += sign * times[is_known]
        pairs = np.insert(pairs, places[~is_known], changed[~is_known])
        counts = np.insert(counts, places[~is_known], times[~is_known])
    return pl.DataFrame({"step": pairs >> 32, "other": pairs & (2**32 - 1), "count": counts}).filter(
        counts > 0
    )


def _own_pairs(offers: pl.DataFrame, others: pl.DataFrame) -> Array:
    """The pairs of steps that a node has in `offers` but not in `others`, which are few even at a hub."""
    own, shared = (offers.join(others, ["node", "step"], how) for how in ("anti", "semi"))
    joins = (left.join(right, "node") for left, right in ((own, offers), (shared, own)))
    pair = pl.col("step").cast(pl.Int64) * 2**32 + pl.col("step_right")
    return np.concatenate([each.select(pair).to_series().to_numpy() for each in joins])
