"""Choices that the KB's facts state to be the answer."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hoptrail.choosing.case import Case
from hoptrail.choosing.conventions import (
    ANSWERS_BEHIND_A_VALUE,
    proper_places,
    summaries_among,
    with_summaries,
    without_pointer,
)
from hoptrail.choosing.hints import Hints, Kind
from hoptrail.choosing.matching import Proofs, choices_of_answers, choices_of_value, is_hinted, nodes_named
from hoptrail.choosing.negation import NEGATION
from hoptrail.choosing.scoring import Scorer
from hoptrail.choosing.terms import is_graded
from hoptrail.linking.names import Names
from hoptrail.results import Result
from hoptrail.retrieval.reading import Branch
from hoptrail.runtime.report import LEAST_CONFIDENCE
from hoptrail.words import join_words, relation_words

if TYPE_CHECKING:
    from hoptrail.runtime.answerer import Answerer

_USUAL_ANSWERS = 100
_MOST_ANSWERS = 20_000
_SPELLED_OUT_CONFIDENCE = 0.9
_WORTH_RUNNING = 0.05
_NO_CHOICE_FITS = 0.1
_SUREST_REREADING = 0.9
_MOST_TWO_WAY = 0.05


@dataclass(slots=True)
class Stated:
    """`proofs` has the right choices, and is empty if the facts answer the question with none of them."""

    proofs: Proofs
    confidence: float
    reading: str | None
    is_empty: bool = False
    """Whether the reading has no answers at all, which is as often a misreading as a missing fact."""


def find_stated(paths: "Answerer", names: Names, case: Case, may_reread: bool) -> Stated | None:
    """As the `paths` model reads the question; None if it cannot tell."""

    def ask(question: str) -> Result:
        result = _ask(paths, question)
        return _as_the_choices_suggest(paths, result, names, case) if may_reread else result

    result = ask(case.question)
    if case.affirmed is not None and not _is_denial(result):
        return _odd_ones_out(ask(case.affirmed), names, case)
    if result.cause == "no_fact":
        return Stated({}, 1 - sum(other.confidence for other in result.alternatives), result.reading, True)
    if result.status != "answered":
        return None
    proofs = _proofs(result, names, case)
    compares_choices = without_pointer(case.question) != case.question and any(map(is_graded, case.words))
    if not proofs and (
        compares_choices or not _is_complete(result) or is_hinted(result.answers, names, case)
    ):
        return None
    return Stated(with_summaries(_fullest(proofs), result.answers, case), result.confidence, result.reading)


def _as_the_choices_suggest(paths: "Answerer", result: Result, names: Names, case: Case) -> Result:
    """Of readings that are each too unsure, one that leads to a choice is likelier than one that does not."""
    if result.cause != "unsure" or summaries_among(case)[0]:
        return result
    fitting = [
        (each.confidence, other)
        for each in result.alternatives
        if each.confidence >= _WORTH_RUNNING
        and (other := paths.answer_as(result.question, each.reading, _MOST_ANSWERS)).value is None
        and 0 < len(_proofs(other, names, case)) < len(case.choices)
    ]
    if not fitting:
        return result
    (chance, best), total = fitting[0], sum(chance for chance, _ in fitting)
    confidence = min(chance / (total + _NO_CHOICE_FITS * max(0, 1 - total)), _SUREST_REREADING)
    return replace(best, confidence=confidence) if confidence >= LEAST_CONFIDENCE else result


def _fullest(proofs: Proofs) -> Proofs:
    """Of "A" and "A and B", only the second."""
    named = {place: {answer.id for answer in answers} for place, answers in proofs.items()}
    return {at: own for at, own in proofs.items() if not any(named[at] < other for other in named.values())}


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
                if is_asked and len(starts) == 1 and goal in nodes_named(names, case, case.choices[place]):
                    stated.proofs.setdefault(place, []).append(scorer.cited([fact]))
                    stated.reading = Branch(start, (step,)).describe(graph)
    return stated if stated.proofs else None


def _ask(paths: "Answerer", question: str) -> Result:
    question = without_pointer(question)
    (result,) = paths.answer([question], _USUAL_ANSWERS)
    if result.total > len(result.answers) and result.value is None:
        (result,) = paths.answer([question], _MOST_ANSWERS)
    return result


def _proofs(result: Result, names: Names, case: Case) -> Proofs:
    if result.value is None:
        return choices_of_answers(result.answers, names, case)
    return dict.fromkeys(
        choices_of_value(result.value, case.choices), result.answers[:ANSWERS_BEHIND_A_VALUE]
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
    left = {place: facts for place in proper_places(case) if place not in ruled_out}
    return Stated(with_summaries(left, facts, case), affirmed.confidence, f"not ({affirmed.reading})")
