"""Writing the `paths` model and its examples into a KB."""

from collections.abc import Sequence

import orjson

from hoptrail.cards import over_earlier
from hoptrail.errors import HoptrailError
from hoptrail.folder import DEFAULT_MODEL, Writer, part_folder
from hoptrail.formats.questions import Example, read_examples
from hoptrail.graph.graph import Graph
from hoptrail.linking.names import Names
from hoptrail.results import Result
from hoptrail.settings import parse
from hoptrail.training.settings import Choice, Settings

_EXAMPLES = "examples.jsonl"
_MOST_ANSWERS = 50_000


def write_model(writer: Writer, examples: Sequence[Example], choice: Choice, forget: bool) -> None:
    """Train on `examples` and the saved ones, and save them all. A question's new answers replace its old."""
    root, manifest = writer.root, writer.manifest
    previous = part_folder(root, manifest.models[DEFAULT_MODEL]) if DEFAULT_MODEL in manifest.models else None
    choice = over_earlier(writer, DEFAULT_MODEL, choice)
    parse(Settings, choice.settings)  # so that a mistake shows before the slow import
    from hoptrail.training.paths import teach

    is_new = bool(examples)
    examples = _merged([] if forget else saved_examples(writer), examples)
    folder = writer.new_part("model")
    teach(Names(Graph(manifest.segment_folders(root))), examples, is_new, choice, folder, previous)
    manifest.models[DEFAULT_MODEL] = folder.name
    _save(writer, examples)


def write_correction(writer: Writer, result: Result) -> None:
    """Save a question with the answers of the reading that its asker picked."""
    if result.status != "answered" or result.total > _MOST_ANSWERS:
        problem = "has too many answers" if result.total else "has no answers here"
        raise HoptrailError(
            f"That reading {problem}, so it cannot serve as an example; ask about another entity."
        )
    answers = tuple(answer.id for answer in result.answers)
    _save(writer, _merged(saved_examples(writer), [Example(result.question, answers, value=result.value)]))


def saved_examples(writer: Writer) -> list[Example]:
    part = writer.manifest.examples
    return read_examples(part_folder(writer.root, part) / _EXAMPLES) if part else []


def _merged(saved: Sequence[Example], new: Sequence[Example]) -> list[Example]:
    replaced = {example.question for example in new}
    return [*(example for example in saved if example.question not in replaced), *new]


def _save(writer: Writer, examples: Sequence[Example]) -> None:
    writer.manifest.examples = None
    if examples:
        folder = writer.new_part("examples")
        records = (
            {"question": each.question, "answers": each.answers, "value": each.value} for each in examples
        )
        (folder / _EXAMPLES).write_bytes(b"\n".join(map(orjson.dumps, records)))
        writer.manifest.examples = folder.name
