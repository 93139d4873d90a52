"""`update`: adding and removing facts, and changing labels, with no training."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.folder import Writer, damaged
from hoptrail.formats.facts import Facts, typed_facts
from hoptrail.formats.labels import read_labels
from hoptrail.formats.mapping import Options, parse_options
from hoptrail.formats.sources import read_sources
from hoptrail.formats.statements import Statements
from hoptrail.graph.compile import TRIPLE
from hoptrail.graph.graph import Graph
from hoptrail.graph.revision import Revision
from hoptrail.graph.schema import Relation
from hoptrail.graph.unpacking import facts_about, stated_facts
from hoptrail.indexing import save_mapping, saved_mapping, with_saved_choices
from hoptrail.jit import interpreting
from hoptrail.linking.filing import write_index
from hoptrail.linking.index import NameKind
from hoptrail.linking.lookup import FEW_ENOUGH_TO_INTERPRET, Lookup
from hoptrail.linking.names import Names
from hoptrail.linking.spellings import name_rows, with_labels
from hoptrail.relabelling import labels_of_new_relations, merged_names, renamed_nodes
from hoptrail.results import Fact

log = logging.getLogger(__name__)

SMALL_GRAPH = 20_000
"""A graph of up to so many facts is quicker to write whole than to keep in two segments."""
LARGEST_DELTA = 300_000


@dataclass(slots=True)
class Changes:
    added: int = 0
    removed: int = 0
    replaced: int = 0
    """Facts that gave way to a changed cell of a table's row, or to another weight."""
    unchanged: int = 0
    """Facts to be added that were there already."""
    missing: list[Fact] = field(default_factory=list)
    """Facts to be removed that were not there."""
    labelled: int = 0
    new_relations: list[str] = field(default_factory=list)
    facts: int = 0
    """How many the KB has now."""


def write_update(
    writer: Writer,
    add: Any,
    remove: Any,
    labels: Any,
    *,
    compact: bool = False,
    table: str | None = None,
    **choices: Any,
) -> Changes:
    """`choices` say how to read the files, as for `build`. `compact` erases what has been removed."""
    try:
        names = Names(Graph(writer.manifest.segment_folders(writer.root)))
    except (OSError, ValueError, TypeError, EOFError) as error:
        raise damaged(writer.root, error) from None
    graph, lookup = names.graph, Lookup(names)
    saved, old_plans = saved_mapping(writer.root, writer.manifest)
    options = replace(with_saved_choices(parse_options(**choices), saved), table=table)
    _check_numbers(options, graph.schema.relations)
    given = read_labels(labels)
    adding, plans = read_sources(add, options, old_plans, lookup.entity_ids)
    removing = read_sources(remove, options, old_plans, lookup.entity_ids)[0]
    early = labels_of_new_relations(adding, graph, lookup)
    known = {key: each for key, (_, each) in early.items()} | adding.labels | given
    named = list(adding.fallback_names | adding.labels | given)
    stated = typed_facts(adding, known, options, named, graph.schema.relations, lookup.are_entities)
    relations = stated.relations
    unwanted = typed_facts(
        removing, {}, replace(options, values=[], ids=[]), (), relations.values(), lookup.are_entities
    )
    for key in relations.keys() & (adding.labels | given):
        relations[key] = replace(relations[key], names=merged_names(key, relations[key].names, adding, given))

    files = list(dict.fromkeys([*writer.manifest.files, *adding.file_names()]))
    places = np.array([files.index(name) for name in adding.file_names()], np.int32)
    nodes, added = _number(stated, lookup, graph.node_count)
    added = added.with_columns(file=places[added["file"].to_numpy()])
    named = [key for key in named if key not in relations]
    renamed = renamed_nodes(nodes.filter(pl.col("node") < graph.node_count), adding, given, lookup)
    new = nodes.filter(pl.col("node") >= graph.node_count)
    new = with_labels(
        new, {key: [name] for key, name in adding.fallback_names.items()} | adding.labels | given
    )

    changes = Changes(new_relations=list(relations)[len(graph.schema.relations) :])
    removed = _find_removed(unwanted, lookup, graph, changes)
    removed = pl.concat([removed, _find_things(removing.bare_rows, lookup, graph)]).unique("fact")
    if removing.labels.keys() - removing.named_by_rows:
        log.warning("Names are not removed with facts; --labels replaces them.")
    added, removed = _reconcile(added, removed, _cells(adding, relations, nodes), graph, changes)
    relabelled = sum(old.names != relations[old.id].names for old in graph.schema.relations)
    changes.labelled = len(renamed) + relabelled + int(new["id"].is_in(list(adding.labels | given)).sum())
    changes.facts = graph.fact_count + len(added) - len(removed)
    if not changes.facts:
        raise HoptrailError("That would leave the KB with no facts, so nothing was changed.")
    kept = set(nodes.filter(pl.col("id").is_in(named), scope=-1)["node"])
    labels_now = dict(renamed.select("node", "label").iter_rows())
    revision = Revision(
        graph, list(relations.values()), new, added, removed, labels_now, kept, {n for n, _ in early.values()}
    )
    is_changed = len(added) or len(removed) or len(new) or changes.labelled or kept & graph.retired
    if is_changed or compact:
        _write(writer, names, revision, [*name_rows(new), *name_rows(renamed)], compact)
        writer.manifest.updated |= bool(is_changed)
        writer.manifest.files = files if len(added) else writer.manifest.files
    if plans != old_plans:
        save_mapping(writer, saved, plans)
    return changes


def _check_numbers(options: Options, relations: list[Relation]) -> None:
    for each in relations:
        if each.numbers and each.id in (options.values if each.numbers == "ids" else options.ids):
            raise HoptrailError(f"To change how the numbers under {each.id} are read, build the KB again.")


def _number(facts: Facts, lookup: Lookup, first_new: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The nodes that are spoken of, old and new, and the facts with their ends by the graph's numbers."""
    nodes = facts.nodes
    nodes = nodes.join(lookup.nodes(nodes["id"]), on=["id", "scope"], how="left", maintain_order="left")
    node = pl.col("node")
    nodes = nodes.with_columns(
        node.fill_null(first_new - 1 + node.is_null().cum_sum().cast(pl.Int64)).cast(pl.Int32)
    )
    return nodes, facts.rows.with_columns(
        nodes["node"].gather(facts.rows[end]).alias(end) for end in ("head", "tail")
    )


def _find_things(ids: list[str], lookup: Lookup, graph: Graph) -> pl.DataFrame:
    """The facts about things that are to go altogether."""
    found = lookup.nodes(pl.Series(ids, dtype=pl.String)).filter(scope=-1)
    if absent := sorted(set(ids).difference(found["id"])):
        log.warning("%d of the things to remove are not in the KB, such as %s.", len(absent), absent[0])
    return facts_about(graph, found["node"].to_numpy())


def _find_removed(facts: Facts, lookup: Lookup, graph: Graph, changes: Changes) -> pl.DataFrame:
    wanted = _number(facts, lookup, graph.node_count)[1].select(TRIPLE).with_row_index("place")
    mutual = wanted.filter(
        pl.col("relation").is_in([n for n, each in enumerate(facts.relations.values()) if each.mutual])
    )
    wanted = pl.concat([wanted, mutual.with_columns(head="tail", tail="head")])
    found = stated_facts(graph, wanted["head"].unique().to_numpy()).join(wanted, on=TRIPLE)
    missing = facts.rows.with_row_index("place").join(found, on="place", how="anti").sort("place")
    changes.missing = facts.spelled(missing)[TRIPLE].rows()
    if changes.missing:
        note = "%d of the facts to remove are not in the KB, such as: %s."
        log.warning(note, len(changes.missing), " | ".join(changes.missing[0]))
    return found.drop("place").unique("fact")


def _cells(adding: Statements, relations: dict[str, Relation], nodes: pl.DataFrame) -> pl.DataFrame:
    """By number, each head and relation whose facts the rows of a table give in full."""
    number = pl.col("relation").cast(pl.Enum(list(relations)), strict=False).to_physical().cast(pl.Int32)
    cells = adding.cells().with_columns(number).drop_nulls("relation")
    return cells.join(nodes.filter(scope=-1), left_on="head", right_on="id").select("relation", head="node")


def _reconcile(
    added: pl.DataFrame, removed: pl.DataFrame, cells: pl.DataFrame, graph: Graph, changes: Changes
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The facts that are new, and those that go: by request, or since a newer one takes their place."""
    stated = stated_facts(graph, np.union1d(added["head"].to_numpy(), cells["head"].to_numpy()))
    stated = stated.join(removed, on="fact", how="anti")
    again = stated.join(added.select(*TRIPLE, new_weight="weight"), on=TRIPLE)
    same = again.filter(pl.col("new_weight").fill_null(pl.col("weight")) == pl.col("weight"))
    outdated = pl.concat([stated.join(cells, on=["head", "relation"], how="semi"), again.drop("new_weight")])
    outdated = outdated.unique("fact").join(same, on="fact", how="anti")
    added = added.join(same, on=TRIPLE, how="anti", maintain_order="left")
    changes.added, changes.removed, changes.replaced, changes.unchanged = map(
        len, (added, removed, outdated, same)
    )
    return added, pl.concat([removed, outdated])


def _write(
    writer: Writer, names: Names, revision: Revision, new_names: list[pl.DataFrame], compact: bool
) -> None:
    graph, folder = names.graph, writer.new_part("segment")
    size = len(revision.added) + len(revision.removed)
    delta_size = size + len(revision.labels) + len(graph.renamed)
    delta_size += sum(
        max(len(each.sources), len(each.ids) // 2) + len(each.removed) for each in graph.segments[1:]
    )
    is_folded = compact or len(graph.segments[0].sources) <= SMALL_GRAPH or delta_size > LARGEST_DELTA
    is_folded = is_folded or revision.empties_a_base_relation()
    node = pl.col("node")

    def all_names() -> Iterator[pl.DataFrame]:
        outdated = ([*revision.labels, *graph.renamed], list(revision.labels))
        for kind in NameKind:
            for index, nodes in list(zip(names.indexes, outdated, strict=False))[not is_folded :]:
                yield from (rows.filter(~node.is_in(nodes)) if nodes else rows for rows in index.frames(kind))
            yield from (rows.filter(kind=kind.value) for rows in new_names)

    if is_folded:
        numbers = revision.write_folded(folder, forgets=compact)
        moved = (rows.with_columns(node=numbers[rows["node"].to_numpy()]) for rows in all_names())
        write_index(folder, (rows.filter(node >= 0) for rows in moved))
    else:
        with interpreting(2 * size <= FEW_ENOUGH_TO_INTERPRET):
            revision.write_delta(folder)
        write_index(folder, all_names())
    writer.manifest.segments = [*writer.manifest.segments[: not is_folded], folder.name]
