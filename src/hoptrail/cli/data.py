"""The commands that put facts into a KB, and show what it holds."""

from pathlib import Path
from typing import Annotated, Any

import orjson
from typer import Argument, Option

import hoptrail
from hoptrail.cli import summaries
from hoptrail.cli.options import KB, Encoder, Json, Seed, Set, parse_settings
from hoptrail.errors import HoptrailError
from hoptrail.folder import is_kb, read_manifest, writing

Labels = Annotated[list[Path] | None, Option(metavar="FILE", help="Rows of id, name and aliases.")]
Key = Annotated[list[str] | None, Option(metavar="[TABLE.]COLUMN", help="What identifies a table's rows.")]
Link = Annotated[list[str] | None, Option(metavar="COLUMN=TABLE", help="A column that refers to a table.")]
MappingFile = Annotated[Path | None, Option(metavar="FILE", help="A TOML file of choices for each table.")]
Columns = Annotated[str | None, Option(metavar="H,R,T", help="The columns of head, relation and tail.")]
Dates = Annotated[str | None, Option(metavar="dmy|mdy", help="How to read 01/02/2024.")]
Decimal = Annotated[str | None, Option(metavar="point|comma", help="How to read 1,200 and 1.200.")]
Values = Annotated[list[str] | None, Option(metavar="RELATION", help="Its numbers are values.")]
Ids = Annotated[list[str] | None, Option(metavar="RELATION", help="Its numbers are ids of entities.")]
Language = Annotated[str | None, Option(metavar="CODE", help="The language to take from ConceptNet (en).")]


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
    key: Key = None,
    link: Link = None,
    mapping: MappingFile = None,
    columns: Columns = None,
    dates: Dates = None,
    decimal: Decimal = None,
    values: Values = None,
    ids: Ids = None,
    language: Language = None,
    discard_updates: Annotated[
        bool, Option("--discard-updates", help="Build over a KB that has updates.")
    ] = False,
    encoder: Encoder = None,
    seed: Seed = None,
    settings: Set = None,
) -> None:
    """Index your data, and learn to answer questions about it."""
    reading = _given(
        key=key,
        link=link,
        mapping=mapping,
        columns=columns,
        dates=dates,
        decimal=decimal,
        values=values,
        ids=ids,
        language=language,
    )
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


def update(
    kb: KB,
    add: Annotated[list[Path] | None, Option(metavar="FACTS", help="Facts or rows to add.")] = None,
    remove: Annotated[list[Path] | None, Option(metavar="FACTS", help="Facts or rows to remove.")] = None,
    labels: Labels = None,
    compact: Annotated[bool, Option("--compact", help="Erase removed facts from the disk.")] = False,
    table: Annotated[
        str | None, Option(metavar="NAME", help="The KB's table that the rows belong to.")
    ] = None,
    key: Key = None,
    link: Link = None,
    mapping: MappingFile = None,
    columns: Columns = None,
    dates: Dates = None,
    decimal: Decimal = None,
    values: Values = None,
    ids: Ids = None,
    language: Language = None,
    as_json: Json = False,
) -> None:
    """Add or remove facts, or change labels, with no training."""
    from hoptrail.updating import write_update

    if not (add or remove or labels or compact):
        raise HoptrailError("Give --add, --remove, --labels or --compact.")
    reading = _given(
        key=key,
        link=link,
        mapping=mapping,
        columns=columns,
        dates=dates,
        decimal=decimal,
        values=values,
        ids=ids,
        language=language,
    )
    read_manifest(kb)
    with writing(kb) as writer:  # not through `open`, which would load the model for nothing
        changes = write_update(writer, add, remove, labels, compact=compact, table=table, **reading)
    if as_json:
        print(orjson.dumps(changes).decode())
    else:
        summaries.updated(kb, changes)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def info(kb: KB, as_json: Json = False) -> None:
    """Show what a KB holds."""
    details = hoptrail.open(kb).info()
    if as_json:
        print(orjson.dumps(details).decode())
    else:
        summaries.info(details)
