"""How many a superlative asks for: the three oldest, the first two, 最贵的三个."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hoptrail.units import unit_at

_MOST_ASKED_FOR = 100

_SPELLED = {
    word: number
    for words in ("two three four five six seven eight nine ten", "两 三 四 五 六 七 八 九 十")
    for number, word in enumerate(words.split(), 2)
}
_NUMBER = rf"(?P<number>{'|'.join(_SPELLED)}|[1-9][0-9]*)"
_EXTREME = r"(?:first|last|most|least|worst|\w+est)"
_PLURAL = r"(?:\w+s|people|men|women|children)"
_COUNTER = "[个位名家部款首种门本条座所]"
# Over words with a space after each. The group `spare` is what the question can do without.
_FORMS = [
    re.compile(form)
    for form in (
        rf"\b(?P<spare>top {_NUMBER} )(?=.*\b{_EXTREME} )",
        rf"\btop (?P<spare>{_NUMBER} )",
        rf"(?:^|\b(?:the|which|what|list|name|show|me|s) )(?P<spare>{_NUMBER} )(?:{_EXTREME} )",
        rf"\b(?:(?<!at )(?:most|least) \w+|first|last|worst|\w+est|which) (?P<spare>{_NUMBER} ){_PLURAL} ",
        rf"(?:最 (?:\w ){{1,4}}的|哪) (?P<spare>(?:前 )?{_NUMBER} {_COUNTER} )",
    )
]
# A reading applies its conditions first, so it cannot say which of the top three meet one.
_NARROWED = re.compile(r"\b(?:which|who|many|any) (?:of|among) |^(?:of|among) |最.*[中里]")


class Top(NamedTuple):
    size: int
    words: range
    """Those that say so."""


def find_top(words: Sequence[str]) -> Top | None:
    if not any(word in _SPELLED or word.isdigit() for word in words):
        return None
    text = "".join(f"{word} " for word in words)
    if _NARROWED.search(text):
        return None
    for match in filter(None, (form.search(text) for form in _FORMS)):
        size = _SPELLED.get(match["number"]) or int(match["number"])
        first, end = (text.count(" ", 0, place) for place in match.span("spare"))
        if size <= _MOST_ASKED_FOR and not (
            match["spare"].isascii() and unit_at(words, end)[0]
        ):  # the last 5 years
            return Top(size, range(first, end))
    return None
