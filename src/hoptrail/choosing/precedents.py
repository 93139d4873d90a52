"""The training questions as a memory: did choices like this one turn out right for questions like this?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hoptrail.arrays import Array
from hoptrail.choosing.vectors import Vectors
from hoptrail.parallel import chunks

MOST_REMEMBERED = 20_000

_CONSULTED = 32
# How fast a precedent's say falls with the cosine of its question, and with that of its choice.
_QUESTION_FALL, _CHOICE_FALL = 10, 6
_SAY_OF_NONE = 0.002  # so that far precedents, with no nearer ones, still count for little
_QUESTIONS_AT_ONCE = 256


class Precedents(NamedTuple):
    questions: Array
    choices: Array
    bounds: Array
    """Where each question's choices begin, and where the last one's end."""
    surprises: Array
    """For each choice: 1 if it was right, less its chance in a blind guess."""

    @classmethod
    def of(cls, examples: Sequence[Vectors], answers: Sequence[int]) -> "Precedents":
        """Of the latest examples."""
        examples, answers = examples[-MOST_REMEMBERED:], answers[-MOST_REMEMBERED:]
        counts = np.array([len(each.choices) for each in examples])
        bounds, surprises = np.concatenate([[0], counts.cumsum()]), (-1 / counts).repeat(counts)
        surprises[bounds[:-1] + answers] += 1
        choices = np.concatenate([each.choices for each in examples], dtype=np.float16)
        return cls(np.array([each.question for each in examples]), choices, bounds, surprises)

    def votes(self, asked: Vectors) -> Array:
        """For each choice, from -1 to 1."""
        return self._votes(asked, self.questions @ asked.question)

    def votes_of_others(self, examples: Sequence[Vectors]) -> Iterator[Array]:
        """For each of the examples that this was made of, without its own say."""
        for batch in chunks(enumerate(examples, len(self.questions) - len(examples)), _QUESTIONS_AT_ONCE):
            cosines = np.array([asked.question for _, asked in batch]) @ self.questions.T
            for (place, asked), own in zip(batch, cosines, strict=True):
                if place >= 0:
                    own[place] = -np.inf
                yield self._votes(asked, own)

    def _votes(self, asked: Vectors, cosines: Array) -> Array:
        nearest = np.argpartition(-cosines, min(_CONSULTED, len(cosines) - 1))[:_CONSULTED]
        spans = [range(*self.bounds[each : each + 2]) for each in nearest.tolist()]
        rows = [row for span in spans for row in span]
        distances = _QUESTION_FALL * (1 - cosines[nearest]).repeat([len(span) for span in spans])
        says = np.exp(-distances - _CHOICE_FALL * (1 - asked.choices @ self.choices[rows].T))
        return np.asarray(says @ self.surprises[rows] / (says.sum(axis=1) + _SAY_OF_NONE))
