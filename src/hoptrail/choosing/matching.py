"""Which choices are a given answer or value, however they are worded."""

import re
from collections.abc import Sequence

from hoptrail.choosing.case import Case
from hoptrail.choosing.terms import lemma
from hoptrail.graph.segment import NodeKind
from hoptrail.linking.kernels import TYPO
from hoptrail.linking.names import Names
from hoptrail.literals import parse_literal
from hoptrail.results import Answer
from hoptrail.words import split_words

_YES = ("yes", "true", "是", "是的", "对", "有", "正确")
_NO = ("no", "false", "否", "不是", "不对", "不", "没有", "错", "错误")
_ENGLISH_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {
    **{word: number for number, word in enumerate(_ENGLISH_NUMBERS.split())},
    **{word: number for number, word in enumerate("零一二三四五六七八九十")},
    "两": 2,
    "none": 0,
}
# A number, and at most its unit: "3 films" is 3, but "more than 3" and "3 million" are not.
_QUANTITY = re.compile(
    r"[$€£¥]?([+-]?\d[\d,.]*\d|[+-]?\d|[a-z]+\b|[^\W\d])\s*"
    r"(?!hundred|thousand|[mb]illion|dozen|[km]$|[多余以十百千万亿])(?:[^\W\d]+(?: old)?|%)?\.?"
)
_FILLERS = frozenset(("a", "an", "the", "in", "at", "on", "to", "by", "from", "for", "of", "在"))


def _quantity(choice: str) -> float | None:
    if not (match := _QUANTITY.fullmatch(choice.lower())):
        return None
    literal = parse_literal(match[1])
    return literal.value if literal else _NUMBERS.get(match[1])


def choices_of_value(value: float | bool, choices: Sequence[str]) -> list[int]:
    if isinstance(value, bool):
        wanted = _YES if value else _NO
        openings = ["".join(split_words(re.split("[,，;]", choice)[0])) for choice in choices]
        return [place for place, opening in enumerate(openings) if opening in wanted]
    numbers = [_quantity(choice) for choice in choices]
    if value in numbers:
        return [place for place, number in enumerate(numbers) if number == value]
    # A mean may be offered rounded, but 2 is not an answer of 2.4.
    digits = [len(match[1]) if (match := re.search(r"\.(\d+)", choice)) else 0 for choice in choices]
    return [place for place, kept in enumerate(digits) if kept and numbers[place] == round(value, kept)]


def choices_of_answers(answers: Sequence[Answer], names: Names, case: Case) -> dict[int, list[Answer]]:
    by_id = {answer.id: answer for answer in answers}
    amounts = [_quantity(choice) for choice in case.choices]
    by_amount: dict[float | None, tuple[str, Answer]] = {}
    for answer in answers if any(amount is not None for amount in amounts) else ():
        if (
            answer.id == answer.label
            and (literal := parse_literal(answer.id))
            and literal.kind == NodeKind.NUMBER
        ):
            by_amount[literal.value] = literal.unit, answer
    found = {}
    for place, (choice, amount) in enumerate(zip(case.choices, amounts, strict=True)):
        named = [names.graph.identify(node)[0] for node in nodes_of_choice(names, case, place)]
        if matches := [by_id[identifier] for identifier in named if identifier in by_id]:
            found[place] = matches[:1]
        elif amount in by_amount:
            (unit, answer), offered = by_amount[amount], parse_literal(choice)
            if not (unit and offered and offered.unit) or unit.rstrip("s") == offered.unit.rstrip("s"):
                found[place] = [answer]
    return found


def nodes_of_choice(names: Names, case: Case, place: int) -> list[int]:
    """What a choice names as a whole; failing that, without a preposition or the question's own words.

    So "in Lisbon" and, for "which team?", "the Falcon team" are matched, but "New York" is not York.
    """
    if nodes := names.nodes(case.choices[place]):
        return nodes
    words = case.choice_words[place]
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
