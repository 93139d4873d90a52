"""A UTF-8 file too large to hold, gzipped or not, read a part at a time."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from hoptrail.errors import HoptrailError


@contextmanager
def opened_bytes(path: Path) -> Iterator[gzip.GzipFile | io.BufferedReader]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except UnicodeError:
        raise HoptrailError(f"{path}: this is not text in UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise HoptrailError(
            f"{path}: cannot be read ({getattr(error, 'strerror', None) or error})."
        ) from None


@contextmanager
def opened_text(path: Path) -> Iterator[TextIO]:
    with opened_bytes(path) as file:
        yield io.TextIOWrapper(file, "utf-8-sig")
