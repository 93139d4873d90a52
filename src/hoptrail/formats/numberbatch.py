"""ConceptNet Numberbatch's term vectors, in its English and its multilingual text format."""

from array import array
from collections.abc import Collection, Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np

from hoptrail.arrays import Array
from hoptrail.errors import HoptrailError
from hoptrail.formats.large_text import opened_text


def read_numberbatch(
    path: str | PathLike[str], language: str = "en", wanted: Collection[str] | None = None
) -> tuple[list[str], Array]:
    """The terms, as `ice_cream`, and a float32 row for each. Only the `wanted` ones are parsed."""
    wanted = None if wanted is None else frozenset(wanted)
    terms, values, width, has_language = [], array("f"), 0, False
    with opened_text(Path(path)) as file:
        for number, term, numbers in _entries(path, file):
            width = width or len(numbers.split())
            if term.startswith("/c/"):
                if not term.startswith(f"/c/{language}/"):
                    continue
                term = term.removeprefix(f"/c/{language}/")
            has_language = True
            if wanted is None or term in wanted:
                terms.append(term)
                values.frombytes(_vector(path, number, numbers, width).tobytes())
    if not has_language:
        raise HoptrailError(f'{path}: there are no vectors for the language "{language}" in this file.')
    return terms, np.frombuffer(values, np.float32).reshape(len(terms), width)


def _entries(path: str | PathLike[str], lines: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """Each line's number, term and unparsed numbers, past the line that gives the sizes."""
    promised, count = 0, 0
    for number, line in enumerate(lines, 1):
        term, _, numbers = line.strip(" \t\n").partition(" ")
        if not (count or promised) and term.isdecimal() and numbers.isdecimal():
            promised = int(term)
        elif numbers:
            count += 1
            yield number, term, numbers
        elif term:
            raise HoptrailError.at(path, number, "expected a term and its numbers, with spaces between.")
    if count < promised:
        raise HoptrailError(f"{path}: it is cut short, with {count:,} of its {promised:,} vectors.")


def _vector(path: str | PathLike[str], number: int, numbers: str, width: int) -> Array:
    try:
        vector = np.loadtxt([numbers], np.float32, comments=None, ndmin=1)
    except ValueError:
        vector = np.empty(0, np.float32)
    if len(vector) != width or not np.isfinite(vector).all():
        raise HoptrailError.at(path, number, f"expected a term and {width} numbers.")
    return vector
