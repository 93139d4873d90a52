"""Writing the `paths` model and its examples into a KB."""

from collections.abc import Sequence

import orjson

from hoptrail.folder import DEFAULT_MODEL, Writer, part_folder
from hoptrail.formats.questions import Example, read_examples
from hoptrail.graph.graph import Graph
from hoptrail.linking.names import Names
from hoptrail.training.settings import Choice, Settings

_EXAMPLES = "examples.jsonl"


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
