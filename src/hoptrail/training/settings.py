"""The settings of the `paths` model, which `--set` changes."""

from dataclasses import dataclass

from hoptrail.settings import within


@dataclass(frozen=True, slots=True)
class Settings:
    encoder_layers: int = within(2, 1, 100)
    width: int = within(96, 1, 1024)
    learning_rate: float = within(0.003, 1e-9, 1)
    batch_size: int = within(64, 1, 4096)
    practice: int = within(44_000, 1, 300_000)
    """Questions generated from the graph; fewer for a graph of few relations."""
    practice_epochs: float = within(5.0, 0.001, 10**6)
    example_steps: int = within(900, 1, 10**6)
    """Batches of the user's examples; more where there are many different wordings."""


@dataclass(frozen=True, slots=True)
class Choice:
    """What the user chose for training. A KB keeps it, so the rest follows the defaults of the day."""

    encoder: str | None
    seed: int | None
    settings: dict[str, object]

    def over(self, earlier: "Choice") -> "Choice":
        seed = earlier.seed if self.seed is None else self.seed
        return Choice(self.encoder or earlier.encoder, seed, earlier.settings | self.settings)
