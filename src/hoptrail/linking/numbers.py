"""The numbers and dates in a question, whether or not the graph holds them."""

import re
from collections.abc import Iterator

from hoptrail.graph.segment import NodeKind
from hoptrail.linking.question import Question
from hoptrail.literals import Literal, parse_literal, plain_number

_DIGIT = re.compile(r"\d")
_LONGEST_DATE = 6  # words, in 2024年3月1日
_MULTIPLIERS = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_MULTIPLIERS |= {"百": 1e2, "千": 1e3, "万": 1e4, "亿": 1e8}
_SPELLED = {
    word: float(number)
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "一 两 三 四 五 六 七 八 九 十",
    )
    for number, word in enumerate(words.split(), 1)
}
# A spelled number is too often an ordinary word, except after one of these.
_BEFORE_A_BOUND = {"than", "least", "most", "over", "under", "exactly", "only", *"过于少多止到有"}


def find_literals(question: Question) -> Iterator[tuple[int, int, Literal]]:
    """The first word, the end word and the value of each, from left to right."""
    words, first = question.words, 0
    if _SPELLED.keys().isdisjoint(words) and not _DIGIT.search(question.text):
        return
    while first < len(words):
        if found := _date(question, first) or _number(question, first):
            yield first, *found
        first = found[0] if found else first + 1


def _date(question: Question, first: int) -> tuple[int, Literal] | None:
    words = question.words[first : first + _LONGEST_DATE]
    if len(words) > 1 and (words[0][0].isdigit() or words[1][0].isdigit()):
        for size in range(len(words), 2, -1):
            has_year = any(len(word) == 4 and word.isdigit() for word in (words[0], words[size - 1]))
            literal = has_year and parse_literal(question.excerpt(first, first + size))
            if literal and literal.kind == NodeKind.DATE:
                return first + size, literal
    return None


def _number(question: Question, first: int) -> tuple[int, Literal] | None:
    words, word, end = question.words, question.words[first], first + 1
    if word in _SPELLED and first and words[first - 1] in _BEFORE_A_BOUND:
        value = _SPELLED[word]
        if end < len(words) and words[end] in _SPELLED:  # 三十 is not 3
            return None
    elif word[-1].isdigit() and (literal := parse_literal(word)):
        if literal.kind == NodeKind.DATE:
            return end, literal
        value = literal.value
    else:
        return None
    while end < len(words) and words[end] in _MULTIPLIERS:
        value, end = value * _MULTIPLIERS[words[end]], end + 1
    return end, Literal(NodeKind.NUMBER, value, plain_number(value))
