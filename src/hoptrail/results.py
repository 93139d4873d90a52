"""What `ask` returns. `--json` prints the same fields."""

from dataclasses import dataclass, field
from typing import Any, Literal

import orjson

Fact = tuple[str, str, str]
Cause = Literal[
    "no_entity", "unknown_name", "ambiguous", "no_relation", "no_fact", "unsupported", "unsure", "limit"
]


@dataclass(slots=True)
class Entity:
    """An entity that the question names, and the characters that name it."""

    id: str
    label: str
    span: tuple[int, int]
    corrected: bool = False


@dataclass(slots=True)
class Answer:
    id: str
    label: str
    score: float
    inferred: bool
    evidence: list[Fact]
    """Stated facts by id: a chain from each of the question's entities to this answer."""
    evidence_labels: list[Fact]
    """The same facts by name."""
    sources: list[tuple[str, int]]
    """The file and the line that stated each fact."""


@dataclass(slots=True)
class Alternative:
    reading: str
    confidence: float


@dataclass(slots=True)
class Result:
    question: str
    status: Literal["answered", "unknown"]
    reason: str | None = None
    """Why the status is `unknown`, or the value a no, as a sentence; `cause` is the former for programs."""
    cause: Cause | None = None
    confidence: float = 0.0
    entities: list[Entity] = field(default_factory=list)
    reading: str | None = None
    alternatives: list[Alternative] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    value: float | bool | None = None
    """A count, sum, average, yes or no. `answers` are then what it was worked out from."""
    total: int = 0
    truncated: bool = False
    answers: list[Answer] = field(default_factory=list)

    def to_json(self) -> str:
        return orjson.dumps(self).decode()

    def to_dict(self) -> dict[str, Any]:
        return orjson.loads(orjson.dumps(self))  # type: ignore[no-any-return]
