"""Writing a trained `fused` model, and its examples, into a KB."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import orjson

from hoptrail.choosing.case import Case
from hoptrail.choosing.examples import read_checked
from hoptrail.choosing.fitting import Lesson, blended, fit_blend, fit_weights
from hoptrail.choosing.scoring import Scorer
from hoptrail.choosing.sentences import open_sentences
from hoptrail.choosing.text_model import text_model_name, text_scores
from hoptrail.choosing.weights import MODEL, Weights
from hoptrail.errors import HoptrailError
from hoptrail.folder import Writer, part_folder
from hoptrail.formats.choices import ChoiceExample
from hoptrail.graph.graph import Graph
from hoptrail.linking.names import Names
from hoptrail.progress import track
from hoptrail.training.settings import Choice

_SETTINGS = {"prior": 3.0, "held_out": 400.0}
"""How firmly weights keep to those installed; the most examples that stand in for a missing `dev`."""
_EXAMPLES = "examples.jsonl"
_HELD_OUT_SHARE = 0.25
_FEWEST_TO_BLEND = 10


def write_model(
    writer: Writer, sources: Iterable[object], dev: Iterable[object], choice: Choice, forget: bool = False
) -> None:
    """Train on the examples in `sources` and, unless `forget`, on those given before."""
    root, manifest = writer.root, writer.manifest
    examples, checks = read_checked(sources, need_answers=True), read_checked(dev, need_answers=True)
    if part := manifest.models.get(MODEL):
        previous = part_folder(root, part)
        choice = choice.over(Choice(**orjson.loads((previous / "model.json").read_bytes())["choice"]))
        examples = ([] if forget else read_checked([previous / _EXAMPLES], need_answers=True)) + examples
    if choice.encoder and Path(choice.encoder).is_dir():  # it is looked for again, from any other folder
        choice = replace(choice, encoder=str(Path(choice.encoder).resolve()))
    settings, text_model = _parse(choice.settings), text_model_name(choice.encoder)
    examples = list({(each.question, each.choices): each for each in examples}.values())
    if not examples:
        raise HoptrailError("There are no questions with choices to learn from.")
    text_scores(text_model, examples[0].question, examples[0].choices)  # a bad model shows before the work
    weights = _teach(writer, text_model, examples, checks, settings, choice.seed or 0)
    folder = writer.new_part("model")
    card = {"examples": len(examples), "seed": choice.seed or 0, "settings": settings}
    card |= {"encoder": Path(text_model).name if Path(text_model).is_dir() else text_model}
    (folder / "model.json").write_bytes(orjson.dumps(card | {"choice": asdict(choice)}))
    (folder / "weights.json").write_bytes(orjson.dumps(weights))
    records = (
        {"question": each.question, "choices": each.choices, "index": each.answer} for each in examples
    )
    (folder / _EXAMPLES).write_bytes(b"\n".join(map(orjson.dumps, records)))
    manifest.models[MODEL] = folder.name


def _parse(given: Mapping[str, object]) -> dict[str, float]:
    settings = dict(_SETTINGS)
    for name, value in given.items():
        if name not in settings:
            raise HoptrailError(f"There is no setting {name!r}; the settings are {', '.join(settings)}.")
        try:
            settings[name] = float(str(value))
        except ValueError:
            settings[name] = 0
        if not 0 < settings[name] <= 10**6:
            raise HoptrailError(f"{name} must be a number above 0 and up to 1,000,000, not {value!r}.")
    return settings


def _teach(
    writer: Writer,
    text_model: str,
    examples: Sequence[ChoiceExample],
    dev: Sequence[ChoiceExample],
    settings: Mapping[str, float],
    seed: int,
) -> Weights:
    names = Names(Graph(writer.manifest.segment_folders(writer.root)))
    sentences, schema = open_sentences(writer.root, writer.manifest), names.graph.schema

    def scorer(weights: Weights) -> Scorer:
        return Scorer(names.graph, writer.manifest.files, sentences, weights, text_model)

    lessons, checks = (_lessons(names, scorer(Weights()), each) for each in (examples, dev))
    weights = on_trial = fit_weights(lessons, schema, settings["prior"])
    if not dev:
        random.Random(seed).shuffle(lessons)
        count = int(min(settings["held_out"], _HELD_OUT_SHARE * len(lessons)))
        checks, on_trial = lessons[:count], fit_weights(lessons[count:], schema, settings["prior"])
    if len(checks) < _FEWEST_TO_BLEND:
        return replace(weights, wording={})
    trial = scorer(on_trial)
    parts = [trial.score(each.case, each.hints)[0] for each in track(checks, "Blending", len(checks))]
    # A text model may have met the training questions in its own training, and so seem better than it is.
    return blended(weights, fit_blend(checks, np.concatenate(parts), may_trust_text_more=bool(dev)))


def _lessons(names: Names, scorer: Scorer, examples: Sequence[ChoiceExample]) -> list[Lesson]:
    lessons = []
    for example in track(examples, "Linking", len(examples)):
        case = Case(names, example.question, example.choices)
        lessons.append(Lesson(case, scorer.gather(case), case.place(example.choices[example.answer or 0])))
    return lessons
