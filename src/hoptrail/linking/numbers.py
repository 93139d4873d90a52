"""The numbers, with their units, and the dates in a question, whether or not the graph holds them."""

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import offered_steps
from hoptrail.graph.segment import NodeKind
from hoptrail.linking.periods import find_periods, says_when
from hoptrail.linking.question import Mention, Question
from hoptrail.literals import Literal, parse_literal, plain_number
from hoptrail.units import MULTIPLIERS, ONES, convert, into_unit_of, is_money, unit_at
from hoptrail.words import spelled_names

_DIGIT = re.compile(r"\d")
_LONGEST_DATE = 6  # words, in 2024年3月1日
_NUMBER_AND_SUFFIX = re.compile(r"(-?[0-9][0-9.]*)([a-zμ]+[23]?)")
_LIKE_A_UNIT = re.compile(r"[a-z]{1,3}|[a-z]+s")
_SHORT_MULTIPLIERS = {"k": 1e3, "mn": 1e6, "bn": 1e9}
_IN_A_RANGE = {"and", "to", "or", "through", *"到至和与或"}
_TIMES = re.compile(r"decade|period|\bera\b|century|year|date|time|when|born|ed\b|[年代期纪]")
_HALVES = (["半"], ["and", "a", "half"])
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


class Quantity(NamedTuple):
    first: int
    end: int
    """Its words, less a unit that the model knows, which may tell it the relation: "over 30 years old"."""
    literal: Literal
    unit_end: int
    multiplier: float = 1


def find_literals(question: Question, is_familiar: Callable[[str], bool]) -> list[Quantity]:
    """From left to right. `is_familiar` tells the words that the model has met."""
    periods = {each.first: Quantity(*each, each.end) for each in find_periods(question.words)}
    if not periods and _SPELLED.keys().isdisjoint(question.words) and not _DIGIT.search(question.text):
        return []
    found = list(_quantities(question, periods, is_familiar))
    for place in range(len(found) - 1):
        low, high = found[place : place + 2]
        between = question.words[low.unit_end : high.first]
        if not low.literal.unit and low.literal.kind == high.literal.kind and _IN_A_RANGE.issuperset(between):
            # Both ends of "between 1 and 2 million" are millions, and of "1 to 2 km" kilometres.
            is_scaled = low.literal.value * high.multiplier <= high.literal.value
            value, unit = low.literal.value * (high.multiplier if is_scaled else 1), high.literal.unit
            if unit and between and not low.literal.last:
                found[place] = low._replace(literal=_literal(value, unit))
    return found


def with_quantity(
    graph: Graph, question: Question, mentions: list[Mention], quantity: Quantity, gain: float
) -> list[Mention]:
    """Its mention takes the place of those that spell the same number, with or without its unit."""
    first, end, literal, unit_end, _ = quantity
    if literal.last:
        period = Mention(first, end, question.span(first, end), {}, False, gain, literal=literal)
        return _with_period(graph, question, mentions, period)
    last = unit_end if literal.unit else first  # without a unit, a part of it may be meant
    same = [
        each
        for each in mentions
        if (each.first, each.end) == (first, end) or first <= each.first < each.end <= last
    ]
    is_plain = end == first + 1 and question.words[first][-1].isdigit()
    names = [each for each in same if not all(map(graph.kind, each.nodes))]
    if literal.unit and not is_plain and any((each.first, each.end) == (first, end) for each in names):
        return mentions  # 3M and 8 Mile
    same = [each for each in same if (each.first, each.end) == (first, end) or each not in names]
    nodes = {node: cost for each in same for node, cost in each.nodes.items() if _means(graph, node, literal)}
    gain = max([gain, *(each.gain for each in same if each.end == end)])
    left_out = min((each.left_out for each in same), default=math.inf)
    span = question.span(first, end)
    mention = Mention(first, end, span, nodes, False, gain, literal=literal, left_out=left_out)
    return [*(each for each in mentions if each not in same), mention]


def _with_period(graph: Graph, question: Question, mentions: list[Mention], period: Mention) -> list[Mention]:
    """The graph may have the name "1980s" too. "In the 1980s" can mean it as a decade, but not as a tag."""
    within = [each for each in mentions if period.first <= each.first < each.end <= period.end]
    names = [each for each in within if (each.first, each.end) == (period.first, period.end)]
    if says_when(question.words, period.first):
        names = [each for each in names if any(_is_a_time(graph, node) for node in each.nodes)]
    return [*(each for each in mentions if each not in within), *names, period]


def _is_a_time(graph: Graph, node: int) -> bool:
    steps = (step for step in offered_steps(graph.adjacency, node).tolist() if step & 1)
    return any(_TIMES.search(spelled_names(graph.schema.relations[step >> 1].names)) for step in steps)


def _means(graph: Graph, node: int, literal: Literal) -> bool:
    """Whether a node that is spelled like `literal` means the same: 24 months are not the age 24."""
    if not literal.unit or graph.kind(node) != NodeKind.NUMBER:
        return True
    relations = (graph.schema.relations[step >> 1] for step in offered_steps(graph.adjacency, node).tolist())
    own = parse_literal(graph.identify(node)[0])
    return all(own and into_unit_of(each, literal.value, literal.unit) == own.value for each in relations)


def _quantities(
    question: Question, periods: dict[int, Quantity], is_familiar: Callable[[str], bool]
) -> Iterator[Quantity]:
    first = 0
    while first < len(question.words):
        if (
            found := periods.get(first)
            or _date(question, first)
            or _quantity(question.words, first, is_familiar)
        ):
            yield found
        first = found.unit_end if found else first + 1


def _date(question: Question, first: int) -> Quantity | None:
    words = question.words[first : first + _LONGEST_DATE]
    if len(words) > 1 and (words[0][0].isdigit() or words[1][0].isdigit()):
        for size in range(len(words), 2, -1):
            has_year = any(len(word) == 4 and word.isdigit() for word in (words[0], words[size - 1]))
            literal = has_year and parse_literal(question.excerpt(first, first + size))
            if literal and literal.kind == NodeKind.DATE:
                return Quantity(first, first + size, literal, first + size)
    return None


def _quantity(words: list[str], first: int, is_familiar: Callable[[str], bool]) -> Quantity | None:
    if not (found := _measured(words, first)) or found.literal.kind == NodeKind.DATE:
        return found
    value, unit, end = found.literal.value, found.literal.unit, found.unit_end
    if unit in ("", ONES):
        # A strange word may be a unit all the same, which a relation with a unit of its own cannot ignore.
        is_strange = end < len(words) and not is_familiar(words[end])
        is_strange = is_strange and not unit and bool(_LIKE_A_UNIT.fullmatch(words[end]))
        return found._replace(literal=found.literal._replace(unit=words[end])) if is_strange else found
    if half := next((each for each in _HALVES if words[end : end + len(each)] == each), None):
        value, end = value + 0.5, end + len(half)
    elif end < len(words) and (rest := _measured(words, end)):
        if unit == "米" and not rest.literal.unit and words[end].isdigit():  # 1米8
            value, end = value + float(f"0.{words[end]}"), end + 1
        elif (
            rest.literal.unit and 0 < (more := convert(rest.literal.value, rest.literal.unit, unit) or 0) < 1
        ):
            value, end = value + more, rest.unit_end  # 5 feet 10 inches
    if end == found.unit_end and found.end < end and all(map(is_familiar, words[found.end : end])):
        return found
    end += words[end : end + 1] == ["old"]
    return Quantity(found.first, end, _literal(value, unit), end, found.multiplier)


def _measured(words: list[str], first: int) -> Quantity | None:
    """A number, with the currency before it, or the multipliers and the unit after it."""
    currency, place = unit_at(words, first)
    # Before a number only a sign is a currency: "Euro 2016" is none, and "a $5 fee" is not Australian.
    if not is_money(currency) or currency[-1].isalpha() or words[first] == "a" or place == len(words):
        currency, place = "", first
    word, end, suffix = words[place], place + 1, ""
    if word in _SPELLED and place and words[place - 1] in _BEFORE_A_BOUND:
        value = _SPELLED[word]
        if end < len(words) and words[end] in _SPELLED:  # 三十 is not 3
            return None
    else:
        if joined := _NUMBER_AND_SUFFIX.fullmatch(word):
            word, suffix = joined.groups()
        if not word[-1].isdigit() or not (literal := parse_literal(word)):
            return None
        if literal.kind == NodeKind.DATE:
            return Quantity(place, end, literal, end)
        value = literal.value
    multiplier = 1e6 if currency and suffix == "m" else _SHORT_MULTIPLIERS.get(suffix, 1)
    if suffix and multiplier == 1:
        unit, size = unit_at([suffix, *words[end:]], 0)
        return Quantity(first, end + size - 1, _literal(value, unit), end + size - 1) if unit else None
    if words[end : end + 3] == _HALVES[1]:
        value, end = value + 0.5, end + 3
    while end < len(words) and words[end] in MULTIPLIERS and not unit_at(words, end)[0]:
        multiplier, end = multiplier * MULTIPLIERS[words[end]], end + 1
    unit, unit_end = (currency, end) if currency else unit_at(words, end + (words[end : end + 1] == ["多"]))
    literal = _literal(value * multiplier, unit or ONES * (multiplier > 1))
    return Quantity(first, end, literal, unit_end if unit else end, multiplier)


def _literal(value: float, unit: str) -> Literal:
    """Its text is for the reading."""
    text = plain_number(value)
    if is_money(unit) and not unit[-1].isalpha():
        text = unit.replace(" ", "").upper() + text
    elif unit not in ("", ONES):
        text += f" {unit}" if unit[0].isascii() and unit[0].isalpha() else unit.replace(" ", "")
    return Literal(NodeKind.NUMBER, value, text, unit)
