"""Finding the nodes that an update speaks of, many at a time."""

import polars as pl

from hoptrail.graph.segment import NodeKind
from hoptrail.graph.unpacking import scopes
from hoptrail.jit import interpreting
from hoptrail.linking.names import Names

FEW_ENOUGH_TO_INTERPRET = 1000
"""For up to so many nodes, plain Python is quicker than loading numba."""
_IDS_SCANNED_FOR_A_LOOKUP = 200


class Lookup:
    def __init__(self, names: Names) -> None:
        self._names, self._graph, self._count = names, names.graph, 0

    def nodes(self, ids: pl.Series) -> pl.DataFrame:
        """The `id`, `node` and `scope` of every node that has one of these ids."""
        ids = ids.unique()
        if len(ids) * _IDS_SCANNED_FOR_A_LOOKUP > self._graph.node_count:
            stored = pl.concat([segment.ids.series() for segment in self._graph.segments]).to_frame("id")
            found = stored.with_row_index("node").filter(pl.col("id").is_in(ids.implode()))
        else:
            with interpreting(len(ids) <= FEW_ENOUGH_TO_INTERPRET):
                rows = [(node, each) for each in ids for node in self._names.identified(each)]
            found = pl.DataFrame(rows, {"node": pl.Int32, "id": pl.String}, orient="row")
        found = found.cast({"node": pl.Int32})
        return found.with_columns(scope=scopes(self._graph, found["node"].to_numpy()))

    def are_entities(self, ids: pl.Series) -> pl.Series:
        return ids.is_in(self.nodes(ids).filter(scope=-1)["id"].implode())

    def entity_ids(self, text: str) -> list[str]:
        """Of the entities that have this id or name."""
        self._count += 1
        with interpreting(self._count <= FEW_ENOUGH_TO_INTERPRET):
            nodes = self._names.nodes(text)
        return [self._graph.identify(node)[0] for node in nodes if self._graph.kind(node) == NodeKind.ENTITY]

    def names_of(self, nodes: list[int]) -> dict[int, list[str]]:
        """Their names and aliases as they stand now."""
        found: dict[int, list[str]] = {}
        for index in self._names.indexes if nodes else ():
            found |= index.names_of(nodes)
        return found
