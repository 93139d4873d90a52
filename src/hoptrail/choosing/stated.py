"""Choices that the KB's facts state to be the answer."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hoptrail.choosing.case import Case
from hoptrail.choosing.hints import Hints, Kind
from hoptrail.choosing.matching import choices_of_answers, choices_of_value, nodes_of_choice
from hoptrail.choosing.negation import NEGATION
from hoptrail.choosing.scoring import Scorer
from hoptrail.linking.names import Names
from hoptrail.results import Answer, Result
from hoptrail.retrieval.reading import Branch
from hoptrail.words import join_words, relation_words

if TYPE_CHECKING:
    from hoptrail.runtime.answerer import Answerer

_USUAL_ANSWERS = 100
_MOST_ANSWERS = 20_000
_ANSWERS_BEHIND_A_VALUE = 10
_SPELLED_OUT_CONFIDENCE = 0.9
_MOST_TWO_WAY = 0.05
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


@dataclass(slots=True)
class Stated:
    """`proofs` has the right choices, and is empty if the facts answer the question with none of them."""

    proofs: dict[int, list[Answer]]
    confidence: float
    reading: str | None
    is_empty: bool = False
    """Whether the reading has no answers at all, which is as often a misreading as a missing fact."""


def find_stated(paths: "Answerer", names: Names, case: Case) -> Stated | None:
    """As the `paths` model reads the question; None if it cannot tell."""
    result = _ask(paths, case.question)
    if case.affirmed is not None and not _is_denial(result):
        return _odd_ones_out(_ask(paths, case.affirmed), names, case)
    if result.cause == "no_fact":
        return Stated({}, 1 - sum(other.confidence for other in result.alternatives), result.reading, True)
    if result.status != "answered":
        return None
    proofs = _proofs(result, names, case)
    if not proofs and not _is_complete(result):
        return None
    return Stated(_with_summaries(proofs, result, case), result.confidence, result.reading)


def _with_summaries(proofs: dict[int, list[Answer]], result: Result, case: Case) -> dict[int, list[Answer]]:
    """Takes "none of the above" or "all of the above", where that is a choice and is so."""
    none, every = (
        [at for at, text in enumerate(case.choices) if each.fullmatch(text)] for each in (_NONE, _ALL)
    )
    if not proofs:
        return dict.fromkeys(none, result.answers[:_ANSWERS_BEHIND_A_VALUE])
    if every and len(proofs) == len(case.choices) - len(none) - len(every):
        return {every[0]: [answer for answers in proofs.values() for answer in answers]}
    return proofs


def find_spelled_out(scorer: Scorer, names: Names, case: Case, found: list[list[Hints]]) -> Stated | None:
    """With no model: the question is a name and a relation's name, and one fact of it leads to a choice.

    Which way the question runs is not read, so a relation whose ends are alike (`reports_to`) is left out.
    """
    graph, coverage = scorer.graph, scorer.coverage(case)
    starts = {concept.node for concept in case.concepts if not concept.is_nested}
    stated = Stated({}, _SPELLED_OUT_CONFIDENCE, None)
    for place, own in enumerate(found):
        for hints in (each for each in own if each.kind == Kind.DIRECT):
            for (step,), (fact,) in zip(hints.steps.tolist(), hints.items.tolist(), strict=True):
                head, relation, tail, _ = fact
                start, goal = (head, tail) if head in starts else (tail, head)
                is_clear = (
                    graph.schema.relations[relation].mutual
                    or graph.schema.share(step, step ^ 1) <= _MOST_TWO_WAY
                )
                is_asked = is_clear and start in starts and coverage.is_spelled_out(relation)
                if is_asked and len(starts) == 1 and goal in nodes_of_choice(names, case, place):
                    stated.proofs.setdefault(place, []).append(scorer.cited([fact]))
                    stated.reading = Branch(start, (step,)).describe(graph)
    return stated if stated.proofs else None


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
