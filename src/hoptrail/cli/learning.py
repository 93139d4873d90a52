"""The commands that train a model and score it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
from typer import Argument, Option

import hoptrail
from hoptrail.cli import render, summaries
from hoptrail.cli.choosing import choice_scores
from hoptrail.cli.options import KB, AnyModel, Encoder, Infer, Json, Seed, Set, parse_settings
from hoptrail.errors import HoptrailError

if TYPE_CHECKING:
    from hoptrail.choosing.results import ChoiceScores
    from hoptrail.evaluation.metrics import Evaluation


def train(
    kb: KB,
    files: Annotated[list[Path] | None, Argument(metavar="FILE", help="Questions with answers.")] = None,
    dev: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE...", help="Questions to tune or stop on, where the model does, and then to score."
        ),
    ] = None,
    forget: Annotated[bool, Option("--forget", help="Drop the examples given before.")] = False,
    model: AnyModel = None,
    encoder: Encoder = None,
    seed: Seed = None,
    settings: Set = None,
) -> None:
    """Learn from example questions, and from those given before."""
    opened = hoptrail.open(kb)
    if missing := [file for file in dev or () if not file.is_file()]:
        raise HoptrailError(f"{missing[0]}: there is no such file.")
    options = {"model": model, "encoder": encoder, "seed": seed, "settings": parse_settings(settings)}
    is_one_of_several = "RANK" in os.environ and int(os.environ.get("WORLD_SIZE", 1)) > 1
    model = opened.train(files or (), dev=dev or (), forget=forget, distributed=is_one_of_several, **options)  # type: ignore[arg-type]
    if is_one_of_several and os.environ["RANK"] != "0":
        return
    summaries.trained(kb, opened.info(), model)
    if dev and model != "embeddings":
        _show(opened.evaluate(dev, model=model))


def evaluate(
    kb: KB,
    files: Annotated[list[Path], Argument(metavar="FILE", help="Questions with answers.")],
    model: AnyModel = None,
    infer: Infer = False,
    as_json: Json = False,
) -> None:
    """Score the model on questions with known answers."""
    evaluation = hoptrail.open(kb).evaluate(files, model=model, infer=infer)
    if as_json:
        print(orjson.dumps(evaluation).decode())
    else:
        _show(evaluation)


def _show(scores: "Evaluation | ChoiceScores") -> None:
    from hoptrail.evaluation.metrics import Evaluation

    if isinstance(scores, Evaluation):
        render.evaluation(scores)
    else:
        choice_scores(scores)
