"""The user's choices of how files are read, from options and from a mapping file."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import orjson

from hoptrail.errors import HoptrailError
from hoptrail.formats.text import read_text

NO_KEY = "none"
WHOLE_TABLE = "*"
_SPELLINGS = {"date": ("dmy", "mdy"), "number": ("point", "comma")}
_TABLE_FIELDS: dict[str, tuple[type, ...]] = {
    "key": (str,),
    "name": (str, list),
    "kind": (str,),
    "skip": (str, list),
    "rename": (dict,),
    "links": (dict,),
    "split": (dict,),
}


@dataclass(slots=True)
class Plan:
    """How an ordinary table is read. A KB saves these, so that later rows are read as the first were."""

    table: str
    columns: list[str]
    kind: str = ""
    """Tables of one kind describe the same things."""
    key: str = ""
    """Empty where each row is a record."""
    name: list[str] = field(default_factory=list)
    skip: list[str] = field(default_factory=list)
    rename: dict[str, str] = field(default_factory=dict)
    links: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For a column, the table and the column that its cells refer to."""
    split: dict[str, str] = field(default_factory=dict)
    """For a column, the characters that stand between its values; empty for "never"."""
    is_scoped: bool = False
    """Whether ids are KIND/KEY."""
    repeats_keys: bool = False
    is_link_table: bool = False

    def properties(self) -> list[str]:
        return [
            each
            for each in self.columns
            if each not in (self.key, *self.skip, *self.name[:1] * (len(self.name) == 1))
        ]

    def to_toml(self) -> str:
        """The same as a mapping file has it."""

        def toml(value: object) -> str:
            if isinstance(value, dict):
                return "{ " + ", ".join(f"{toml(key)} = {toml(item)}" for key, item in value.items()) + " }"
            return orjson.dumps(value).decode()

        links = {column: ".".join(target) for column, target in self.links.items()}
        fields = {name: getattr(self, name) for name in _TABLE_FIELDS} | {
            "key": self.key or NO_KEY,
            "links": links,
        }
        return "\n".join([f"[{toml(self.table)}]", *(f"{key} = {toml(v)}" for key, v in fields.items() if v)])


@dataclass(slots=True)
class Options:
    keys: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    dates: str | None = None
    decimal: str | None = None
    values: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    language: str = "en"
    """The one to take from ConceptNet's assertions."""
    table: str | None = None
    """The KB's table that an update's rows belong to."""
    are_saved: bool = False
    """Choices from an earlier build may name what these files lack."""

    def is_other_spelling(self, sort: str) -> bool | None:
        given = self.dates if sort == "date" else self.decimal
        return None if given is None else given == _SPELLINGS[sort][1]


def parse_options(
    key: str | Iterable[str] = (),
    link: str | Iterable[str] | Mapping[str, str] = (),
    mapping: str | PathLike[str] | Mapping[str, Any] | None = None,
    columns: str | Iterable[str] = (),
    dates: str | None = None,
    decimal: str | None = None,
    values: str | Iterable[str] = (),
    ids: str | Iterable[str] = (),
    language: str = "en",
) -> Options:
    """The keywords that `build` and `update` share."""
    links = (
        [f"{column}={table}" for column, table in link.items()] if isinstance(link, Mapping) else listed(link)
    )
    if odd := [each for each in links if not all(each.partition("="))]:
        raise HoptrailError(f"--link takes COLUMN=TABLE, not {odd[0]!r}.")
    chosen = [str(each).strip() for each in (columns.split(",") if isinstance(columns, str) else columns)]
    if len(chosen) not in (0, 3, 4):
        raise HoptrailError("--columns takes HEAD,RELATION,TAIL and perhaps a weight, as names or numbers.")
    for option, given, allowed in (
        ("dates", dates, _SPELLINGS["date"]),
        ("decimal", decimal, _SPELLINGS["number"]),
    ):
        if given not in (None, *allowed):
            raise HoptrailError(f"--{option} takes {' or '.join(allowed)}, not {given!r}.")
    tables, language = _tables(mapping), language.strip().lower()
    return Options(listed(key), links, tables, chosen, dates, decimal, listed(values), listed(ids), language)


def listed(given: str | Iterable[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


def _tables(mapping: str | PathLike[str] | Mapping[str, Any] | None) -> dict[str, dict[str, Any]]:
    place = "The mapping"
    if isinstance(mapping, str | PathLike):
        place = str(mapping)
        try:
            mapping = tomllib.loads(read_text(Path(mapping)))
        except tomllib.TOMLDecodeError as error:
            raise HoptrailError(f"{place}: this is not TOML ({error}).") from None
    for table, choices in (mapping or {}).items():
        if not isinstance(choices, Mapping):
            raise HoptrailError(f"{place}: {table} must stand under the name of its table, as in [staff].")
        for name, value in choices.items():
            if name not in _TABLE_FIELDS:
                raise HoptrailError(
                    f"{place}: [{table}] has {name!r}; choose from {', '.join(_TABLE_FIELDS)}."
                )
            items = (
                value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
            )
            if not isinstance(value, _TABLE_FIELDS[name]) or not all(isinstance(item, str) for item in items):
                shape = '{ COLUMN = "..." }' if dict in _TABLE_FIELDS[name] else '"..."'
                raise HoptrailError(f"{place}: in [{table}], write {name} = {shape}.")
    return {table: dict(choices) for table, choices in (mapping or {}).items()}
