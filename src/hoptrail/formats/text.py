"""A file's text, and its lines as JSON records."""

import codecs
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import filterfalse, islice
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from hoptrail.errors import HoptrailError
from hoptrail.formats.large_text import opened_bytes

BLOCK_BYTES = 1 << 22
_LINES_THAT_SHOW_AN_ENCODING = 1000
_LEAST_LEAD = 4  # a few short words may fit two encodings, and the likelier is then often the wrong one
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_WORD = re.compile(rb"[^\s,;]+[\s,;]?")
# Numbers stay as typed, since they may be ids: 1.10 is not 1.1.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
_ARRAY_OF_RECORDS = re.compile(r"\s*\[\s*[\[{]")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")


def suffix_of(path: Path) -> str:
    """The ending that names the format, behind any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    with opened_bytes(path) as file:
        return file.read()


def read_text(path: Path) -> str:
    return TextFile(path).text()


class TextFile:
    """Blocks of whole lines of `plain_text` in UTF-8, with no NUL and no CR. It can be read many times."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._kept = None
        if not path.is_file():  # a pipe can be read only once
            self._kept = list(self._raw())

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from map(_plain_block, whole_lines(self._in_utf8()))
        except UnicodeError:
            problem = "this is not a text file in one encoding; save it as CSV or TSV in UTF-8."
            raise HoptrailError(f"{self.path}: {problem}") from None

    def text(self) -> str:
        return b"".join(self).decode()

    def opening(self, size: int) -> str:
        text = ""
        for block in self:
            if len(text := text + block[: 4 * size].decode(errors="ignore")) >= size:
                break
        return text[:size]

    def _raw(self) -> Iterator[bytes]:
        if self._kept is not None:
            yield from self._kept
            return
        with opened_bytes(self.path) as file:
            while block := file.read(BLOCK_BYTES) + file.readline():
                yield block

    @cached_property
    def _encoding(self) -> str:
        import chardet

        sample, size = self._telling_part()
        best, *others = chardet.detect_all(
            sample, ignore_threshold=True, max_bytes=size, include_encodings=_ENCODINGS
        )
        if others and best["confidence"] < _LEAST_LEAD * others[0]["confidence"]:
            names = " or ".join(sorted(str(each["encoding"]) for each in (best, others[0])))
            raise HoptrailError(f"{self.path}: too little shows whether this is {names}; save it in UTF-8.")
        return codecs.lookup(best["encoding"] or "utf-8").name

    def _telling_part(self) -> tuple[bytes, int]:
        """A sample and how much of it to judge by. Words of ASCII say nothing, and would drown the others."""
        lines = (line for block in filterfalse(_is_ascii, self._raw()) for line in io.BytesIO(block))
        telling = list(islice(filterfalse(_is_ascii, lines), _LINES_THAT_SHOW_AN_ENCODING + 1))
        if not any(b"\0" in line for line in telling):  # UTF-16 cannot be cut at a byte
            telling = [
                b"".join(word for word in _WORD.findall(line) if not word.isascii()) for line in telling
            ]
        return b"".join(telling), sum(map(len, telling[:_LINES_THAT_SHOW_AN_ENCODING]))

    def _in_utf8(self) -> Iterator[bytes]:
        decoder = None
        for block in self._raw():
            if not (decoder or _is_ascii(block) or self._encoding.startswith("utf-8")):
                decoder = codecs.getincrementaldecoder(self._encoding)()
            yield decoder.decode(block).encode() if decoder else block
        if decoder:
            yield decoder.decode(b"", True).encode()


def _is_ascii(block: bytes) -> bool:
    return block.isascii() and b"\0" not in block


def whole_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same text, cut only at the ends of lines."""
    held = b""
    for piece in filter(None, pieces):
        if end := held.rfind(b"\n") + 1:
            yield held[:end]
        held = held[end:] + piece
    if held:
        yield held


def _plain_block(block: bytes) -> bytes:
    if b"\0" in block:
        raise UnicodeError
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Decoding is slow, and only what is not ASCII, with the letter that it may combine with, can matter.
    data = np.frombuffer(block, np.uint8)
    matters = data > 127
    matters[:-1] |= matters[1:].copy()
    excerpt = data[matters].tobytes().decode()
    return block if plain_text(excerpt) == excerpt else plain_text(block.decode()).encode()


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
