"""Names and aliases for the ids of entities and relations."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hoptrail.errors import HoptrailError
from hoptrail.formats.table import Row, column_name, table_rows
from hoptrail.formats.text import is_json_lines, json_records, json_text, read_text

Labels = dict[str, list[str]]
"""For each id, its name and then its aliases."""

_NAME_HEADINGS = ("name", "label", "title", "名称")


def read_labels(paths: Sequence[Path]) -> Labels:
    """Rows of id, name and any aliases. Further rows for an id add aliases."""
    labels: Labels = {}
    for path in paths:
        text = read_text(path)
        rows = _json_rows(path, text) if is_json_lines(path, text) else _delimited_rows(path, text)
        for number, (identifier, *names) in rows:
            if not identifier or not any(names):
                raise HoptrailError.at(path, number, "expected an id, then its name and any aliases.")
            labels[identifier] = list(dict.fromkeys([*labels.get(identifier, ()), *filter(None, names)]))
    return labels


def _delimited_rows(path: Path, text: str) -> list[Row]:
    rows = list(table_rows(path, text, columns=2))
    first = next((place for place, (_, cells) in enumerate(rows) if len(cells) > 1), None)
    if first is not None:
        identifier, name = map(column_name, rows[first][1][:2])
        if identifier == "id" and name in _NAME_HEADINGS:
            return rows[first + 1 :]
    return rows


def _json_rows(path: Path, text: str) -> Iterator[Row]:
    for number, record in json_records(path, text):
        fields = record if isinstance(record, dict) else {}
        aliases = fields.get("aliases")
        names = [*map(fields.get, _NAME_HEADINGS), *(aliases if isinstance(aliases, list) else [aliases])]
        yield number, [json_text(value) or "" for value in (fields.get("id"), *names)]
