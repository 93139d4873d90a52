"""`build`: from files of facts to a KB."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from hoptrail.errors import HoptrailError
from hoptrail.folder import writing
from hoptrail.knowledge_base import File, KnowledgeBase

if TYPE_CHECKING:
    from hoptrail.formats.questions import QuestionSource


def build(
    facts: File | Iterable[File],
    path: File,
    *,
    labels: File | Iterable[File] = (),
    questions: "QuestionSource | Iterable[QuestionSource]" = (),
    train: bool = True,
    values: Iterable[str] = (),
    ids: Iterable[str] = (),
    encoder: str | None = None,
    seed: int | None = None,
    settings: Mapping[str, object] | None = None,
) -> KnowledgeBase:
    """Index files of facts in the folder `path`, and teach it to answer questions about them.

    `values` and `ids` name relations whose numeric tails are values, or ids of entities, where the
    guess is wrong. Building over a KB replaces its facts and keeps what it was taught.
    """
    from hoptrail.formats.questions import read_examples
    from hoptrail.indexing import write_graph
    from hoptrail.teaching import write_model
    from hoptrail.training.settings import Choice

    examples = read_examples(questions)
    if examples and not train:
        raise HoptrailError("Questions are for training, so they cannot go with --no-train.")
    with writing(Path(path)) as writer:
        write_graph(
            writer, _paths(facts), _paths(labels), dict.fromkeys(values, False) | dict.fromkeys(ids, True)
        )
        if train:
            write_model(writer, examples, Choice(encoder, seed, dict(settings or {})), forget=False)
    kb = KnowledgeBase(path)
    if train:  # compile the kernels now, while the user is waiting anyway
        kb.warm_up()
    return kb


def _paths(files: File | Iterable[File]) -> list[Path]:
    return [Path(files)] if isinstance(files, str | PathLike) else [Path(file) for file in files]
