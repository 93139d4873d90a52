"""Lessons as tensors. The encoder is frozen, so each wording goes through it once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import torch

from hoptrail.arrays import Array
from hoptrail.graph.kernels import MAX_STEPS
from hoptrail.progress import track
from hoptrail.retrieval.reading import NO_STEP
from hoptrail.runtime.encoder import Encoder, even_batches
from hoptrail.runtime.heads import Head
from hoptrail.runtime.relation_names import NameOverlap
from hoptrail.synthesis.lesson import Lesson, Role
from hoptrail.words import MENTION, NUMBER_SIGN

_ROUTES_KEPT = 12
_RELATIONS_IN_PLAY = 320
_BLURRED_SHARE = 0.25
_MOST_BLUR = 0.55


@dataclass(slots=True)
class Batch:
    states: torch.Tensor
    lengths: torch.Tensor
    focus: torch.Tensor
    relations: torch.Tensor
    """The relations in play; `overlap` and `routes` count within them."""
    overlap: torch.Tensor
    choices: torch.Tensor
    """[rows, heads]: the right choice of each `Head`, or -1 where it has none or the routes hold it."""
    operator_steps: torch.Tensor
    """[rows, 4]: the step of each slot after the paths', or -1."""
    routes: torch.Tensor
    """[rows, routes, 5]: three steps padded with 0, the index of the last, and whether it may come back."""
    route_weights: torch.Tensor

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, rows: slice) -> "Batch":
        by_row = (each.name for each in fields(self) if each.name != "relations")
        return replace(self, **{name: getattr(self, name)[rows] for name in by_row})


class LessonSet:
    """One row for each mention of each lesson."""

    def __init__(self, lessons: Sequence[Lesson], encoder: Encoder, overlap: NameOverlap) -> None:
        numbers = {
            wording: number for number, wording in enumerate(dict.fromkeys(each.wording for each in lessons))
        }
        wordings = list(numbers)
        self._overlaps: Callable[[Array], Array] = lambda own: overlap([wordings[each] for each in own])
        if overlap([]).shape[1] <= _RELATIONS_IN_PLAY:  # small enough to keep
            self._overlaps = overlap(wordings).__getitem__
        tokens = [encoder.tokenize(wording) for wording in wordings]
        self._lengths = np.array([len(ids) for ids in tokens])
        self._starts = np.cumsum(self._lengths) - self._lengths
        width = encoder.run(tokens[:1]).shape[2]
        self.states = torch.empty((self._lengths.sum(), width), dtype=torch.float16)
        total = sum(1 for _ in even_batches(tokens))
        for places, states in track(encoder.encode(tokens), "Encoding questions", total):
            rows_of_states = (self._starts[places, None] + np.arange(states.shape[1])).ravel()
            # numpy converts to half precision one number at a time.
            self.states.index_copy_(
                0, torch.from_numpy(rows_of_states), torch.from_numpy(states).flatten(0, 1).half()
            )
        ids = np.concatenate(tokens)
        self._is_word = ~np.isin(
            ids, encoder.tokenize((NUMBER_SIGN, MENTION))
        )  # nor the marks around a wording
        self._rare_states = self.states[np.unique(ids, return_index=True)[1]].float()  # one a distinct token
        foci = [[at for at, token in enumerate(own) if token == encoder.mask_id] or [0] for own in tokens]
        rows = [
            (number, lesson, lesson.roles[mention] if lesson.roles else None, focus)
            for number, lesson in enumerate(lessons)
            for mention, focus in enumerate(foci[numbers[lesson.wording]])
        ]
        self.lesson_of_row = np.array([number for number, *_ in rows])
        self._wording_of_row = np.array([numbers[lesson.wording] for _, lesson, _, _ in rows])
        self._focus = torch.tensor([focus for *_, focus in rows])
        targets = np.array([_targets(lesson, role) for _, lesson, role, _ in rows])
        self._choices, self._operator_steps = (
            torch.from_numpy(targets[:, : len(Head)]),
            targets[:, len(Head) :],
        )
        self._routes = np.zeros((len(rows), _ROUTES_KEPT, MAX_STEPS + 2), np.int64)
        self._route_weights = np.zeros((len(rows), _ROUTES_KEPT), np.float32)
        for row, (_, _, role, _) in enumerate(rows):
            routes = role.routes if role else {}
            for slot, route in enumerate(sorted(routes, key=routes.__getitem__, reverse=True)[:_ROUTES_KEPT]):
                steps, may_return = route
                self._routes[row, slot] = (*(*steps, 0, 0)[:MAX_STEPS], len(steps) - 1, may_return)
                self._route_weights[row, slot] = routes[route]

    def batches(self, weights: Array, size: int, random: np.random.Generator) -> Iterator[Batch]:
        """Endless batches of like lengths. In each pass a lesson comes up `weights` times, on average."""
        weights = weights[self.lesson_of_row]
        while True:
            rows = np.repeat(np.arange(len(weights)), (weights + random.random(len(weights))).astype(int))
            # Roughly sorted: little padding, yet a batch still mixes kinds of question.
            rows = rows[np.argsort(self._lengths[self._wording_of_row[rows]] + 5 * random.random(len(rows)))]
            for first in random.permutation(range(0, len(rows), size)):
                yield self._batch(rows[first : first + size], random)

    def _batch(self, rows: Array, random: np.random.Generator) -> Batch:
        wordings = self._wording_of_row[rows]
        lengths = self._lengths[wordings]
        tokens = self._starts[wordings, None] + np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
        states = torch.nn.functional.embedding(torch.from_numpy(tokens), self.states).float()
        # People use words that practice lacks. A word blended with a random one stands in for them.
        blurred = torch.from_numpy(
            np.flatnonzero((random.random(tokens.shape) < _BLURRED_SHARE) & self._is_word[tokens])
        )
        others = self._rare_states.index_select(
            0, torch.from_numpy(random.choice(len(self._rare_states), len(blurred)))
        )
        shares = torch.from_numpy(random.uniform(0.1, _MOST_BLUR, (len(blurred), 1))).float()
        flat = states.flatten(0, 1)
        flat.index_copy_(0, blurred, flat.index_select(0, blurred).lerp_(others, shares))
        overlap, routes = self._overlaps(wordings), self._routes[rows]
        steps = routes[..., :MAX_STEPS]
        operator_steps = self._operator_steps[rows]
        relations = _relations_in_play(overlap, np.append(steps, operator_steps) >> 1, random)
        for own in (steps, operator_steps):
            own[:] = np.where(own < 0, -1, 2 * np.searchsorted(relations, own >> 1) + (own & 1))
        return Batch(
            states,
            torch.from_numpy(lengths),
            self._focus[rows],
            torch.from_numpy(relations),
            torch.from_numpy(overlap[:, relations]),
            self._choices[rows],
            torch.from_numpy(operator_steps),
            torch.from_numpy(routes),
            torch.from_numpy(self._route_weights[rows]),
        )


def _targets(lesson: Lesson, role: Role | None) -> list[int]:
    """A row of `choices`, and then one of `operator_steps`."""
    among, pick, measure, then, ask = lesson.operators
    twin_join, twin_step = role.twin if role and role.twin else (-1, NO_STEP)
    own = [role.link, role.join, twin_join + 1] if role else [-1] * 3
    operators = [-1] * 6 if lesson.verdict else [*own, pick, then != NO_STEP, ask]
    return [-1, -1, lesson.verdict, *operators, twin_step, among, measure, then]


def _relations_in_play(overlap: Array, needed: Array, random: np.random.Generator) -> Array:
    """Of thousands of relations, a batch meets the right ones and a sample that favours lookalikes."""
    priority = overlap.max(axis=0) + random.random(overlap.shape[1])
    priority[needed] = np.inf
    return np.sort(np.argsort(-priority)[: max(_RELATIONS_IN_PLAY, int(np.isinf(priority).sum()))])
