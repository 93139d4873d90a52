"""The settings of the `paths` model, which `--set` changes."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from hoptrail.errors import HoptrailError


@dataclass(frozen=True, slots=True)
class Settings:
    encoder_layers: int = 2
    width: int = 96
    dropout: float = 0.15
    learning_rate: float = 0.004
    batch_size: int = 64
    practice: int = 24_000
    """Questions generated from the graph; fewer for a graph of few relations."""
    practice_epochs: float = 5.0
    example_steps: int = 900
    """Batches of the user's examples; more where there are many different wordings."""

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> "Settings":
        types = {field.name: type(field.default) for field in fields(cls)}
        parsed = {}
        for name, value in values.items():
            if name not in types:
                raise HoptrailError(f"There is no setting {name!r}; the settings are {', '.join(types)}.")
            try:
                parsed[name] = number = types[name](str(value))  # type: ignore[call-arg]
                is_valid = 0 <= number < 1 if name == "dropout" else 0 < number < 1e7  # type: ignore[operator]
            except ValueError:
                is_valid = False
            if not is_valid:
                wanted = (
                    "from 0 to below 1"
                    if name == "dropout"
                    else "a positive " + ("whole number" if types[name] is int else "number")
                )
                raise HoptrailError(f"The setting {name} must be {wanted}, not {value!r}.")
        return cls(**parsed)  # type: ignore[arg-type]


@dataclass(frozen=True, slots=True)
class Choice:
    """What the user chose for training. A KB keeps it, so the rest follows the defaults of the day."""

    encoder: str | None
    seed: int | None
    settings: dict[str, object]

    def over(self, earlier: "Choice") -> "Choice":
        seed = earlier.seed if self.seed is None else self.seed
        return Choice(self.encoder or earlier.encoder, seed, earlier.settings | self.settings)
