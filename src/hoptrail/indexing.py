"""Writing a graph into a KB."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import orjson
import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.folder import Manifest, Writer, damaged, part_folder
from hoptrail.formats.facts import typed_facts
from hoptrail.formats.labels import read_labels
from hoptrail.formats.mapping import Options, Plan
from hoptrail.formats.sources import read_sources
from hoptrail.formats.statements import Labels, Statements
from hoptrail.graph.compile import TRIPLE, entities, fact_ends, number_nodes, write_base
from hoptrail.graph.schema import Relation
from hoptrail.linking.index import write_index
from hoptrail.linking.spellings import name_rows, with_labels

log = logging.getLogger(__name__)

_MAPPING = "mapping.json"


@dataclass(slots=True)
class Contents:
    """What a user's files hold."""

    statements: Statements
    plans: list[Plan]
    labels: Labels
    facts: pl.DataFrame
    relations: dict[str, Relation]


def read_contents(sources: object, label_sources: object, options: Options) -> Contents:
    given = read_labels(label_sources)
    statements, plans = read_sources(sources, options)
    labels = statements.labels | {
        key: list(dict.fromkeys([*names, *statements.labels.get(key, ())])) for key, names in given.items()
    }
    facts, relations = typed_facts(statements, labels, options)
    if facts.is_empty():
        place = ", ".join(map(str, statements.origins))
        raise HoptrailError(f"{place}: there are no facts here." if place else "No facts were given.")
    labels = {key: [name] for key, name in statements.fallback_names.items()} | labels
    return Contents(statements, plans, labels, facts, relations)


def write_graph(writer: Writer, sources: object, label_sources: object, options: Options) -> None:
    options = with_saved_choices(options, saved_mapping(writer.root, writer.manifest)[0])
    contents = read_contents(sources, label_sources, options)
    if options.are_saved and contents.plans:
        log.info("The tables were read with the keys, links and mapping that this KB was last built with.")
    facts, relations = numbered_relations(contents.facts, contents.relations), contents.relations
    labelled = pl.Series([key for key in contents.labels if key not in relations], dtype=pl.String)
    nodes, numbers = number_nodes(pl.concat([fact_ends(facts), entities(labelled)]))
    facts = facts.select("relation", "weight", "file", "row").with_columns(
        head=numbers[: len(facts)], tail=numbers[len(facts) : 2 * len(facts)]
    )
    nodes = with_labels(nodes.with_row_index("node"), contents.labels)
    contents.facts = facts = facts.unique(TRIPLE, keep="first", maintain_order=True)
    folder = writer.new_part("segment")
    write_base(folder, nodes, facts, list(relations.values()))
    write_index(folder, name_rows(nodes))
    writer.manifest.segments, writer.manifest.updated = [folder.name], False
    writer.manifest.files = contents.statements.file_names()
    save_mapping(writer, options, contents.plans)


def numbered_relations(facts: pl.DataFrame, relations: dict[str, Relation]) -> pl.DataFrame:
    return facts.with_columns(pl.col("relation").cast(pl.Enum(list(relations))).to_physical().cast(pl.Int32))


def with_saved_choices(options: Options, saved: Options) -> Options:
    if options.keys or options.links or options.tables or not (saved.keys or saved.links or saved.tables):
        return options
    return replace(options, keys=saved.keys, links=saved.links, tables=saved.tables, are_saved=True)


def saved_mapping(root: Path, manifest: Manifest) -> tuple[Options, list[Plan]]:
    if not manifest.mapping:
        return Options(), []
    try:
        saved = orjson.loads((part_folder(root, manifest.mapping) / _MAPPING).read_bytes())
        return Options(**saved["choices"]), [Plan(**fields) for fields in saved["plans"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(root, error) from None


def save_mapping(writer: Writer, options: Options, plans: list[Plan]) -> None:
    writer.manifest.mapping = None
    if plans:
        folder = writer.new_part("mapping")
        choices = {"keys": options.keys, "links": options.links, "tables": options.tables}
        (folder / _MAPPING).write_bytes(orjson.dumps({"choices": choices, "plans": plans}))
        writer.manifest.mapping = folder.name
