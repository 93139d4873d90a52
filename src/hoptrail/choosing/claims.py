"""Statements to judge: the question's own, with "true" and "false" to choose from, or one in each choice."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from hoptrail.choosing.case import Case
from hoptrail.choosing.conventions import ANSWERS_BEHIND_A_VALUE, proper_places, with_summaries
from hoptrail.choosing.matching import choices_of_value, truth_of
from hoptrail.choosing.negation import NEGATION
from hoptrail.choosing.stated import Stated
from hoptrail.choosing.terms import is_chinese
from hoptrail.linking.names import Names
from hoptrail.results import Answer
from hoptrail.words import join_words, relation_words, split_words

if TYPE_CHECKING:
    from hoptrail.runtime.answerer import Answerer

_ABOUT = r"(?: (?:of|about|regarding) (?!these|the following)(.+?))?"
_WHICH_IS_TRUE = re.compile(
    rf"(?:which|what)(?: one)?(?: of)?(?: the following| these)?(?: statements?)?{_ABOUT} (?:is|are) "
    rf"(?:true|correct|accurate|(?P<false>false|wrong|untrue|incorrect|not true|not correct)){_ABOUT}"
    r"|(?:下列|以下|下面)?(?:关于(.+?)的?，?)?(?:下列|以下)?(?:哪.{1,2})?(?:说法|叙述|表述|描述|选项)?中?"
    r"[，,]?是?(?:正确|(?P<false_too>错误|不正确|有误|不对))的?(?:一项)?是?",
    re.IGNORECASE,
)
_ENDINGS = " .?:。？：()（）_"
_TRUE_OR_FALSE = re.compile(r"^(?i:true or false|true/false|判断题?|判断[对正][错误])[ :?,.：，]+")
_ASKS = re.compile(r"[?？吗]\W*$|^(?i:is|are|was|were|do|does|did|has|have|can)(?:n['’]?t)?\b")
_PRONOUN = re.compile(r"^(?:(?:he|she|it|they)\b|[他她它]|(?P<owner>his|her|its|their)\b)", re.IGNORECASE)


class _Judgement(NamedTuple):
    is_true: bool
    answers: list[Answer]
    confidence: float
    reading: str


def find_claims(paths: "Answerer", names: Names, case: Case) -> Stated | None:
    """None if the question is of neither form, or the facts do not settle it."""
    if match := _WHICH_IS_TRUE.fullmatch(case.question.rstrip(_ENDINGS)):
        subject = match[1] or match[3] or match[4]
        return _among_choices(paths, names, case, subject, not (match["false"] or match["false_too"]))
    claim = _TRUE_OR_FALSE.sub("", case.question)
    is_claim = claim != case.question or not _ASKS.search(claim)
    if not is_claim or not {True, False} <= set(map(truth_of, case.choices)):
        return None
    (judged,) = _judged(paths, names, [claim])
    if not judged:
        return None
    proofs = dict.fromkeys(choices_of_value(judged.is_true, case.choices), judged.answers)
    return Stated(proofs, judged.confidence, judged.reading)


def _among_choices(
    paths: "Answerer", names: Names, case: Case, subject: str | None, wanted: bool
) -> Stated | None:
    """The evidence for a false statement is the facts that bear the others out."""
    places = proper_places(case)
    claims = [_about(subject, case.choices[place]) for place in places]
    judged = {at: each for at, each in zip(places, _judged(paths, names, claims), strict=True) if each}
    right = {place: each for place, each in judged.items() if each.is_true == wanted}
    facts = [answer for each in judged.values() for answer in each.answers]
    if not facts:  # a graph that states none of them may just be about something else
        return None
    if len(judged) == len(places) - 1 and not right and not wanted and len(places) == len(case.choices):
        (left,) = set(places).difference(judged)
        reading = " and ".join(each.reading for each in judged.values())
        return Stated({left: facts}, min(each.confidence for each in judged.values()), f"not ({reading})")
    if len(judged) < len(places) and not right:
        return None
    deciding = right or judged
    proofs = with_summaries({place: each.answers or facts for place, each in right.items()}, facts, case)
    confidence = min(each.confidence for each in deciding.values())
    return Stated(proofs, confidence, "; ".join(each.reading for each in deciding.values()))


def _about(subject: str | None, choice: str) -> str:
    """A choice as a statement of its own, where the question has named what it is about."""
    if not subject or subject.casefold() in choice.casefold():
        return choice
    if pronoun := _PRONOUN.match(choice):
        return subject + "'s" * bool(pronoun["owner"]) + choice[pronoun.end() :]
    return f"{subject} {choice}" if choice[0].islower() or is_chinese(split_words(choice)) else choice


def _judged(paths: "Answerer", names: Names, claims: Sequence[str]) -> list[_Judgement | None]:
    cases = [Case(names, claim.rstrip(_ENDINGS), []) for claim in claims]
    questions = [
        ("{}吗？" if is_chinese(each.words) else "Is it true that {}?").format(each.affirmed or each.question)
        for each in cases
    ]
    judgements: list[_Judgement | None] = []
    for case, result in zip(cases, paths.answer(questions, ANSWERS_BEHIND_A_VALUE), strict=True):
        is_negated = case.affirmed is not None
        reading = f"not ({result.reading})" if is_negated else str(result.reading)
        judgement = _Judgement(result.value != is_negated, result.answers, result.confidence, reading)
        # With the negation in a relation's name, as in `not_allowed_in`, removing it says something else.
        is_denial = NEGATION.search(join_words(relation_words(result.reading or "")))
        is_settled = isinstance(result.value, bool) and not (is_negated and is_denial)
        judgements.append(judgement if is_settled else None)
    return judgements
