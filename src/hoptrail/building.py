"""`build`: from facts to a KB."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hoptrail.errors import HoptrailError
from hoptrail.folder import writing
from hoptrail.knowledge_base import File, KnowledgeBase

if TYPE_CHECKING:
    from hoptrail.formats.questions import QuestionSource


def build(
    facts: Any,
    path: File,
    *,
    labels: Any = (),
    sentences: File | Iterable[File] = (),
    questions: "QuestionSource | Iterable[QuestionSource]" = (),
    train: bool = True,
    key: str | Iterable[str] = (),
    link: str | Iterable[str] | Mapping[str, str] = (),
    mapping: File | Mapping[str, Any] | None = None,
    columns: str | Iterable[str] = (),
    dates: str | None = None,
    decimal: str | None = None,
    values: str | Iterable[str] = (),
    ids: str | Iterable[str] = (),
    language: str = "en",
    discard_updates: bool = False,
    encoder: str | None = None,
    seed: int | None = None,
    settings: Mapping[str, object] | None = None,
) -> KnowledgeBase:
    """Index facts in the folder `path`, and teach it to answer questions about them.

    `facts` is a file, a pandas or polars frame, a dict of frames by table name, a networkx graph, an
    iterable of triples, or a list of any of these. The keywords from `key` to `language` say how to read
    them, as the command's options do. Building over a KB replaces its facts and keeps what it was taught.
    """
    from hoptrail.formats.mapping import parse_options
    from hoptrail.formats.questions import read_examples
    from hoptrail.indexing import write_graph
    from hoptrail.teaching import write_model
    from hoptrail.training.settings import Choice

    options = parse_options(key, link, mapping, columns, dates, decimal, values, ids, language)
    examples = read_examples(questions)
    if examples and not train:
        raise HoptrailError("Questions are for training, so they cannot go with --no-train.")
    with writing(Path(path)) as writer:
        if writer.manifest.updated and not discard_updates:
            raise HoptrailError(
                f"{path} has updates, which building again would discard; if these facts are complete,"
                " give --discard-updates."
            )
        write_graph(writer, facts, labels, options)
        if sentence_files := [sentences] if isinstance(sentences, str | PathLike) else list(sentences):
            from hoptrail.choosing.sentences import write_sentences

            write_sentences(writer, [Path(file) for file in sentence_files])
        if train:
            write_model(writer, examples, Choice(encoder, seed, dict(settings or {})), forget=False)
    kb = KnowledgeBase(path)
    if train:  # compile the kernels now, while the user is waiting anyway
        kb.warm_up()
    return kb
