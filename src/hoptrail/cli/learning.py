"""The commands that train a model and score it."""

from pathlib import Path
from typing import Annotated

import orjson
from typer import Argument, Option

import hoptrail
from hoptrail.cli import render, summaries
from hoptrail.cli.options import KB, Encoder, Json, Model, Seed, Set, parse_settings
from hoptrail.folder import DEFAULT_MODEL


def train(
    kb: KB,
    files: Annotated[list[Path] | None, Argument(metavar="FILE", help="Questions with answers.")] = None,
    dev: Annotated[
        list[Path] | None, Option(metavar="FILE...", help="Questions to score afterwards.")
    ] = None,
    forget: Annotated[bool, Option("--forget", help="Drop the examples given before.")] = False,
    model: Model = DEFAULT_MODEL,
    encoder: Encoder = None,
    seed: Seed = None,
    settings: Set = None,
) -> None:
    """Learn from example questions, and from those given before."""
    from hoptrail.formats.questions import read_examples

    opened, held_out = hoptrail.open(kb), read_examples(dev or ())
    opened.train(
        files or (), model=model, encoder=encoder, seed=seed, settings=parse_settings(settings), forget=forget
    )
    summaries.built(kb, opened.info())
    if held_out:
        render.evaluation(opened.evaluate(held_out, model=model))


def evaluate(
    kb: KB,
    files: Annotated[list[Path], Argument(metavar="FILE", help="Questions with answers.")],
    model: Model = DEFAULT_MODEL,
    as_json: Json = False,
) -> None:
    """Score the model on questions with known answers."""
    evaluation = hoptrail.open(kb).evaluate(files, model=model)
    if as_json:
        print(orjson.dumps(evaluation).decode())
    else:
        render.evaluation(evaluation)
