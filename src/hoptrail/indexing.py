"""Writing a graph into a KB."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import orjson

from hoptrail.errors import HoptrailError
from hoptrail.folder import Manifest, Writer, damaged, part_folder
from hoptrail.formats.facts import Facts, typed_facts
from hoptrail.formats.labels import read_labels
from hoptrail.formats.mapping import Options, Plan
from hoptrail.formats.sources import read_sources
from hoptrail.formats.statements import Labels, Statements
from hoptrail.graph.compile import write_base
from hoptrail.linking.filing import write_index
from hoptrail.linking.spellings import name_rows, with_labels

log = logging.getLogger(__name__)

_MAPPING = "mapping.json"


@dataclass(slots=True)
class Contents:
    """What a user's files hold."""

    statements: Statements
    plans: list[Plan]
    labels: Labels
    facts: Facts


def read_contents(sources: object, label_sources: object, options: Options) -> Contents:
    given = read_labels(label_sources)
    statements, plans = read_sources(sources, options)
    labels = statements.labels | {
        key: list(dict.fromkeys([*names, *statements.labels.get(key, ())])) for key, names in given.items()
    }
    all_labels = {key: [name] for key, name in statements.fallback_names.items()} | labels
    facts = typed_facts(statements, labels, options, all_labels)
    if facts.rows.is_empty():
        place = ", ".join(map(str, statements.origins))
        raise HoptrailError(f"{place}: there are no facts here." if place else "No facts were given.")
    return Contents(statements, plans, all_labels, facts)


def write_graph(writer: Writer, sources: object, label_sources: object, options: Options) -> None:
    options = with_saved_choices(options, saved_mapping(writer.root, writer.manifest)[0])
    contents = read_contents(sources, label_sources, options)
    if options.are_saved and contents.plans:
        log.info("The tables were read with the keys, links and mapping that this KB was last built with.")
    facts, folder = contents.facts, writer.new_part("segment")
    nodes = with_labels(facts.nodes.with_row_index("node"), contents.labels)
    with ThreadPoolExecutor(1) as pool:
        graph = pool.submit(write_base, folder, nodes, facts.rows, list(facts.relations.values()))
        write_index(folder, name_rows(nodes))
        graph.result()
    writer.manifest.segments, writer.manifest.updated = [folder.name], False
    writer.manifest.files = contents.statements.file_names()
    save_mapping(writer, options, contents.plans)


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
