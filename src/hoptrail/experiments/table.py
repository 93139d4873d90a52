"""What an experiment gives."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[str, ...]
    rows: list[tuple[str | float | None, ...]]
    """The first cell names the row. Accuracies and shares are percentages."""
