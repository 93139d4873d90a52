"""Teaching the `paths` model: first from the graph alone, then from any examples."""

import hashlib
import logging
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

import orjson

from hoptrail.errors import HoptrailError
from hoptrail.folder import card_in
from hoptrail.formats.questions import Example
from hoptrail.linking.names import Names
from hoptrail.linking.phrasing import Phrasing
from hoptrail.retrieval.reading import NO_STEP
from hoptrail.runtime.encoder import Encoder
from hoptrail.runtime.heads import Verdict
from hoptrail.runtime.new_relations import STAND_IN
from hoptrail.runtime.reader import Exported, Reader
from hoptrail.runtime.relation_names import name_key
from hoptrail.settings import parse
from hoptrail.synthesis.generator import Generator
from hoptrail.synthesis.lesson import Lesson
from hoptrail.synthesis.lexicon import Lexicon
from hoptrail.training.encoders import FULL_DEPTH, prepare_encoder
from hoptrail.training.languages import chinese_share, default_encoder
from hoptrail.training.lessons import study
from hoptrail.training.paths_trainer import Trainer
from hoptrail.training.settings import Choice, Settings

log = logging.getLogger(__name__)

_PRACTICE_WEIGHTS = "practice.safetensors"
_TIMES_TO_BE_FAMILIAR = 4
_PRACTICE_FOR_A_RELATION = 6000
# The first practice questions stand for all: beside the examples, and to tell whether anything has changed.
_REHEARSED = 16_000


def teach(
    names: Names,
    examples: Sequence[Example],
    are_new: bool,
    choice: Choice,
    folder: Path,
    previous: Path | None,
) -> None:
    """Write a model into `folder`. What `previous` learned from the same schema and settings is reused.

    Examples that teach nothing are an error if some `are_new`; saved ones may just have outlived their facts.
    """
    graph, settings, seed = names.graph, parse(Settings, choice.settings), (choice.seed or 0) % 2**32
    share = chinese_share(graph, examples)
    source = prepare_encoder(choice.encoder or default_encoder(share), settings.encoder_layers)
    encoder, lexicon = Encoder(source), Lexicon(Encoder(source, FULL_DEPTH))
    if share and not encoder.reads_chinese:
        log.warning("%s cannot read Chinese, so only English questions will be answered.", encoder.name)
        share = 0
    generator = Generator(names, lexicon, share, seed)
    count = min(settings.practice, _PRACTICE_FOR_A_RELATION * (len(graph.schema.relations) + 1))
    practice = generator.lessons(min(count, _REHEARSED))
    phrasing = _phrasing(practice, [], lexicon)
    relations = [*graph.schema.relations, STAND_IN]
    trainer = Trainer(relations, encoder, settings, seed)
    keys = {each.id: name_key(each) for each in relations}
    recipe = (version("hoptrail"), source.name, seed, replace(settings, example_steps=0), keys, practice)
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()
    if previous and card_in(previous).get("practice") == digest:
        trainer.load(previous / _PRACTICE_WEIGHTS)
    else:
        trainer.practise(practice + generator.lessons(count - len(practice)))
    trainer.save(folder / _PRACTICE_WEIGHTS)

    def by_id(steps: Sequence[int]) -> list[tuple[str, int]]:
        return [(relations[step >> 1].id, step & 1) for step in steps]

    card = {
        "encoder": encoder.name,
        "seed": seed,
        "settings": asdict(settings),
        "choice": choice,
        "practice": digest,
        "examples": len(examples),
        "person_steps": by_id(generator.person_steps),
        "types": [by_id(each.steps) for each in generator.types],
    }
    for file in Encoder.FILES:
        shutil.copyfile(source / file, folder / file)
    _write_json(folder, model=card, phrasing=phrasing, names=keys)
    trainer.export(folder)
    if examples and (lessons := _study(examples, are_new, names, Reader(Exported(folder), graph.schema))):
        trainer.learn(lessons, practice)
        trainer.export(folder)
        _write_json(folder, phrasing=_phrasing(practice, lessons, lexicon))


def _write_json(folder: Path, **files: object) -> None:
    for name, content in files.items():
        (folder / f"{name}.json").write_bytes(orjson.dumps(content))


def _study(examples: Sequence[Example], are_new: bool, names: Names, reader: Reader) -> list[Lesson]:
    studied = study(examples, names, reader)
    if studied.unexplained:
        first = studied.unexplained[0].question[:200]
        problem = f"No reading of the question gives the answers, as in {first!r}"
        if are_new and not studied.lessons:
            raise HoptrailError(f"{problem}, so there is nothing to learn from.")
        log.warning("%s; %d of %d examples are unused.", problem, len(studied.unexplained), len(examples))
    return studied.lessons


def _phrasing(practice: list[Lesson], lessons: list[Lesson], lexicon: Lexicon) -> Phrasing:
    real = lessons * min(20, 1 + len(practice) // (len(lessons) + 1))
    wordings = (lesson.wording for lesson in (*practice, *real) if lesson.verdict != Verdict.MISLINKED)
    readable = [lesson for lesson in (*practice, *lessons) if not lesson.verdict]
    counts = Counter(word for lesson in readable for word in lesson.wording)
    familiar = {word for word, count in counts.items() if count >= _TIMES_TO_BE_FAMILIAR}
    # Elsewhere, practice uses any noun now and then; these use only the right ones.
    exact = [*lessons, *(each for each in readable if each.operators.among != NO_STEP)]
    familiar.update(word for lesson in exact if not lesson.verdict for word in lesson.wording)
    taught = {word for lesson in lessons if not lesson.verdict for word in lesson.wording}
    return replace(Phrasing.fit(wordings, lexicon.general), familiar=sorted(familiar), taught=sorted(taught))
