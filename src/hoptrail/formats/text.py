"""A file's text, and its lines as JSON records."""

import gzip
import json
import re
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chardet
import orjson

from hoptrail.errors import HoptrailError

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
# Numbers stay as typed, since they may be ids: 1.10 is not 1.1.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
_ARRAY_OF_RECORDS = re.compile(r"\s*\[\s*[\[{]")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")


def suffix_of(path: Path) -> str:
    """The ending that names the format, behind any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if path.suffix.lower() == ".gz" else data
    except (OSError, EOFError, zlib.error) as error:
        raise HoptrailError(
            f"{path}: cannot be read ({getattr(error, 'strerror', None) or error})."
        ) from None


def read_text(path: Path) -> str:
    data = read_bytes(path)
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise HoptrailError(f"{path}: this is not a text file; save it as CSV or TSV in UTF-8.")
    return plain_text(text.replace("\r\n", "\n").replace("\r", "\n"))


def plain_text(text: str) -> str:
    """Without differences that no one can see, and that would split one entity in two."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u200b", "").replace("\ufeff", "")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def is_json_lines(path: Path, text: str) -> bool:
    return suffix_of(path) in (".jsonl", ".ndjson", ".json") or text[:100].lstrip().startswith('{"')


def json_records(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """As `json_values`, with an object's keys in lower case."""
    for number, record in json_values(path, text):
        if isinstance(record, dict):
            record = {key.strip().lower(): value for key, value in record.items()}
        yield number, record


def json_values(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Each line's value, or each object or list in one array that is the whole file; and its line."""
    is_array = _ARRAY_OF_RECORDS.match(text)
    for number, line in _array_items(path, text) if is_array else numbered_lines(text):
        try:
            record = _JSON.decode(line)
            orjson.dumps(record)  # refuses half of a surrogate pair, which no later step could store
        except (ValueError, TypeError, RecursionError):
            raise HoptrailError.at(path, number, "expected one whole JSON value on each line.") from None
        yield number, record


def _array_items(path: Path, text: str) -> Iterator[tuple[int, str]]:
    number, counted, end = 1, 0, text.index("[") + 1
    while (start := end + len(_BETWEEN_ITEMS.findall(text, end, end + 1000)[0])) < len(text):
        number, counted = number + text.count("\n", counted, start), start
        if text[start] == "]" and not text[start + 1 :].strip():
            return
        try:
            end = _JSON.raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            break
        yield number, text[start:end]
    raise HoptrailError.at(path, number, "this JSON array is cut short or malformed.")


def json_text(value: object) -> str | None:
    """A JSON scalar as it was typed; None for null, a list or an object."""
    if isinstance(value, bool):
        return str(value).lower()
    return plain_text(value).strip() if isinstance(value, str) else None
