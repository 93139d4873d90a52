"""Writing a graph and a model into a KB."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import orjson

from hoptrail.errors import HoptrailError
from hoptrail.folder import DEFAULT_MODEL, Writer, part_folder
from hoptrail.formats.facts import read_facts
from hoptrail.formats.labels import read_labels
from hoptrail.formats.questions import Example, read_examples
from hoptrail.graph.compile import compile_graph
from hoptrail.graph.graph import Graph
from hoptrail.linking.index import write_index
from hoptrail.linking.names import Names
from hoptrail.training.settings import Choice, Settings

_EXAMPLES = "examples.jsonl"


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


def write_model(writer: Writer, examples: Sequence[Example], choice: Choice, forget: bool) -> None:
    """Train on `examples` and the saved ones, and save them all. A question's new answers replace its old."""
    root, manifest = writer.root, writer.manifest
    previous = part_folder(root, manifest.models[DEFAULT_MODEL]) if DEFAULT_MODEL in manifest.models else None
    if previous:
        choice = choice.over(Choice(**orjson.loads((previous / "model.json").read_bytes())["choice"]))
    Settings.parse(choice.settings)  # so that a mistake shows before the slow import
    from hoptrail.training.paths import teach

    saved = []
    if manifest.examples and not forget:
        saved = read_examples(part_folder(root, manifest.examples) / _EXAMPLES)
    new = {example.question for example in examples}
    examples = [*(example for example in saved if example.question not in new), *examples]
    folder = writer.new_part("model")
    teach(Names(Graph(manifest.segment_folders(root))), examples, bool(new), choice, folder, previous)
    manifest.models[DEFAULT_MODEL], manifest.examples = folder.name, None
    if examples:
        folder = writer.new_part("examples")
        records = ({"question": example.question, "answers": example.answers} for example in examples)
        (folder / _EXAMPLES).write_bytes(b"\n".join(map(orjson.dumps, records)))
        manifest.examples = folder.name
