"""Numbers and dates as people write them, in files and in questions."""

import re
from datetime import date
from typing import NamedTuple

from hoptrail.graph.segment import NodeKind

EPOCH = date(1970, 1, 1)
YES_OR_NO = {"true": True, "yes": True, "是": True, "false": False, "no": False, "否": False}

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:end]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for end in (3, None)} | {"sept": 9}
_CURRENCY = r"(?:US|HK|[ACR])?\$|[€£¥￥₹₩]|USD|EUR|GBP|CNY|RMB|CHF|JPY"
_WEEKDAY = r"(?i:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"

COULD_BE_LITERAL = (
    rf"^(?:[-+−]?(?:{_CURRENCY})? ?[-−]?[.]?|{_WEEKDAY}(?i:{'|'.join(_MONTHS)})?\.? ?)\d.{{0,40}}$"
)
"""Matches whatever `readings` can read, so that a column can be sifted without Python."""

# Patterns are compiled on first use, since most questions hold no value.
_MEASURES = (
    r"[%‰€$£]|°[CF]?|℃|[kmµ]?g|[kcmn]?m|[kc]?m[²³2]|m[lL]|[lLh]|lbs?|oz|mi|ft|min|ms|mph|km/h|kcal|[KMGT]B"
    r"|[kM]?Wh?|mAh|[kMG]?Hz|[万亿]?(?:[美欧日港]?元|人|吨|平方公里|平方千米|平方米|公里|千米|米)|[万亿]"
    r"|[岁年天周秒分克斤个件页寸升瓦次集]|小时|分钟|[厘毫]米|[千毫]克|公斤|毫升|毫安时?|英寸|学[分时]|个月"
)
# After a space any lower-case word is a unit. Without one, "12b" and "1990s" are names.
_QUANTITY = (
    rf"([-+]?)(?:({_CURRENCY}) ?(-?))?([0-9.][0-9.,' ]*?(?:(?:(?<=\.[0-9])|(?=.[-+]))[eE][-+]?[0-9]{{1,2}})?)"
    rf"(?: ?({_MEASURES}|{_CURRENCY})| ([a-z]{{1,12}}))?"
)
# A leading zero marks a code ("007"), and four dotted groups a network address.
_WITH_POINT = (
    r"(0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:(?:,[0-9]{2})*(?:,[0-9]{3})+|(?:[' ][0-9]{3})+)|(?=\.))"
    r"(?:\.([0-9]+))?([eE][-+]?[0-9]+)?"
)
_WITH_COMMA = (
    r"(0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:(?:\.[0-9]{3}){1,2}(?:\.000|\.[0-9]{3}(?=,))*|(?:[' ][0-9]{3})+))"
    r"(?:,([0-9]+))?([eE][-+]?[0-9]+)?"
)
_GROUPING = str.maketrans("", "", ",.' ")
_PLAIN_SIGNS = str.maketrans("−\u202f\u2009’￥％０１２３４５６７８９．－／", "-  '¥%0123456789.-/")

_DAY, _MONTH, _YEAR = r"(?P<day>[0-9]{1,2})", r"(?P<month>[0-9]{1,2})", r"(?P<year>[0-9]{4})"
_ANY_YEAR, _NAMED, _TH = r"(?P<year>[0-9]{4}|[0-9]{2})", r"(?P<month>[A-Za-z]{3,9})\.?", "(?:st|nd|rd|th)?"
_TIME = (
    r"(?:[T ](?P<hour>[01]?[0-9]|2[0-3]):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9](?:\.[0-9]+)?))?"
    r"(?: ?(?P<half>[AaPp])[Mm])? ?(?P<zone>Z|[-+][0-9]{2}:?[0-9]{2})?|Z)?"
)
_EITHER_ORDER = f"{_DAY}[-/]{_MONTH}[-/]{_ANY_YEAR}{_TIME}"
_DATES = [
    form + _TIME
    for form in (
        f"{_YEAR} ?[-/.年] ?{_MONTH} ?[-/.月] ?{_DAY} ?[日号]?",
        rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}",
        rf"{_WEEKDAY}{_DAY}{_TH}\.?(?: of)?[- ]{_NAMED},?[- ]{_ANY_YEAR}",
        f"{_WEEKDAY}{_NAMED} {_DAY}{_TH},? {_YEAR}",
    )
]
_FIRST_SHORT_YEAR = 1930  # as spreadsheets read two digits


class Literal(NamedTuple):
    kind: NodeKind
    value: float
    """The number, or days since `EPOCH`, with the time of day as a fraction."""
    text: str = ""
    """Its plain spelling, which is its id in a KB."""
    unit: str = ""
    last: float | None = None
    """Where it is a period, as "the 1980s" is, `value` is its first year and this its last."""


def parse_literal(text: str) -> Literal | None:
    """None for anything else, and for a date such as 01/02/2024 that could be read two ways."""
    usual, other = readings(text)
    is_unclear = usual and other and usual != other and usual.kind == NodeKind.DATE
    return None if is_unclear else usual or other


def readings(text: str) -> tuple[Literal | None, Literal | None]:
    """With the day first or a decimal point; and with the month first or a decimal comma."""
    text = text if text.isascii() else text.translate(_PLAIN_SIGNS)
    if match := re.fullmatch(_EITHER_ORDER, text):
        return _date(match, match["day"], match["month"]), _date(match, match["month"], match["day"])
    if match := re.fullmatch(_QUANTITY, text):
        usual, other = _number(match, _WITH_POINT), _number(match, _WITH_COMMA)
        # Prices in dollars, pounds and yuan, and Chinese text, have a decimal point.
        if usual and (usual.unit in ("$", "£", "¥") or usual.unit >= "\u4e00"):
            return usual, usual if usual == other else None
        if usual or other:
            return usual, other
    for form in _DATES:
        if match := re.fullmatch(form, text):
            found = _date(match, match["day"], match["month"])
            return found, found
    return None, None


def _number(match: re.Match[str], notation: str) -> Literal | None:
    sign, before, inner_sign, digits, measure, word = match.groups("")
    parts = re.fullmatch(notation, digits)
    if not parts or (before and (measure or word)):
        return None
    whole, fraction, exponent = parts.groups("")
    sign = sign or inner_sign
    plain = (whole.translate(_GROUPING) or "0") + (fraction and f".{fraction}") + exponent
    value = float(sign + plain)
    plain = plain_number(abs(value)) if exponent else plain
    unit = before or measure or word
    if re.fullmatch(r".*[$€£¥₹₩]", unit):
        return Literal(NodeKind.NUMBER, value, sign + unit + plain, unit)
    gap = " " if unit.isascii() and unit[:1].isalpha() else ""
    is_plural = len(unit) > 2 and unit.endswith("s")  # 1 day, 2 days
    return Literal(NodeKind.NUMBER, value, sign + plain + gap + unit, unit[:-1] if is_plural else unit)


def plain_number(value: float) -> str:
    """To the 15 digits that a spreadsheet shows: 23, not 23.0, and 0.3, not 0.30000000000000004."""
    return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"


def _date(match: re.Match[str], day: str, month: str) -> Literal | None:
    year = int(match["year"])
    if len(match["year"]) == 2:
        year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
    try:
        found = date(year, int(month) if month.isdigit() else _MONTHS.get(month.lower(), 0), int(day))
    except ValueError:
        return None
    hour, minute, second = int(match["hour"] or 0), int(match["minute"] or 0), float(match["second"] or 0)
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] in "Pp")
    seconds = 3600 * hour + 60 * minute + second
    clock = f"T{hour:02}:{minute:02}:{f'{second:09.6f}'.rstrip('0').rstrip('.')}{match['zone'] or ''}"
    value = (found - EPOCH).days + seconds / 86400
    return Literal(NodeKind.DATE, value, found.isoformat() + (clock if seconds else ""))
