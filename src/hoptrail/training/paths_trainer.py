"""Fitting the `paths` network to lessons, and exporting it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.torch
import torch

from hoptrail.arrays import Array, save_arrays
from hoptrail.graph.kernels import MAX_STEPS
from hoptrail.graph.schema import Relation
from hoptrail.models.paths import PathsModel
from hoptrail.runtime.encoder import Encoder
from hoptrail.runtime.heads import PATH_SLOTS, Head
from hoptrail.runtime.relation_names import NameOverlap, name_vectors
from hoptrail.synthesis.lesson import Lesson
from hoptrail.training.batches import Batch, LessonSet
from hoptrail.training.export import export
from hoptrail.training.loop import fit, seeded
from hoptrail.training.settings import Settings

_SMOOTHING = 0.01
_REHEARSED_SHARE = 0.5
_EPOCHS_OF_MANY_WORDINGS = 6


class Trainer:
    def __init__(
        self, relations: Sequence[Relation], encoder: Encoder, settings: Settings, seed: int
    ) -> None:
        self._encoder, self._settings, self._seed = encoder, settings, seed
        self._overlap = NameOverlap(relations)
        self._vectors = torch.from_numpy(name_vectors(encoder, relations, {}))
        with seeded(seed):
            self.model = PathsModel(self._vectors.shape[1], settings.width)

    def practise(self, practice: list[Lesson]) -> None:
        data = LessonSet(practice, self._encoder, self._overlap)
        self.model.step_keys.centre.copy_(data.states[:50_000].float().mean(dim=0))
        steps = int(self._settings.practice_epochs * len(practice) / self._settings.batch_size) + 1
        self._fit(data, np.ones(len(practice)), steps, "Learning from the graph")

    def learn(self, lessons: list[Lesson], practice: list[Lesson]) -> None:
        """Some practice is rehearsed, so that what the examples leave out is not forgotten."""
        wordings = {lesson.wording for lesson in lessons}
        rehearsed = [lesson for lesson in practice if lesson.wording not in wordings]
        weight = min(len(rehearsed) * (1 - _REHEARSED_SHARE) / _REHEARSED_SHARE / len(lessons), 60)
        weights = np.repeat([max(weight, 1), 1], [len(lessons), len(rehearsed)])
        needed = _EPOCHS_OF_MANY_WORDINGS * len(wordings) / (1 - _REHEARSED_SHARE) / self._settings.batch_size
        data = LessonSet(lessons + rehearsed, self._encoder, self._overlap)
        self._fit(data, weights, max(self._settings.example_steps, int(needed)), "Learning from the examples")

    def _fit(self, data: LessonSet, weights: Array, steps: int, description: str) -> None:
        batches = data.batches(weights, self._settings.batch_size, np.random.default_rng(self._seed))
        fit(self.model, self._loss, batches, steps, self._settings.learning_rate, description)

    def _loss(self, batch: Batch) -> torch.Tensor:
        """The cross-entropy of the heads and operators, and of the summed chances of the routes that fit."""
        names, keys = self.model.step_keys(torch.as_tensor(self._vectors)[batch.relations])
        steps, heads = self.model(batch.states, batch.focus, names, keys, batch.overlap, batch.lengths)
        last, may_return = batch.routes[..., MAX_STEPS], batch.routes[..., MAX_STEPS + 1]
        places = torch.arange(MAX_STEPS)
        slots = (last * (last + 1) // 2)[..., None] + places
        chosen = steps.flatten(1).gather(
            1, (slots * steps.shape[2] + batch.routes[..., :MAX_STEPS]).flatten(1)
        )
        chosen = (1 - _SMOOTHING) * chosen + _SMOOTHING * steps.mean(dim=2).gather(1, slots.flatten(1))
        chosen = chosen.view_as(slots) * (places <= last[..., None])
        routes = (
            chosen.sum(dim=2)
            + heads[:, Head.LENGTH].gather(1, last)
            + heads[:, Head.RETURN].gather(1, may_return)
        )
        likelihood = (routes + (batch.route_weights + 1e-30).log()).logsumexp(dim=1)
        others = sum(
            torch.nn.functional.nll_loss(
                chances.flatten(0, 1), right.flatten(), ignore_index=-1, reduction="sum"
            )
            for chances, right in ((heads, batch.choices), (steps[:, PATH_SLOTS:], batch.operator_steps))
        )
        return (others - torch.sum(likelihood * (batch.route_weights[:, 0] > 0))) / len(steps)

    def save(self, path: Path) -> None:
        path.write_bytes(safetensors.torch.save(self.model.state_dict()))

    def load(self, path: Path) -> None:
        safetensors.torch.load_model(self.model, path)

    def export(self, folder: Path) -> None:
        save_arrays(folder, {"names": self._vectors.numpy()})
        self.save(folder / "paths.safetensors")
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
        export(self.model, inputs, ["steps", "heads"], folder / "paths.onnx")
