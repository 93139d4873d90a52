"""What a trained model takes from sentence vectors: features of each choice, and sentences by their sense."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hoptrail.arrays import Array, map_array, save_arrays
from hoptrail.choosing.case import Case
from hoptrail.choosing.hints import Hints, Kind
from hoptrail.choosing.precedents import Precedents
from hoptrail.choosing.vectors import Vectors, embed, unit
from hoptrail.runtime.encoder import Encoder

FEATURES = ("precedents", "like_question", "like_other_choices", "size")
"""Of a choice; its vector follows them."""

_SCALE = 10  # to about the range of a score, so that one prior suits all weights
_RETRIEVED = 4
_LEAST_COSINE, _USUAL_COSINE = 0.3, 0.6


def choice_features(asked: Vectors, votes: Array) -> Array:
    choices = asked.choices
    others = (choices.sum(axis=0) - choices) / max(1, len(choices) - 1)
    columns = [votes, choices @ asked.question, (choices * others).sum(axis=1), np.log1p(asked.sizes)]
    return np.hstack([_SCALE * np.column_stack(columns), choices], dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Meaning:
    encoder: Encoder
    precedents: Precedents
    sentences: Array | None
    """The vectors of the KB's sentences, if those are the ones that it had in training."""

    def features(self, case: Case) -> Array:
        asked = self._vectors(case)
        return choice_features(asked, self.precedents.votes(asked))

    def hints(self, case: Case, is_usable: Callable[[int, int], bool]) -> list[list[Hints]]:
        """For each choice, the nearest sentences that suit it better than they do the average choice."""
        found: list[list[Hints]] = [[] for _ in case.choices]
        if (cosines := self._cosines(case)) is None:
            return found
        for place, (own, leads) in enumerate(zip(cosines, cosines - cosines.mean(axis=0), strict=True)):
            if kept := [each for each in _nearest(own) if leads[each] > 1e-3 and is_usable(place, each)]:
                ones, no_steps = np.ones(len(kept)), np.empty((len(kept), 0), int)
                features = np.column_stack([ones, _SCALE * (own[kept] - _USUAL_COSINE), _SCALE * leads[kept]])
                found[place].append(Hints(Kind.SIMILAR, features, ones, no_steps, np.array(kept)))
        return found

    def context(self, case: Case) -> list[int]:
        """For the text model to read, best first."""
        cosines = self._cosines(case)
        return [] if cosines is None else _nearest((cosines.max(axis=0) + cosines.mean(axis=0)) / 2)

    def _vectors(self, case: Case) -> Vectors:
        if case.vectors is None:
            case.vectors = Vectors.of(embed(self.encoder, case.texts()))
        return case.vectors

    def _cosines(self, case: Case) -> Array | None:
        """[choices, sentences], each choice being taken together with the question."""
        if self.sentences is None:
            return None
        asked = self._vectors(case)
        return np.asarray(unit(asked.question + asked.choices) @ self.sentences.T)


def _nearest(cosines: Array) -> list[int]:
    near = np.flatnonzero(cosines >= _LEAST_COSINE)
    return list(near[np.argsort(-cosines[near], kind="stable")[:_RETRIEVED]].tolist())


def write_meaning(folder: Path, meaning: Meaning, sentences_part: str | None) -> None:
    """The sentences' vectors are named after their part, so they are never taken for another's."""
    save_arrays(folder, meaning.precedents._asdict())
    if sentences_part and meaning.sentences is not None:
        save_arrays(folder, {sentences_part: meaning.sentences})


def open_meaning(folder: Path, sentences_part: str | None) -> Meaning:
    precedents = Precedents(*(map_array(folder, name) for name in Precedents._fields))
    is_embedded = (folder / f"{sentences_part}.npy").exists()
    return Meaning(
        Encoder(folder), precedents, map_array(folder, str(sentences_part)) if is_embedded else None
    )
