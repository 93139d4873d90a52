"""A UTF-8 file too large to hold, gzipped or not, a line at a time."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from hoptrail.errors import HoptrailError


@contextmanager
def opened_text(path: Path) -> Iterator[TextIO]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield file
    except UnicodeError:
        raise HoptrailError(f"{path}: this is not text in UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise HoptrailError(
            f"{path}: cannot be read ({getattr(error, 'strerror', None) or error})."
        ) from None
