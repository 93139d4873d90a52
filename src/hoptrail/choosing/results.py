"""What `choose` returns. `--json` prints the same fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import orjson

from hoptrail.arrays import Array
from hoptrail.choosing.limits import plain_choices
from hoptrail.results import Fact

Basis = Literal["stated", "related", "text", "none"]


@dataclass(slots=True)
class ScoredChoice:
    text: str
    probability: float = 0.0
    evidence: list[Fact] = field(default_factory=list)
    """Stated facts, by id, that raised this choice's score."""
    evidence_labels: list[Fact] = field(default_factory=list)
    """The same facts by name."""
    sources: list[tuple[str, int]] = field(default_factory=list)
    """The file and the line that stated each fact."""
    sentences: list[str] = field(default_factory=list)
    """The KB's sentences that raised it."""
    sentence_sources: list[tuple[str, int]] = field(default_factory=list)


@dataclass(slots=True)
class ChoiceResult:
    question: str
    answer: str
    index: int
    """The place of the likeliest choice, from 0; of equally likely ones, the first."""
    choices: list[ScoredChoice]
    basis: Basis = "none"
    """What speaks for the answer: facts that answer the question, facts or sentences that are only
    related to it, the text model alone, or nothing."""
    reading: str | None = None
    """How the question was read. Unless the basis is `stated`, it leads to none of the choices."""

    @classmethod
    def of(
        cls,
        question: str,
        given: Sequence[str],
        distinct: Sequence[ScoredChoice],
        chances: Array,
        basis: Basis,
    ) -> "ChoiceResult":
        """A choice that is `given` twice was scored once, and its copies share its probability."""
        texts = [each.text for each in distinct]
        places = [texts.index(text) for text in plain_choices(given)]
        choices = [
            replace(distinct[place], text=text, probability=chances.item(place) / places.count(place))
            for text, place in zip(given, places, strict=True)
        ]
        index = places.index(int(chances.argmax()))
        return cls(question, given[index], index, choices, basis)

    def to_json(self) -> str:
        return orjson.dumps(self).decode()

    def to_dict(self) -> dict[str, Any]:
        return orjson.loads(orjson.dumps(self))  # type: ignore[no-any-return]


@dataclass(slots=True)
class ChoiceScores:
    """A tie that includes the right choice counts as its share, so the order of choices earns nothing."""

    questions: int
    accuracy: float
    confidence: float
    """The answer's mean probability, which is near `accuracy` if the probabilities are honest."""
    by_basis: dict[str, "ChoiceScores"] = field(default_factory=dict)
