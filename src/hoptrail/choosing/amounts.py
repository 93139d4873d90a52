"""The number or the date that a choice offers, or the range of them."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from hoptrail.linking.numbers import find_literals
from hoptrail.linking.question import Question
from hoptrail.literals import Literal
from hoptrail.words import join_words

_ENGLISH_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELLED = {
    **{word: number for number, word in enumerate(_ENGLISH_NUMBERS.split())},
    **{word: number for number, word in enumerate("零一二三四五六七八九十")},
    "两": 2,
    "none": 0,
}
_SPELLED_FIRST = re.compile(r"^(?:[a-z]+\b|[^\W\d])")
_ABOUT = re.compile(r"^(?:in|on|at(?! least| most)|exactly) |^在")
# What may follow a number that it does not change: "3 films" is 3, but "3 dozen" and 三十 are not.
_COUNTED = re.compile(r"(?!dozen|[多余以零一二三四五六七八九十])(?:[^\W\d]+(?: old)?)?")
_BETWEEN = re.compile(
    r"(?:between |from |从)?(.+?)(?: and | to | - |\s*[–~～到至]\s*|(?<=\d)-(?=\d))(.+?)(?:之间)?"
)
_OPEN_ENDED = {
    # Whether the number is the range's lower end, and whether it lies within.
    (True, False): r"(?:over|above|after|(?:more|greater) than|超过|[大多高晚]于) ?(.+)|(.+?)[之以]后",
    (True, True): r"(?:at least|至少) ?(.+)|(.+?)(?: or more| or later| and over|\+|及?以上)",
    (False, False): r"(?:under|below|before|(?:less|fewer) than|不[到足]|[小少低早]于) ?(.+)|(.+?)[之以]前",
    (False, True): r"(?:at most|up to|最多|不超过) ?(.+)|(.+?)(?: or less| or fewer| or earlier|及?以下)",
}

Span = tuple[float, float]


class Amount(NamedTuple):
    """One number if both ends are the same. An open end is None."""

    low: Literal | None
    high: Literal | None
    includes_ends: bool = True

    def holds(self, value: float, span_of: Callable[[Literal], Span | None]) -> bool:
        """`span_of` gives the least and the greatest that an end means, in the unit of `value`."""
        low = span_of(self.low) if self.low else (-math.inf, -math.inf)
        high = span_of(self.high) if self.high else (math.inf, math.inf)
        if not (low and high):
            return False
        return low[0] <= value <= high[1] if self.includes_ends else low[1] < value < high[0]


def amount_of(choice: str) -> Amount | None:
    text = _ABOUT.sub("", choice.lower().rstrip(".。"))
    for (is_lower, includes_end), pattern in _OPEN_ENDED.items():
        if (match := re.fullmatch(pattern, text)) and (end := _literal(match[1] or match[2])):
            return Amount(end, None, includes_end) if is_lower else Amount(None, end, includes_end)
    if only := _literal(text):
        return Amount(only, only)
    if match := _BETWEEN.fullmatch(text):
        # Read together, since the unit of "1 to 2 million" belongs to both ends.
        ends = find_literals(Question(f"{match[1]} to {match[2]}"), lambda word: word == "to")
        is_list = " and " in text and not text.startswith("between")
        if len(ends) == 2 and all(map(_literal, match.groups())) and not is_list:
            return Amount(ends[0].literal, ends[1].literal)
    return None


def _literal(text: str) -> Literal | None:
    question = Question(_SPELLED_FIRST.sub(lambda word: str(_SPELLED.get(word[0], word[0])), text))
    found = find_literals(question, lambda _: False)
    if len(found) != 1 or question.words[: found[0].first] not in ([], ["the"]):
        return None
    return found[0].literal if _COUNTED.fullmatch(join_words(question.words[found[0].unit_end :])) else None
