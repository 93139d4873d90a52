"""Units of measurement: their spellings, the one that a relation's numbers are in, and conversion."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from hoptrail.graph.schema import Relation
from hoptrail.words import HAN, join_words, relation_words, spelled_names, split_words

MULTIPLIERS = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
MULTIPLIERS |= {"百": 1e2, "千": 1e3, "万": 1e4, "亿": 1e8}
ONES = "ones"
"""The unit of "3 million": it has none, but is surely not in a column's thousands or millions."""

_DAY, _YEAR = 86_400, 365.2425 * 86_400
# For each dimension, the spellings of each size. A star marks an optional plural. A spelling that stands in
# several dimensions ("pound") means whichever the other side has. No currency converts to another.
_SPELLINGS: dict[str, dict[float, str]] = {
    "length": {
        1e-9: "nm|nanometre*|nanometer*|纳米",
        1e-3: "mm|millimetre*|millimeter*|毫米",
        1e-2: "cm|centimetre*|centimeter*|厘米|公分",
        1: "m|metre*|meter*|米|公尺",
        1e3: "km*|kilometre*|kilometer*|公里|千米",
        0.0254: "inch|inches|英寸",
        0.3048: "ft|foot|feet|英尺",
        0.9144: "yd|yard*",
        1609.344: "mi|mile*|英里",
    },
    "area": {
        1: "m2|sqm|sq m|square metre*|square meter*|平方米|平米",
        1e4: "ha|hectare*|公顷",
        1e6: "km2|sq km|square km|square kilometre*|square kilometer*|平方公里|平方千米",
        0.09290304: "sqft|sq ft|square foot|square feet",
        4046.8564224: "acre*",
        2589988.110336: "sq mi|square mile*",
        2000 / 3: "亩",
    },
    "volume": {
        1e-3: "ml|millilitre*|milliliter*|毫升",
        1: "l|litre*|liter*|升",
        1e3: "m3|cubic metre*|cubic meter*|立方米",
    },
    "mass": {
        1e-6: "µg|mcg|microgram*|微克",
        1e-3: "mg|milligram*|毫克",
        1: "g|gram*|克",
        500: "斤",
        1e3: "kg*|kilo*|kilogram*|公斤|千克",
        1e6: "tonne*|ton*|吨",
        28.349523125: "oz|ounce*|盎司",
        453.59237: "lb*|pound*|磅",
        6350.29318: "stone*",
    },
    "time": {
        1e-3: "ms|millisecond*|毫秒",
        1: "sec*|second*|秒|秒钟",
        60: "min*|minute*|分钟",
        3600: "h|hr*|hour*|小时|个小时",
        _DAY: "day*|天",
        7 * _DAY: "week*|周|星期|个星期",
        _YEAR / 12: "month*|个月",
        _YEAR: "yr*|year*|年|岁|周岁",
        10 * _YEAR: "decade*",
    },
    "speed": {1: "km/h|kmh|kph|km per hour|kilometres per hour|kilometers per hour", 3.6: "m/s"}
    | {1.609344: "mph|miles per hour", 1.852: "knot*"},
    "temperature": {
        1: "°C|℃|celsius|degree* C|degree* celsius|摄氏度",
        5 / 9: "°F|℉|fahrenheit|degree* F|degree* fahrenheit|华氏度",
    },
    "data": {1e3: "KB|kilobyte*", 1e6: "MB|megabyte*", 1e9: "GB|gigabyte*", 1e12: "TB|terabyte*"},
    "power": {1: "W|watt*|瓦", 1e3: "kW|kilowatt*|千瓦", 1e6: "MW|megawatt*|兆瓦"},
    "energy": {
        1: "Wh",
        1e3: "kWh|千瓦时",
        1e6: "MWh",
        4184 / 3600: "kcal|calorie*|千卡|大卡",
        1 / 3.6: "kJ|千焦",
    },
    "charge": {1: "mAh|毫安时|毫安"},
    "frequency": {1: "Hz|hertz|赫兹", 1e3: "kHz", 1e6: "MHz", 1e9: "GHz"},
    "share": {1: "%|percent|per cent|pct", 0.1: "‰"},
    "money USD": {1: "$|US$|USD|dollar*|US dollar*|buck*|美元|美金", 0.01: "cent*"},
    "money HKD": {1: "HK$|HKD|港元|港币"},
    "money AUD": {1: "A$|AUD"},
    "money CAD": {1: "C$|CAD"},
    "money BRL": {1: "R$|BRL"},
    "money EUR": {1: "€|EUR|euro*|欧元", 0.01: "cent*"},
    "money GBP": {1: "£|GBP|pound*|英镑", 0.01: "pence"},
    "money CNY": {1: "¥|CNY|RMB|yuan|元|块|块钱|人民币"},
    "money JPY": {1: "¥|JPY|yen|日元"},
    "money CHF": {1: "CHF|franc*"},
    "money INR": {1: "₹|INR|rupee*"},
    "money KRW": {1: "₩|KRW|韩元"},
}
_LONGEST_SPELLING = 4  # words
_FREEZING = {("temperature", 5 / 9): 32}
_AGE = re.compile(r"\baged?\b|年龄|岁数|年纪")
_CALENDAR_YEARS = range(100, 3000)


class _Size(NamedTuple):
    dimension: str
    size: float


@cache
def _table() -> dict[str, list[_Size]]:
    table: dict[str, list[_Size]] = {}
    for dimension, sizes in _SPELLINGS.items():
        for size, spellings in sizes.items():
            forms = (each.replace("*", end) for each in spellings.split("|") for end in ("", "s"))
            for form in dict.fromkeys(join_words(split_words(each)) for each in forms):
                table.setdefault(form, []).append(_Size(dimension, size))
    return table


def unit_at(words: Sequence[str], first: int) -> tuple[str, int]:
    """The unit that these folded words spell from `first` on, if any, and the word after it."""
    for end in range(min(len(words), first + _LONGEST_SPELLING), first, -1):
        if (unit := join_words(list(words[first:end]))) in _table():
            if end + 1 < len(words) and words[end] == "per" and not is_money(unit):
                return f"{unit} per {words[end + 1]}", end + 2  # kilometres per litre are no length
            return unit, end
    return "", first


def is_money(unit: str) -> bool:
    return any(each.dimension.startswith("money") for each in _table().get(unit, ()))


def unit_of(relation: Relation) -> tuple[str, float]:
    """The unit of a relation's numbers, or "", and what one of them stands for: 1e6 in `sales_millions`."""
    return _stated(relation.unit) if relation.unit else _named(tuple(relation.names))


@lru_cache(4096)
def _stated(unit: str) -> tuple[str, float]:
    words, scale = split_words(unit), 1.0
    while words and words[0] in MULTIPLIERS and not unit_at(words, 0)[0]:
        scale *= MULTIPLIERS[words.pop(0)]
    return join_words(words), scale


@lru_cache(4096)
def _named(names: tuple[str, ...]) -> tuple[str, float]:
    for name in names:
        words = relation_words(name)
        if name.endswith(tuple(")）]")) and (bracket := re.search(r"[(（\[]([^()（）]+).$", name)):
            unit, scale = _stated(bracket[1])
            if unit in _table() or (not unit and scale > 1):
                return unit, scale
        found, scale, place = "", 1.0, 0
        while place < len(words):
            unit, end = unit_at(words, place)
            # Elsewhere in a name, a short spelling is mostly another word: min_age, 单元, 年份.
            is_clear = end == len(words) or (len(unit) > 3 and unit.endswith("s")) or is_money(unit)
            is_inside_a_word = len(unit) == 1 and HAN.match(unit) and name[-2:-1].isalpha()
            if unit and is_clear and not is_inside_a_word and "per" not in words[:place]:
                found = unit
            elif "per" not in words[:place] and words[place] not in ("百", "千", "hundred"):
                scale *= MULTIPLIERS.get(words[place].removesuffix("s"), 1)
            place = max(end, place + 1)
        if found or scale > 1:
            return found, scale
    return "year" if _AGE.search(spelled_names(names)) else "", 1.0


def may_hold_calendar_years(relation: Relation) -> bool:
    return unit_of(relation)[0] in ("", "year", "年") and not _AGE.search(spelled_names(relation.names))


def into_unit_of(relation: Relation, value: float, unit: str) -> float | None:
    """A quantity from a question as the relation would state it. None if the two cannot be compared."""
    own, scale = unit_of(relation)
    if not unit:  # "over 50" and "over 50,000,000" mean the same of a column in millions
        return value / scale if abs(value) >= scale else value
    is_calendar_year = not own and unit == "年" and value in _CALENDAR_YEARS
    needs_no_unit = own == "year" and unit not in _table()  # what follows a year or an age is just a word
    converted = value if unit == ONES or is_calendar_year or needs_no_unit else convert(value, unit, own)
    return None if converted is None else _tidy(converted / scale)


def from_unit_of(relation: Relation, value: float, unit: str) -> float | None:
    """One of the relation's numbers in a unit that a question asks for, or None."""
    own, scale = unit_of(relation)
    converted = convert(value * scale, own, unit) if own else convert(value, unit, own)
    return None if converted is None else _tidy(converted)


def convert(value: float, unit: str, wanted: str) -> float | None:
    """Units are as `unit_at` gives them; `wanted` is "" for numbers that have none."""
    table = _table()
    if not wanted:
        # Bare amounts of money are in the asker's currency, but bare heights may be metres or centimetres.
        is_amount = all(each.dimension.startswith("money") and each.size == 1 for each in table.get(unit, ()))
        return value if is_amount else None
    if unit.removesuffix("s") == wanted.removesuffix("s") and unit not in table:
        return value
    for ours in table.get(unit, ()):
        for theirs in table.get(wanted, ()):
            if ours.dimension == theirs.dimension:
                return (value - _FREEZING.get(ours, 0)) * ours.size / theirs.size + _FREEZING.get(theirs, 0)
    return None


def _tidy(number: float) -> float:
    """1.8 m is 180 cm, not a hair more."""
    return float(f"{number:.14g}")
