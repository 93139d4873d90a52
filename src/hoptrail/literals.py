"""Numbers and dates as people write them, in files and in questions."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from hoptrail.graph.segment import NodeKind

EPOCH = date(1970, 1, 1)

_NUMBER = re.compile(r"[+-]?(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.[0-9]+)?")
_DATE_FORMS = (
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y年%m月%d日",
    "%d.%m.%Y",
    "%d %B %Y",
    "%d %b %Y",
    "%B %d, %Y",
    "%b %d, %Y",
)


class Literal(NamedTuple):
    kind: NodeKind
    value: float
    """The number, or days since `EPOCH`."""


def parse_literal(text: str) -> Literal | None:
    """None for anything else, and for a date such as 01/02/2024 that could be read two ways."""
    if _NUMBER.fullmatch(text):
        return Literal(NodeKind.NUMBER, float(text.replace(",", "")))
    for form in _DATE_FORMS:
        with suppress(ValueError):
            return Literal(NodeKind.DATE, (datetime.strptime(text, form).date() - EPOCH).days)
    return None
