"""How quizzes speak of their own choices: "which of these", "none of the above"."""

import re

from hoptrail.choosing.case import Case
from hoptrail.choosing.matching import Proofs
from hoptrail.results import Answer

ANSWERS_BEHIND_A_VALUE = 10
_NONE = re.compile(
    r"(?:none|neither)(?: of (?:the above|these|them))?\.?|以上[都均皆]不(?:是|对|正确)", re.IGNORECASE
)
_ALL = re.compile(r"(?:all|both) of (?:the above|these|them)\.?|以上[都均皆](?:是|对|正确)", re.IGNORECASE)
# Words that point at the choices, and that `paths` would take for part of the question.
_POINTER = re.compile(
    r"(?<=\bwhich)(?: one)? of (?:these|those|them|the following|the below)\b"
    r"|^(?:以下|下列|下面)(?:选项)?中?[，,]?",
    re.IGNORECASE,
)
_ALL_BUT = re.compile(r"^(?:all|each) of (?:these|the following)\b", re.IGNORECASE)


def without_pointer(question: str) -> str:
    return _POINTER.sub("", _ALL_BUT.sub("Which", question))


def summaries_among(case: Case) -> tuple[list[int], list[int]]:
    """The places of "none of the above", and of "all of the above"."""
    none, every = (
        [at for at, text in enumerate(case.choices) if each.fullmatch(text)] for each in (_NONE, _ALL)
    )
    return none, every


def with_summaries(proofs: Proofs, answers: list[Answer], case: Case) -> Proofs:
    """Takes "none of the above" or "all of the above", where that is a choice and is so."""
    none, every = summaries_among(case)
    if not proofs:
        return dict.fromkeys(none, answers[:ANSWERS_BEHIND_A_VALUE])
    if every and len(proofs) == len(case.choices) - len(none) - len(every):
        return {every[0]: [answer for own in proofs.values() for answer in own]}
    return proofs


def proper_places(case: Case) -> list[int]:
    """Of the choices that do not just sum up the others."""
    return sorted(set(range(len(case.choices))).difference(*summaries_among(case)))
