"""The commands that put facts into a KB, and show what it holds."""

from pathlib import Path
from typing import Annotated

import orjson
from typer import Argument, Option

import hoptrail
from hoptrail.cli import summaries
from hoptrail.cli.options import KB, Encoder, Json, Seed, Set, parse_settings


def build(
    facts: Annotated[
        list[Path], Argument(metavar="FACTS", help="TSV, CSV, |-separated or JSON Lines files.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="KB", help="The folder to write.")],
    labels: Annotated[list[Path] | None, Option(metavar="FILE", help="Rows of id, name and aliases.")] = None,
    questions: Annotated[list[Path] | None, Option(metavar="FILE...", help="Questions with answers.")] = None,
    no_train: Annotated[bool, Option("--no-train", help="Only index the graph.")] = False,
    values: Annotated[list[str] | None, Option(metavar="RELATION", help="Its numbers are values.")] = None,
    ids: Annotated[
        list[str] | None, Option(metavar="RELATION", help="Its numbers are ids of entities.")
    ] = None,
    encoder: Encoder = None,
    seed: Seed = None,
    settings: Set = None,
) -> None:
    """Index files of facts, and learn to answer questions about them."""
    kb = hoptrail.build(
        facts,
        output,
        labels=labels or (),
        questions=questions or (),
        train=not no_train,
        values=values or (),
        ids=ids or (),
        encoder=encoder,
        seed=seed,
        settings=parse_settings(settings),
    )
    summaries.built(output, kb.info())


def info(kb: KB, as_json: Json = False) -> None:
    """Show what a KB holds."""
    details = hoptrail.open(kb).info()
    if as_json:
        print(orjson.dumps(details).decode())
    else:
        summaries.info(details)
