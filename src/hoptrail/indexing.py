"""Writing a graph into a KB."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hoptrail.errors import HoptrailError
from hoptrail.folder import Writer
from hoptrail.formats.facts import read_facts
from hoptrail.formats.labels import read_labels
from hoptrail.graph.compile import compile_graph
from hoptrail.linking.index import write_index


def write_graph(
    writer: Writer, fact_files: Sequence[Path], label_files: Sequence[Path], declared: Mapping[str, bool]
) -> None:
    """`declared` says, for some relations, whether their numbers are ids."""
    if not fact_files:
        raise HoptrailError("No file of facts was given.")
    labels = read_labels(label_files)
    folder = writer.new_part("segment")
    nodes = compile_graph(read_facts(fact_files), labels, declared, folder)
    write_index(folder, nodes.select("id", "kind").iter_rows(), labels)
    writer.manifest.segments = [folder.name]
    # Names alone where they tell the files apart: a KB may be shared, and its owner's folders are private.
    names = [file.name for file in fact_files]
    writer.manifest.files = [
        file.name if names.count(file.name) == 1 else f"{file.parent.name}/{file.name}" for file in fact_files
    ]
