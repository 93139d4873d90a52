"""Which choices are a given answer or value, however they are worded."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

from hoptrail.choosing.amounts import Span, amount_of
from hoptrail.choosing.case import Case
from hoptrail.choosing.terms import is_chinese, lemma
from hoptrail.graph.graph import Graph
from hoptrail.graph.segment import NodeKind
from hoptrail.linking.kernels import TYPO
from hoptrail.linking.names import Names
from hoptrail.literals import Literal, parse_literal
from hoptrail.results import Answer
from hoptrail.retrieval.measures import span_of
from hoptrail.units import unit_of
from hoptrail.words import split_words

_TRUTHS = {
    **dict.fromkeys(("yes", "true", "是", "是的", "对", "有", "正确"), True),
    **dict.fromkeys(("no", "false", "否", "不是", "不对", "不", "没有", "错", "错误"), False),
}
_FILLERS = frozenset(("a", "an", "the", "in", "at", "on", "to", "by", "from", "for", "of", "在"))
_LEAD_IN = re.compile(
    r"^(?:(?:it|he|she|they)(?:['’]s| is| was| are| were)?|both|only|(?:mr|mrs|ms|dr|prof)\.?) ",
    re.IGNORECASE,
)
_BETWEEN_ITEMS = re.compile(r",? and |, | & |; |[、，和与及]")
_INITIAL = re.compile(r"[^\W\d_](?:\. ?| )[^\W\d_]")
_INVERTED = re.compile(r"([^\W_][^,]*), ([^\W_][^,]*)")
_LETTER = re.compile(r"(?i:both )?\(?([A-H])\)?\.?")

Proofs = dict[int, list[Answer]]
"""For the place of each right choice, the answers that it names."""


def truth_of(choice: str) -> bool | None:
    return _TRUTHS.get("".join(split_words(re.split("[,，;]", choice)[0])))


def choices_of_value(value: float | bool, choices: Sequence[str]) -> list[int]:
    if isinstance(value, bool):
        return [place for place, choice in enumerate(choices) if truth_of(choice) is value]
    amounts = [(place, each) for place, choice in enumerate(choices) if (each := amount_of(choice))]
    if exact := [place for place, each in amounts if each.holds(value, _as_it_stands)]:
        return exact
    # A mean may be offered rounded, but 2 is not an answer of 2.4.
    digits = [len(match[1]) if (match := re.search(r"\.(\d+)", choice)) else 0 for choice in choices]
    return [at for at, each in amounts if digits[at] and each.holds(round(value, digits[at]), _as_it_stands)]


def choices_of_answers(answers: Sequence[Answer], names: Names, case: Case) -> Proofs:
    """A choice may list several answers, or the letters of other choices: then all must be right."""
    by_id, graph = {answer.id: answer for answer in answers}, names.graph
    measures, spans = _measures(graph, answers), cache(partial(_spans, graph))

    def named(text: str) -> Answer | None:
        identifiers = (graph.identify(node)[0] for node in nodes_named(names, case, text))
        if found := next((by_id[each] for each in identifiers if each in by_id), None):
            return found
        if not names.nodes(text) and (found := _person_named(answers, text)):
            return found
        if not (measures and (amount := amount_of(text))):
            return None
        held = (each for each, value, relation in measures if amount.holds(value, spans(relation)))
        return next(held, None)

    def item(text: str) -> Answer | None:
        letter = _LETTER.fullmatch(text)
        place = ord(letter[1]) - ord("A") if letter and not names.nodes(letter[1]) else None
        return named(text) if place is None else singles[place] if place < len(singles) else None

    singles, proofs = [named(choice) for choice in case.choices], {}
    for place, (choice, single) in enumerate(zip(case.choices, singles, strict=True)):
        items = _BETWEEN_ITEMS.split(choice)
        is_list = not single and len(items) > 1 and not names.nodes(choice)
        found = list(map(item, items)) if is_list else [single]
        if all(found):
            proofs[place] = list(filter(None, found))
    return proofs


def is_hinted(answers: Sequence[Answer], names: Names, case: Case) -> bool:
    """Whether a choice may be an answer in other words, as "the city of Berlin" is."""
    unnamed = [
        f" {' '.join(words)} "
        for choice, words in zip(case.choices, case.choice_words, strict=True)
        if not (names.nodes(choice) or amount_of(choice))
    ]
    labels = (split_words(answer.label) for answer in answers if unnamed)
    endings = (words if is_chinese(words) else words[-1:] for words in labels if words)
    return any(f" {' '.join(ending)} " in choice for ending in endings for choice in unnamed)


def nodes_named(names: Names, case: Case, choice: str) -> list[int]:
    """What a choice names as a whole; failing that, without a preposition or the question's own words.

    So "in Lisbon" and, for "which team?", "the Falcon team" are matched, but "New York" is not York.
    """
    if nodes := names.nodes(choice):
        return nodes
    words = split_words(_LEAD_IN.sub("", choice))
    needed = [at for at, word in enumerate(words) if word not in _FILLERS and lemma(word) not in case.terms]
    if not needed:
        return []
    runs = [
        (first - end, matches)
        for (first, end), matches in names.matches(words).items()
        if first <= needed[0] and needed[-1] < end and matches[0][2] != TYPO
    ]
    targets = [index.target(name) for index, name, _ in min(runs, key=lambda run: run[0])[1]] if runs else []
    closest = min((kind for _, kind in targets), default=0)
    return [node for node, kind in targets if kind == closest]


def _person_named(answers: Sequence[Answer], choice: str) -> Answer | None:
    """The answer that "S. Spielberg" or "Spielberg, Steven" stands for."""
    if inverted := _INVERTED.fullmatch(choice):
        choice = f"{inverted[2]} {inverted[1]}"
    elif not _INITIAL.match(choice):
        return None
    *given, surname = split_words(choice)

    def fits(answer: Answer) -> bool:
        own = split_words(answer.label)
        is_alike = len(own) == len(given) + 1 and own[-1] == surname
        return is_alike and all(each in (name, name[0]) for each, name in zip(given, own, strict=False))

    return next(filter(fits, answers), None)


def _measures(graph: Graph, answers: Sequence[Answer]) -> list[tuple[Answer, float, int]]:
    """The answers that are numbers or dates, each with its value and the relation that leads to it."""
    relations = graph.schema.relations
    numbers = {relation.id: number for number, relation in enumerate(relations) if relation.kind}
    return [
        (answer, literal.value, numbers[relation])
        for answer in answers
        for _, relation, tail in answer.evidence
        if tail == answer.id == answer.label and relation in numbers
        if (literal := parse_literal(tail)) and literal.kind == relations[numbers[relation]].kind
    ]


def _spans(graph: Graph, relation: int) -> Callable[[Literal], Span | None]:
    # Where the graph gives no unit, a choice's own says what it is.
    has_unit = unit_of(graph.schema.relations[relation])[0]
    return cache(lambda end: span_of(graph, end if has_unit else end._replace(unit=""), 2 * relation))


def _as_it_stands(end: Literal) -> Span | None:
    return (end.value, end.last or end.value) if end.kind == NodeKind.NUMBER else None
