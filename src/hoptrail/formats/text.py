"""A file's text, and its lines as JSON records."""

import gzip
import json
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chardet
import orjson

from hoptrail.errors import HoptrailError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
# Numbers stay as typed, since they may be ids: 1.10 is not 1.1.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def suffix_of(path: Path) -> str:
    """The ending that names the format, behind any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        if path.suffix.lower() == ".gz":
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise HoptrailError(
            f"{path}: cannot be read ({getattr(error, 'strerror', None) or error})."
        ) from None
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise HoptrailError(f"{path}: this is not a text file; save it as CSV or TSV in UTF-8.")
    return _plain(text.replace("\r\n", "\n").replace("\r", "\n"))


def _plain(text: str) -> str:
    """Without differences that no one can see, and that would split one entity in two."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def is_json_lines(path: Path, text: str) -> bool:
    return suffix_of(path) in (".jsonl", ".ndjson", ".json") or text[:100].lstrip().startswith('{"')


def json_records(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Each line's value, with an object's keys in lower case."""
    for number, line in numbered_lines(text):
        try:
            record = _JSON.decode(line)
            orjson.dumps(record)  # refuses half of a surrogate pair, which no later step could store
        except (ValueError, TypeError, RecursionError):
            raise HoptrailError.at(path, number, "expected one whole JSON value on each line.") from None
        if isinstance(record, dict):
            record = {key.strip().lower(): value for key, value in record.items()}
        yield number, record


def json_text(value: object) -> str | None:
    """A JSON scalar as it was typed; None for null, a list or an object."""
    if isinstance(value, bool):
        return str(value).lower()
    return _plain(value).strip() if isinstance(value, str) else None
