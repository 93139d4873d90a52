"""The settings of the `paths` model, which `--set` changes."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from hoptrail.errors import HoptrailError

_MOST = {"width": 1024, "learning_rate": 1, "batch_size": 4096, "practice": 300_000}


@dataclass(frozen=True, slots=True)
class Settings:
    encoder_layers: int = 2
    width: int = 96
    learning_rate: float = 0.003
    batch_size: int = 64
    practice: int = 44_000
    """Questions generated from the graph; fewer for a graph of few relations."""
    practice_epochs: float = 5.0
    example_steps: int = 900
    """Batches of the user's examples; more where there are many different wordings."""

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> "Settings":
        types: dict[str, Any] = {field.name: type(field.default) for field in fields(cls)}
        parsed = {}
        for name, value in values.items():
            if name not in types:
                raise HoptrailError(f"There is no setting {name!r}; the settings are {', '.join(types)}.")
            try:
                parsed[name] = number = types[name](str(value))
            except ValueError:
                number = 0
            if not 0 < number <= (most := _MOST.get(name, 10**6)):
                kind = "whole number" if types[name] is int else "number"
                raise HoptrailError(f"{name} must be a {kind} above 0 and up to {most:,}, not {value!r}.")
        return cls(**parsed)


@dataclass(frozen=True, slots=True)
class Choice:
    """What the user chose for training. A KB keeps it, so the rest follows the defaults of the day."""

    encoder: str | None
    seed: int | None
    settings: dict[str, object]

    def over(self, earlier: "Choice") -> "Choice":
        seed = earlier.seed if self.seed is None else self.seed
        return Choice(self.encoder or earlier.encoder, seed, earlier.settings | self.settings)
