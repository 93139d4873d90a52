"""The commands that put facts into a KB, and show what it holds."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, TypeVar

import orjson
from typer import Argument, Option

import hoptrail
from hoptrail.cli import summaries
from hoptrail.cli.options import KB, Encoder, Json, Seed, Set, parse_settings
from hoptrail.errors import HoptrailError
from hoptrail.folder import is_kb, read_manifest, writing

Labels = Annotated[list[Path] | None, Option(metavar="FILE", help="Rows of id, name and aliases.")]
Command = TypeVar("Command", bound=Callable[..., None])

_Once, _Repeated = str | None, list[str] | None
_READING = {
    "key": (_Repeated, "[TABLE.]COLUMN", "What identifies a table's rows."),
    "link": (_Repeated, "COLUMN=TABLE", "A column that refers to a table."),
    "mapping": (Path | None, "FILE", "A TOML file of choices for each table."),
    "columns": (_Once, "H,R,T", "The columns of head, relation and tail."),
    "dates": (_Once, "dmy|mdy", "How to read 01/02/2024."),
    "decimal": (_Once, "point|comma", "How to read 1,200 and 1.200."),
    "values": (_Repeated, "RELATION", "Its numbers are values."),
    "ids": (_Repeated, "RELATION", "Its numbers are ids of entities."),
    "language": (_Once, "CODE", "The language to take from ConceptNet (en)."),
}


def _with_reading_options(command: Command) -> Command:
    """Shows typer the options of `_READING` in place of the command's `**reading`."""
    *own, _ = signature(command).parameters.values()
    for name, (kind, metavar, about) in _READING.items():
        annotation = Annotated[kind, Option(metavar=metavar, help=about)]  # type: ignore[valid-type]
        own.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
    command.__signature__ = Signature(own)  # type: ignore[attr-defined]
    return command


@_with_reading_options
def build(
    facts: Annotated[
        list[Path], Argument(metavar="FACTS", help="Tables, workbooks, SQLite, RDF, GraphML or Neo4j files.")
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="KB", help="The folder to write.")
    ] = None,
    labels: Labels = None,
    sentences: Annotated[list[Path] | None, Option(metavar="FILE", help="Sentences for `choose`.")] = None,
    questions: Annotated[list[Path] | None, Option(metavar="FILE...", help="Questions with answers.")] = None,
    no_train: Annotated[bool, Option("--no-train", help="Only index the graph.")] = False,
    preview: Annotated[bool, Option("--preview", help="Show how the files are read; write nothing.")] = False,
    discard_updates: Annotated[
        bool, Option("--discard-updates", help="Build over a KB that has updates.")
    ] = False,
    encoder: Encoder = None,
    seed: Seed = None,
    settings: Set = None,
    **reading: Any,
) -> None:
    """Index your data, and learn to answer questions about it."""
    reading = _given(reading)
    if preview:
        return _preview(facts, labels, output, reading)
    if output is None:
        raise HoptrailError("Say where to write the KB, with -o FOLDER.")
    kb = hoptrail.build(
        facts,
        output,
        labels=labels or (),
        sentences=sentences or (),
        questions=questions or (),
        train=not no_train,
        discard_updates=discard_updates,
        encoder=encoder,
        seed=seed,
        settings=parse_settings(settings),
        **reading,
    )
    summaries.built(output, kb.info())


def _preview(
    facts: list[Path], labels: list[Path] | None, output: Path | None, reading: dict[str, Any]
) -> None:
    from hoptrail.formats.mapping import parse_options
    from hoptrail.indexing import read_contents, saved_mapping, with_saved_choices

    options = parse_options(**reading)
    if output and is_kb(output):
        options = with_saved_choices(options, saved_mapping(output, read_manifest(output))[0])
    summaries.preview(read_contents(facts, labels, options))


@_with_reading_options
def update(
    kb: KB,
    add: Annotated[list[Path] | None, Option(metavar="FACTS", help="Facts or rows to add.")] = None,
    remove: Annotated[list[Path] | None, Option(metavar="FACTS", help="Facts or rows to remove.")] = None,
    labels: Labels = None,
    compact: Annotated[bool, Option("--compact", help="Erase removed facts from the disk.")] = False,
    table: Annotated[
        str | None, Option(metavar="NAME", help="The KB's table that the rows belong to.")
    ] = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Add or remove facts, or change labels, with no training."""
    from hoptrail.updating import write_update

    if not (add or remove or labels or compact):
        raise HoptrailError("Give --add, --remove, --labels or --compact.")
    reading = _given(reading)
    read_manifest(kb)
    with writing(kb) as writer:  # not through `open`, which would load the model for nothing
        changes = write_update(writer, add, remove, labels, compact=compact, table=table, **reading)
    if as_json:
        print(orjson.dumps(changes).decode())
    else:
        summaries.updated(kb, changes)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def info(kb: KB, as_json: Json = False) -> None:
    """Show what a KB holds."""
    details = hoptrail.open(kb).info()
    if as_json:
        print(orjson.dumps(details).decode())
    else:
        summaries.info(details)
