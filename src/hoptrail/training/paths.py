"""Teaching the `paths` model: first from the graph alone, then from any examples."""

import hashlib
import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import orjson
import safetensors.torch
import torch

from hoptrail.arrays import Array, save_arrays
from hoptrail.errors import HoptrailError
from hoptrail.formats.questions import Example
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import MAX_STEPS
from hoptrail.linking.linker import Linker
from hoptrail.linking.names import Names
from hoptrail.linking.phrasing import Phrasing
from hoptrail.models.paths import PathsModel
from hoptrail.runtime.encoder import Encoder
from hoptrail.runtime.relation_names import NameOverlap, name_key, name_vectors
from hoptrail.runtime.verdict import Verdict
from hoptrail.synthesis.generator import Generator
from hoptrail.synthesis.lesson import Lesson
from hoptrail.synthesis.lexicon import Lexicon
from hoptrail.training.batches import Batch, LessonSet
from hoptrail.training.encoders import FULL_DEPTH, prepare_encoder
from hoptrail.training.export import export
from hoptrail.training.languages import chinese_share, default_encoder
from hoptrail.training.lessons import study
from hoptrail.training.loop import fit
from hoptrail.training.settings import Choice, Settings

log = logging.getLogger(__name__)

_PRACTICE_WEIGHTS = "practice.safetensors"
_SMOOTHING = 0.01
_PRACTICE_FOR_A_RELATION = 3000
_REHEARSED = 12_000
_REHEARSED_SHARE = 0.4
_EPOCHS_OF_MANY_WORDINGS = 6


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
    graph, settings, seed = names.graph, Settings.parse(choice.settings), (choice.seed or 0) % 2**32
    share = chinese_share(graph, examples)
    source = prepare_encoder(choice.encoder or default_encoder(share), settings.encoder_layers)
    encoder, lexicon = Encoder(source), Lexicon(Encoder(source, FULL_DEPTH))
    if share and not encoder.reads_chinese:
        log.warning("%s cannot read Chinese, so only English questions will be answered.", encoder.name)
        share = 0
    generator = Generator(names, lexicon, share, seed)
    count = min(settings.practice, _PRACTICE_FOR_A_RELATION * (len(graph.schema.relations) + 1))
    practice = generator.lessons(count)
    phrasing = _phrasing(practice, [], lexicon)
    lessons = _study(examples, are_new, names, Linker(names, phrasing, generator.person_steps))
    trainer = _Trainer(graph, encoder, settings, seed)

    relations = graph.schema.relations
    recipe = (
        version("hoptrail"),
        source.name,
        seed,
        replace(settings, example_steps=0),
        list(map(name_key, relations)),
        practice,
    )
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()
    if previous and orjson.loads((previous / "model.json").read_bytes()).get("practice") == digest:
        safetensors.torch.load_model(trainer.model, previous / _PRACTICE_WEIGHTS)
    else:
        trainer.practise(practice)
    safetensors.torch.save_model(trainer.model, str(folder / _PRACTICE_WEIGHTS))
    if lessons:
        trainer.learn(lessons, practice)
        phrasing = _phrasing(practice, lessons, lexicon)

    trainer.export(folder)
    for file in Encoder.FILES:
        shutil.copyfile(source / file, folder / file)
    card = {
        "encoder": encoder.name,
        "seed": seed,
        "settings": asdict(settings),
        "choice": choice,
        "practice": digest,
        "examples": len(examples),
        "person_steps": [(relations[step >> 1].id, step & 1) for step in generator.person_steps],
    }
    files = {"model": card, "phrasing": phrasing, "names": list(map(name_key, relations))}
    for name, content in files.items():
        (folder / f"{name}.json").write_bytes(orjson.dumps(content))


def _study(examples: Sequence[Example], are_new: bool, names: Names, linker: Linker) -> list[Lesson]:
    studied = study(examples, names, linker)
    if studied.unexplained:
        first = studied.unexplained[0].question[:200]
        problem = f"No path in the graph leads from a name in the question to the answers, as in {first!r}"
        if are_new and not studied.lessons:
            raise HoptrailError(f"{problem}, so there is nothing to learn from.")
        log.warning("%s; %d of %d examples are unused.", problem, len(studied.unexplained), len(examples))
    return studied.lessons


def _phrasing(practice: list[Lesson], lessons: list[Lesson], lexicon: Lexicon) -> Phrasing:
    real = lessons * min(20, 1 + len(practice) // (len(lessons) + 1))
    wordings = (lesson.wording for lesson in (*practice, *real) if lesson.verdict != Verdict.MISLINKED)
    return Phrasing.fit(wordings, lexicon.general)


class _Trainer:
    def __init__(self, graph: Graph, encoder: Encoder, settings: Settings, seed: int) -> None:
        self._encoder, self._settings, self._seed = encoder, settings, seed
        self._overlap = NameOverlap(graph.schema.relations)
        self._vectors = torch.from_numpy(name_vectors(encoder, graph.schema.relations, {}))
        with torch.random.fork_rng(devices=[]):  # the caller's random numbers are not ours to reset
            torch.manual_seed(seed)
            self.model = PathsModel(self._vectors.shape[1], settings.width)

    def practise(self, practice: list[Lesson]) -> None:
        data = LessonSet(practice, self._encoder, self._overlap)
        self.model.step_keys.centre.copy_(data.states[:50_000].float().mean(dim=0))
        steps = int(self._settings.practice_epochs * len(practice) / self._settings.batch_size) + 1
        self._fit(data, np.ones(len(practice)), steps, "Learning from the graph")

    def learn(self, lessons: list[Lesson], practice: list[Lesson]) -> None:
        """Some practice is rehearsed, so that what the examples leave out is not forgotten."""
        wordings = {lesson.wording for lesson in lessons}
        rehearsed = [lesson for lesson in practice[:_REHEARSED] if lesson.wording not in wordings]
        weight = min(len(rehearsed) * (1 - _REHEARSED_SHARE) / _REHEARSED_SHARE / len(lessons), 60)
        weights = np.repeat([max(weight, 1), 1], [len(lessons), len(rehearsed)])
        needed = _EPOCHS_OF_MANY_WORDINGS * len(wordings) / (1 - _REHEARSED_SHARE) / self._settings.batch_size
        data = LessonSet(lessons + rehearsed, self._encoder, self._overlap)
        self._fit(data, weights, max(self._settings.example_steps, int(needed)), "Learning from the examples")

    def _fit(self, data: LessonSet, weights: Array, steps: int, description: str) -> None:
        batches = data.batches(weights, self._settings.batch_size, np.random.default_rng(self._seed))
        fit(self.model, self._loss, batches, steps, self._settings.learning_rate, description)

    def _loss(self, batch: Batch) -> torch.Tensor:
        """The verdict's cross-entropy, and the negative log of the summed chances of the routes that fit."""
        names, keys = self.model.step_keys(self._vectors[batch.relations])
        steps, lengths, comes_back, verdicts = self.model(
            batch.states, batch.focus, names, keys, batch.overlap, batch.lengths
        )
        last, may_return = batch.routes[..., MAX_STEPS], batch.routes[..., MAX_STEPS + 1]
        places = torch.arange(MAX_STEPS)
        slots = (last * (last + 1) // 2)[..., None] + places
        chosen = steps.flatten(1).gather(
            1, (slots * steps.shape[2] + batch.routes[..., :MAX_STEPS]).flatten(1)
        )
        chosen = (1 - _SMOOTHING) * chosen + _SMOOTHING * steps.mean(dim=2).gather(1, slots.flatten(1))
        chosen = chosen.view_as(slots) * (places <= last[..., None])
        routes = chosen.sum(dim=2) + lengths.gather(1, last) + comes_back.gather(1, may_return)
        likelihood = (routes + (batch.route_weights + 1e-30).log()).logsumexp(dim=1)
        verdict_loss = torch.nn.functional.nll_loss(verdicts, batch.verdicts)
        return verdict_loss - torch.mean(likelihood * (batch.verdicts == Verdict.PATH))

    def export(self, folder: Path) -> None:
        save_arrays(folder, {"names": self._vectors.numpy()})
        safetensors.torch.save_model(self.model, str(folder / "paths.safetensors"))
        step_keys = self.model.step_keys
        export(
            step_keys,
            {"vectors": (self._vectors, {0: "relations"})},
            ["names", "keys"],
            folder / "step_keys.onnx",
        )
        names, keys = step_keys(self._vectors)
        inputs = {
            "states": (torch.zeros(2, 5, names.shape[1]), {0: "mentions", 1: "tokens"}),
            "focus": (torch.ones(2, dtype=torch.int64), {0: "mentions"}),
            "names": (names.detach(), {0: "relations"}),
            "keys": (keys.detach(), {0: "steps"}),
            "overlap": (torch.zeros(2, len(names)), {0: "mentions", 1: "relations"}),
        }
        export(self.model, inputs, ["step", "length", "comes_back", "verdict"], folder / "paths.onnx")
