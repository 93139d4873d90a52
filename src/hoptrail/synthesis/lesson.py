"""One wording, and what the model should make of it."""

from dataclasses import dataclass

from hoptrail.runtime.verdict import Verdict
from hoptrail.words import Wording

Route = tuple[tuple[int, ...], bool]
"""Steps, and whether they may come back to their start."""


@dataclass(frozen=True, slots=True)
class Lesson:
    wording: Wording
    verdict: Verdict
    routes: tuple[dict[Route, float], ...] = ()
    """For each mention, the routes that may be meant, with weights of 1 at most."""
