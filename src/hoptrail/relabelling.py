"""What an update does to the names of nodes and relations that a KB has already."""

import polars as pl

from hoptrail.formats.statements import Labels, Statements
from hoptrail.graph.graph import Graph
from hoptrail.linking.lookup import Lookup
from hoptrail.linking.spellings import with_labels


def merged_names(key: str, names: list[str], adding: Statements, given: Labels) -> list[str]:
    """Labels that are given replace all names, and a table's cell the first. Other files add to them."""
    if key in given:
        return given[key]
    first, *aliases = adding.labels[key]
    if first in names or (first == adding.fallback_names.get(key) and key not in adding.named_by_rows):
        return list(dict.fromkeys([*names, *aliases]))
    return list(dict.fromkeys([first, *aliases, *names[key in adding.named_by_rows :]]))


def renamed_nodes(old: pl.DataFrame, adding: Statements, given: Labels, lookup: Lookup) -> pl.DataFrame:
    """Those of the nodes whose names change, with their new ones."""
    old = old.filter(pl.col("id").is_in(list(adding.labels | given)), scope=-1)
    current = lookup.names_of(old["node"].to_list())
    changed = {
        key: names
        for node, key in old["node", "id"].iter_rows()
        if (names := merged_names(key, current[node], adding, given)) != current[node]
    }
    return with_labels(old.filter(pl.col("id").is_in(list(changed))), changed)


def labels_of_new_relations(
    adding: Statements, graph: Graph, lookup: Lookup
) -> dict[str, tuple[int, list[str]]]:
    """A label that came before its relation had any fact was taken for an entity's."""
    old = [relation.id for relation in graph.schema.relations]
    ids = adding.relations.texts()
    found = lookup.nodes(ids.filter(~ids.is_in(old))).filter(scope=-1)
    names = lookup.names_of(found["node"].to_list())
    return {key: (node, names[node]) for node, key in found["node", "id"].iter_rows() if names[node] != [key]}
