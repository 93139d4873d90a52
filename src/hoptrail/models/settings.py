"""The settings of the embeddings and of the models built on them, which `--set` changes."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from hoptrail.errors import HoptrailError
from hoptrail.graph.kernels import MAX_STEPS
from hoptrail.models.score_functions import SCORE_FUNCTIONS

_SWITCH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_CHOICES: dict[str, Mapping[str, object]] = {
    "score": {name: name for name in SCORE_FUNCTIONS},
    "pooling": {"mean": "mean", "attention": "attention"},
    "question_attention": _SWITCH,
    "entity_attention": _SWITCH,
}
_RANGES = {
    "dimensions": (4, 1024),
    "epochs": (1, 10_000),
    "learning_rate": (1e-6, 10),
    "batch_size": (1, 4096),
    "n3": (0, 1),
    "dropout": (0, 0.9),
    "encoder_layers": (1, 12),
    "patience": (1, 10_000),
    "hops": (0, MAX_STEPS),
    "cap": (1, 10_000),
    "training_cap": (1, 10_000),
}
ATTENTION_HEADS = 4
GCN_HOPS = 2
MOST_NODES_UNSAMPLED = 4000
SAMPLED_EPOCHS = 8


@dataclass(frozen=True, slots=True)
class _Shared:
    score: str = "distmult"
    dimensions: int = 200
    """Real numbers, so half as many complex ones."""

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> Self:
        types = {field.name: type(field.default) for field in fields(cls)}
        if unknown := [name for name in values if name not in types]:
            raise HoptrailError(f"There is no setting {unknown[0]!r}; the settings are {', '.join(types)}.")
        settings = cls(**{name: _parsed(name, str(value), types[name]) for name, value in values.items()})
        if settings.dimensions % ATTENTION_HEADS:
            raise HoptrailError(f"dimensions must be a multiple of {ATTENTION_HEADS}.")
        return settings


@dataclass(frozen=True, slots=True)
class EmbeddingSettings(_Shared):
    epochs: int = 30
    """`SAMPLED_EPOCHS` by default for a graph of more than `MOST_NODES_UNSAMPLED` nodes."""
    learning_rate: float = 0.4
    batch_size: int = 256
    n3: float = 0.015
    dropout: float = 0.35


@dataclass(frozen=True, slots=True)
class QuestionSettings(_Shared):
    """Those of `embedkgqa`. The paper gives the first three."""

    epochs: int = 30
    learning_rate: float = 0.002
    dropout: float = 0.1
    batch_size: int = 32
    encoder_layers: int = 1
    patience: int = 5
    """Epochs without a better score on the dev questions, after which training stops."""
    hops: int = 0
    """The longest chain of evidence, and the GCN's number of layers; 0 for what the examples need."""


@dataclass(frozen=True, slots=True)
class GcnSettings(QuestionSettings):
    pooling: str = "mean"
    question_attention: bool = True
    entity_attention: bool = True
    cap: int = 100
    """Nodes kept for each kind of path from a query entity."""
    training_cap: int = 3

    def __post_init__(self) -> None:
        if self.hops > GCN_HOPS:
            raise HoptrailError(f"hops must be {GCN_HOPS} at most for question-gcn, not {self.hops}.")


def _parsed(name: str, text: str, kind: type) -> Any:
    if choices := _CHOICES.get(name):
        if text.strip().lower() not in choices:
            raise HoptrailError(f"{name} must be one of {', '.join(choices)}, not {text!r}.")
        return choices[text.strip().lower()]
    least, most = _RANGES[name]
    try:
        if least <= (number := kind(text)) <= most:
            return number
    except ValueError:
        pass
    wanted = "whole number" if kind is int else "number"
    raise HoptrailError(f"{name} must be a {wanted} from {least:g} to {most:,}, not {text!r}.")
