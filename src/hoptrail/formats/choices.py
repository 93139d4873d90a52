"""Questions with choices."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from hoptrail.formats.questions import QuestionSource
from hoptrail.formats.text import read_text


def has_choices(sources: Sequence[QuestionSource]) -> bool:
    first = next(iter(sources), None)
    if isinstance(first, str | PathLike):
        return '"choices"' in read_text(Path(first)).lstrip().partition("\n")[0]
    return isinstance(first, Mapping) and "choices" in first
