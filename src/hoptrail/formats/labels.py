"""Names and aliases for the ids of entities and relations."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hoptrail.errors import HoptrailError
from hoptrail.formats.table import Row, split_header, table_rows
from hoptrail.formats.text import is_json_lines, json_records, json_text, read_text

Labels = dict[str, list[str]]
"""For each id, its name and then its aliases."""

_NAME_HEADINGS = ("name", "label", "title", "名称")
_NAMING = re.compile("name|label|title|alias|synonym|aka|名")


def read_labels(paths: Sequence[Path]) -> Labels:
    """Rows of id, name and any aliases. Further rows for an id add aliases."""
    labels: Labels = {}
    for path in paths:
        text = read_text(path)
        rows = _json_rows(path, text) if is_json_lines(path, text) else _delimited_rows(path, text)
        number = 0
        for number, (identifier, *names) in rows:
            if not identifier or not any(names):
                raise HoptrailError.at(path, number, "expected an id, then its name and any aliases.")
            labels[identifier] = list(dict.fromkeys([*labels.get(identifier, ()), *filter(None, names)]))
        if not number:
            raise HoptrailError(f"{path}: there are no labels in this file.")
    return labels


def _delimited_rows(path: Path, text: str) -> Iterator[Row]:
    return split_header(path, table_rows(path, text, columns=2), _columns)[1]


def _columns(names: list[str]) -> list[int] | None:
    """Where the id, the name and the aliases stand, if `names` is a header."""
    called = sorted(
        (name not in _NAME_HEADINGS, place) for place, name in enumerate(names) if _NAMING.search(name)
    )
    if "id" not in names or not called:
        return None
    return [names.index("id"), *(place for _, place in called)]


def _json_rows(path: Path, text: str) -> Iterator[Row]:
    for number, record in json_records(path, text):
        fields = record if isinstance(record, dict) else {}
        aliases = fields.get("aliases")
        names = [*map(fields.get, _NAME_HEADINGS), *(aliases if isinstance(aliases, list) else [aliases])]
        yield number, [json_text(value) or "" for value in (fields.get("id"), *names)]
