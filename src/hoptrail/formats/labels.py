"""Names and aliases for the ids of entities and relations."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from hoptrail.errors import HoptrailError
from hoptrail.formats.files import read_sheets
from hoptrail.formats.frames import frame_sheet, is_frame, records_sheet
from hoptrail.formats.nouns import NAME_HEADINGS
from hoptrail.formats.sheet import PYTHON, SEVERAL, Sheet, column_name
from hoptrail.formats.sources import listed_sources
from hoptrail.formats.statements import Labels, Statements

log = logging.getLogger(__name__)

_ID_HEADINGS = ("id", "entity id", "identifier", "key", "编号")
_NAMING = re.compile("name|label|title|alias|synonym|aka|名")
_LISTING = re.compile("aliases|synonyms|别名")


def read_labels(given: Any) -> Labels:
    """Rows of id, name and any aliases, or a dict from ids to those. Further rows for an id add aliases."""
    found = Statements()
    for sheet in _sheets(given):
        sheet, places = _under_header(sheet)
        if sheet.cells.is_empty():
            raise HoptrailError(f"{sheet.origin}: there are no labels in this file.")
        lists = [
            _LISTING.search(column_name((sheet.header or [""] * sheet.width)[place])) for place in places[1:]
        ]
        for row, identifier, *cells in sheet.cells.select("row", *map(str, places)).iter_rows():
            if not identifier or not any(cells):
                raise sheet.origin.error(row, "expected an id, then its name and any aliases.")
            names = (
                name.strip()
                for cell, is_list in zip(cells, lists, strict=True)
                for name in (
                    re.split(f"[|;；、{SEVERAL}]", cell or "") if is_list else (cell or "").split(SEVERAL)
                )
            )
            found.name(identifier, names)
    return found.labels


def _sheets(given: Any) -> Iterator[Sheet]:
    for source in (
        [list(given.items())] * bool(given) if isinstance(given, Mapping) else listed_sources(given)
    ):
        if isinstance(source, str | PathLike):
            yield from read_sheets(Path(source))
        else:
            yield (
                frame_sheet(PYTHON, "", source)
                if is_frame(source)
                else records_sheet(PYTHON, "", enumerate(source, 1))
            )


def _under_header(sheet: Sheet) -> tuple[Sheet, list[int]]:
    """The rows of labels, and where the id, the name and the aliases stand."""
    for place, header in enumerate([sheet.header] if sheet.header else sheet.opening()):
        names = [column_name(cell) for cell in header]
        called = sorted(
            (name not in NAME_HEADINGS, n) for n, name in enumerate(names) if _NAMING.search(name)
        )
        if called and (ids := [names.index(each) for each in _ID_HEADINGS if each in names]):
            places = [ids[0], *(n for _, n in called)]
            last = max(n for n, name in enumerate(names) if name)
            runs_on = names[last].startswith("alias")  # one heading for any number of them
            places += range(last + 1, sheet.width) if runs_on else ()
            sheet = sheet if sheet.header else sheet.under(place, runs_on)
            if unread := sheet.unread(places):
                log.warning("%s: these columns are not read: %s.", sheet.origin, ", ".join(unread))
            return sheet, places
        if place and all(header) and len(header) > 2:
            break
    return replace(sheet, header=None), list(range(sheet.width))
