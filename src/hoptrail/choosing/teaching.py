"""Writing a trained `fused` model, and its examples, into a KB."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

import orjson

from hoptrail.cards import over_earlier, read_card
from hoptrail.choosing.examples import read_checked
from hoptrail.choosing.meaning import write_meaning
from hoptrail.choosing.teacher import Settings, Teacher
from hoptrail.choosing.terms import is_chinese
from hoptrail.choosing.text_model import NO_TEXT_MODEL, text_model_name, text_scores
from hoptrail.choosing.weights import MODEL
from hoptrail.errors import HoptrailError
from hoptrail.folder import CARD, DEFAULT_MODEL, Writer, part_folder
from hoptrail.formats.choices import ChoiceExample
from hoptrail.runtime.encoder import Encoder
from hoptrail.settings import parse
from hoptrail.training import settings as paths_settings
from hoptrail.training.languages import default_encoder
from hoptrail.training.settings import Choice
from hoptrail.words import split_words

_EXAMPLES = "examples.jsonl"
_SOME_CHINESE = 0.1


def write_model(
    writer: Writer, sources: Iterable[object], dev: Iterable[object], choice: Choice, forget: bool = False
) -> None:
    """Train on the examples in `sources` and, unless `forget`, on those given before."""
    root, manifest = writer.root, writer.manifest
    examples, checks = read_checked(sources, need_answers=True), read_checked(dev, need_answers=True)
    if part := manifest.models.get(MODEL):
        previous = part_folder(root, part)
        examples = ([] if forget else read_checked([previous / _EXAMPLES], need_answers=True)) + examples
    choice = over_earlier(writer, MODEL, choice)
    settings, text_model = parse(Settings, choice.settings), text_model_name(choice.encoder)
    examples = list({(each.question, each.choices): each for each in examples}.values())
    if not examples:
        raise HoptrailError("There are no questions with choices to learn from.")
    text_scores(text_model, examples[0].question, examples[0].choices)  # a bad model shows before the work
    folder, encoder = writer.new_part("model"), None
    is_kb_alone = text_model.lower() == NO_TEXT_MODEL
    if settings.meaning and not is_kb_alone and settings.check_count(len(examples), len(checks)):
        encoder = _copy_encoder(_encoder_name(writer, examples), folder)
    weights, meaning = Teacher(writer, text_model, settings, encoder).teach(
        examples, checks, choice.seed or 0
    )
    if meaning:
        write_meaning(folder, meaning, manifest.sentences)
    card = {"examples": len(examples), "seed": choice.seed or 0, "settings": settings}
    card |= {"encoder": Path(text_model).name if Path(text_model).is_dir() else text_model}
    (folder / CARD).write_bytes(orjson.dumps(card | {"choice": asdict(choice)}))
    (folder / "weights.json").write_bytes(orjson.dumps(weights))
    records = (
        {"question": each.question, "choices": each.choices, "index": each.answer} for each in examples
    )
    (folder / _EXAMPLES).write_bytes(b"\n".join(map(orjson.dumps, records)))
    manifest.models[MODEL] = folder.name


def _encoder_name(writer: Writer, examples: Sequence[ChoiceExample]) -> str:
    """The one that the user chose for `paths`, or else the default for the examples' language."""
    card = read_card(writer.root, writer.manifest, DEFAULT_MODEL)
    if card and card["choice"]["encoder"]:
        return str(card["choice"]["encoder"])
    share = fmean(is_chinese(split_words(each.question)) for each in examples)
    return default_encoder(share if share > _SOME_CHINESE else 0)


def _copy_encoder(name: str, folder: Path) -> Encoder:
    """With all its layers, so that the KB needs nothing else."""
    from hoptrail.training.encoders import FULL_DEPTH, prepare_encoder

    try:
        source = prepare_encoder(name, paths_settings.Settings().encoder_layers)  # as `build` has cached it
    except HoptrailError as error:
        raise HoptrailError(f"{error} To train without an encoder, set meaning=off.") from None
    for file, target in zip((FULL_DEPTH, *Encoder.FILES[1:]), Encoder.FILES, strict=True):
        shutil.copyfile(source / file, folder / target)
    return Encoder(folder)
