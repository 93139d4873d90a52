"""Runs of years that a question names: the 1980s, the 19th century, 八十年代, their thirties."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hoptrail.graph.segment import NodeKind
from hoptrail.literals import Literal

_TENS = "twenties thirties forties fifties sixties seventies eighties nineties"
_ORDINALS = "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
_SPELLED = {
    **{word: 10 * number for number, word in enumerate(_TENS.split(), 2)},
    **{word: number for number, word in enumerate([*_ORDINALS.split(), "twenty first"], 13)},
    **{f"{digit} 十": 10 * number for number, digit in enumerate("二三四五六七八九", 2)},
    **{f"十 {digit}": number for number, digit in enumerate("一二三四五六七八九", 11)},
    "二 十 一": 21,
}
_SIGNS = re.compile(r"0s|0 s |ties |century|年 代|世 纪|多 岁")
_BEFORE_OUR_ERA = re.compile(r" (?:b ?c ?e?|元 前) ")
_TEN = rf"(?:[1-9]0(?= ?s )|{_TENS.replace(' ', '|')})"
_CHINESE_TEN = "(?:[1-9]0|[二三四五六七八九] 十)"
_CENTURY = "|".join(["[12]?[0-9]", *reversed(_SPELLED)])
# Over words with a space on each side. The group `all` is the period's own words.
# They are compiled on first use, since most questions name no period.
_FORMS = (
    rf" (?:his|her|their) (?:(?:early|mid|late) )?(?P<all>(?P<age>{_TEN})(?: ?s)?) ",
    rf" (?P<all>(?P<age>{_CHINESE_TEN}) 多 岁) ",
    r" (?P<all>(?P<year>(?:1[0-9]|20)[0-9]0)(?: ?s| 年 代)) ",
    # "Under 30s" is seconds or people, so a short decade counts only after these.
    rf" (?:the|early|mid|late|which|what|many|(?:[0-9]+ ?s|[a-z]+ties) (?:and|or|to))"
    rf"(?= (?P<all>(?P<ten>{_TEN})(?: ?s)?) )",
    rf" (?P<all>(?:(?:(?P<century>{_CENTURY})|上|上 个) 世 纪 (?:的 )?)?(?P<ten>{_CHINESE_TEN}) 年 代) ",
    rf" (?P<all>(?P<century>{_CENTURY})(?:(?:st|nd|rd|th)? century| 世 纪)) ",
)
_WHEN = re.compile(
    r"(?<!\bset )(?<!\bplace )\b(?:in|during|from|before|after|since|until|throughout|of)"
    r" the(?: early| mid| late)?$"
)
_OPENS_A_RANGE = re.compile(r"\bbetween(?: the)?$")
_UP_TO = re.compile(r"to\b|through|[到至]")
_JOINS = re.compile(rf"(?:and|or|[和与或]|{_UP_TO.pattern})(?: the)?")
_USUAL_CENTURY = 20
_FIRST_CLEAR_TEN = 30  # the twenties are also those of this century
_UNCLEAR_YEAR = 1900  # the 1900s are ten years, or a hundred


class Period(NamedTuple):
    first: int
    end: int
    literal: Literal


def find_periods(words: Sequence[str]) -> list[Period]:
    """From left to right. "The 70s and 80s" is one."""
    text = "".join(f" {word}" for word in words) + " "
    periods: list[Period] = []
    if not _SIGNS.search(text) or _BEFORE_OUR_ERA.search(text):
        return periods
    for period in sorted(_each_period(text)):
        if periods and (both := _joined(words, periods[-1], period)):
            periods[-1] = both
        else:
            periods.append(period)
    return periods


def says_when(words: Sequence[str], first: int) -> bool:
    """Whether the period that starts here is a time, and not a topic or a title."""
    return bool(_WHEN.search(" ".join(words[:first])))


def _each_period(text: str) -> Iterator[Period]:
    taken: set[int] = set()
    for match in (match for form in _FORMS for match in re.finditer(form, text)):
        first, end = (text.count(" ", 1, place) for place in (match.start("all"), match.end("all") + 1))
        if taken.isdisjoint(range(first, end)) and (literal := _literal(match.groupdict())):
            yield Period(first, end, literal)
        taken.update(range(first, end))


def _joined(words: Sequence[str], one: Period, other: Period) -> Period | None:
    before, between = " ".join(words[: one.first]), " ".join(words[one.end : other.first])
    early, late = one.literal, other.literal
    opening = _OPENS_A_RANGE.search(before)
    if not _JOINS.fullmatch(between) or early.unit != late.unit or late.value < early.value:
        return None
    if not (opening or _UP_TO.match(between) or late.value - 1 == early.last):
        return None
    first = one.first - (len(opening[0].split()) if opening else 0)
    return Period(
        first, other.end, _years(int(early.value), int((late.last or 0) - early.value) + 1, early.unit)
    )


def _literal(groups: dict[str, str | None]) -> Literal | None:
    age, year, ten, century = (
        (_SPELLED.get(text) or int(text)) if (text := groups.get(name)) else 0
        for name in ("age", "year", "ten", "century")
    )
    if age:
        return _years(age, 10, "years")
    if year:
        is_century = year % 100 == 0 and year < _UNCLEAR_YEAR
        return None if year == _UNCLEAR_YEAR else _years(year, 100 if is_century else 10)
    if not century and ten < _FIRST_CLEAR_TEN:
        return None
    return _years(100 * ((century or _USUAL_CENTURY) - 1) + ten, 10 if ten else 100)


def _years(first: int, count: int, unit: str = "") -> Literal:
    last = first + count - 1
    return Literal(NodeKind.NUMBER, first, f"{first} to {last} {unit}".strip(), unit, last)
