"""What `choose` accepts."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Set

from hoptrail.errors import HoptrailError

MAX_QUESTION_CHARACTERS = 1000
MAX_CHOICE_CHARACTERS = 300
MAX_CHOICES = 64
MAX_CHARACTERS_OF_ALL_CHOICES = 4000

_LABEL = re.compile(r"[(（]?([A-Za-z]|\d+)(?:[)）、．：] ?|[.:](?: |(?=[^\x00-\x7f])))(.+)")


def checked_choices(question: str, choices: object) -> list[str]:
    """The choices as text. Numbers may be given as numbers."""
    if not question.strip():
        raise HoptrailError("The question is empty.")
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise HoptrailError(f"The question is over {MAX_QUESTION_CHARACTERS:,} characters long.")
    if isinstance(choices, str | bytes | Mapping | Set) or not isinstance(choices, Iterable):
        raise HoptrailError(f"The choices must be a list, not {type(choices).__name__}.")
    texts = []
    for place, choice in enumerate(choices, 1):
        if place > MAX_CHOICES:
            raise HoptrailError(f"A question may have {MAX_CHOICES} choices at most.")
        if not isinstance(choice, str | int | float):
            raise HoptrailError(f"Choice {place} must be text, not {type(choice).__name__}.")
        text = str(choice)
        if len(text) > MAX_CHOICE_CHARACTERS:
            raise HoptrailError(f"Choice {place} is over {MAX_CHOICE_CHARACTERS} characters long.")
        if not text.strip():
            raise HoptrailError(f"Choice {place} is empty.")
        texts.append(text.encode(errors="replace").decode())  # JSON cannot hold a surrogate
    if len(texts) < 2:
        raise HoptrailError("A question needs at least two choices.")
    if sum(map(len, texts)) > MAX_CHARACTERS_OF_ALL_CHOICES:
        raise HoptrailError(
            f"The choices together are over {MAX_CHARACTERS_OF_ALL_CHOICES:,} characters long."
        )
    return texts


def plain_choices(choices: Iterable[str]) -> list[str]:
    """Each one `plain`, and without its label if all have one in order, as in "A. jam" and "B. saw"."""
    texts = [plain(choice) for choice in choices]
    labelled = [
        match[2]
        for number, match in enumerate(map(_LABEL.fullmatch, texts), 1)
        if match and match[1].upper() in (str(number), chr(ord("A") + number - 1))
    ]
    return labelled if len(labelled) == len(texts) else texts


def plain(text: str) -> str:
    """Texts that are equal in this form are one choice. Case is kept: "Polish" is not "polish"."""
    return " ".join(unicodedata.normalize("NFC", text).split())
