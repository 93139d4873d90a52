"""Choices that the KB's facts state to be the answer, as the `paths` model reads the question."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hoptrail.choosing.gathering import Case
from hoptrail.choosing.matching import choices_of_answers, choices_of_value
from hoptrail.choosing.negation import NEGATION
from hoptrail.linking.names import Names
from hoptrail.results import Answer, Result
from hoptrail.words import join_words, relation_words

if TYPE_CHECKING:
    from hoptrail.runtime.answerer import Answerer

_USUAL_ANSWERS = 100
_MOST_ANSWERS = 20_000
_ANSWERS_BEHIND_A_VALUE = 10
# Words that point at the choices, and that `paths` would take for part of the question.
_POINTER = re.compile(
    r"(?<=\bwhich)(?: one)? of (?:these|those|them|the following|the below)\b"
    r"|^(?:以下|下列|下面)(?:选项)?中?[，,]?",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Stated:
    """`proofs` has the right choices, and is empty if the facts answer the question with none of them."""

    proofs: dict[int, list[Answer]]
    confidence: float
    reading: str | None


def find_stated(paths: "Answerer", names: Names, case: Case) -> Stated | None:
    """None if `paths` cannot tell."""
    result = _ask(paths, case.question)
    if case.affirmed is not None and not _is_denial(result):
        return _odd_ones_out(_ask(paths, case.affirmed), names, case)
    if result.status != "answered":
        return None
    proofs = _proofs(result, names, case)
    if not proofs and not _is_complete(result):
        return None
    return Stated(proofs, result.confidence, result.reading)


def _ask(paths: "Answerer", question: str) -> Result:
    question = _POINTER.sub("", question)
    (result,) = paths.answer([question], _USUAL_ANSWERS)
    if result.total > len(result.answers) and result.value is None:
        (result,) = paths.answer([question], _MOST_ANSWERS)
    return result


def _proofs(result: Result, names: Names, case: Case) -> dict[int, list[Answer]]:
    if result.value is None:
        return choices_of_answers(result.answers, names, case)
    return dict.fromkeys(
        choices_of_value(result.value, case.choices), result.answers[:_ANSWERS_BEHIND_A_VALUE]
    )


def _is_complete(result: Result) -> bool:
    return not result.truncated and (result.value is not None or result.total == len(result.answers))


def _is_denial(result: Result) -> bool:
    """Whether the facts hold the negation themselves, as `not_allowed_in` does."""
    relations = [relation for answer in result.answers[:1] for _, relation, _ in answer.evidence_labels]
    return any(NEGATION.search(join_words(relation_words(relation))) for relation in relations)


def _odd_ones_out(affirmed: Result, names: Names, case: Case) -> Stated | None:
    """The facts that rule the other choices out are the evidence for those that are left."""
    if affirmed.status != "answered" or affirmed.value is not None:
        return None
    if _is_denial(affirmed) or not _is_complete(affirmed):
        return None
    ruled_out = _proofs(affirmed, names, case)
    if not ruled_out:
        return None
    facts = [answer for answers in ruled_out.values() for answer in answers]
    left = [place for place in range(len(case.choices)) if place not in ruled_out]
    return Stated(dict.fromkeys(left, facts), affirmed.confidence, f"not ({affirmed.reading})")
