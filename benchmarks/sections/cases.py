"""A case, its process, and the table that its figures go into."""

import multiprocessing
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

OUT = Path(__file__).parents[1] / "out"
INPUTS = OUT / "everything"
HOPTRAIL = [sys.executable, "-m", "hoptrail"]

Output = TypeVar("Output")
Cell = tuple[str, str, str]
"""A row, a column and a figure."""


class Case(NamedTuple):
    name: str
    measure: Callable[[], list[Cell]]


def in_own_process(work: Callable[[], Output]) -> Output:
    # The text model has its own benchmark, and would be a download of 1 GB here.
    settings = {"HOPTRAIL_TEXT_MODEL": "none"}
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, _set_environment, (settings,)) as pool:
        return pool.submit(work).result()


def _set_environment(settings: dict[str, str]) -> None:
    os.environ.update(settings)


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def command(*arguments: object) -> bytes:
    done = subprocess.run([*HOPTRAIL, *map(str, arguments)], capture_output=True)
    if done.returncode:
        raise RuntimeError(done.stderr.decode()[-500:])
    return done.stdout


def peak_megabytes(interface: str) -> int:
    """Resident, so with the pages of the KB that were touched. A command or a server must have ended."""
    who = resource.RUSAGE_SELF if interface == "Python" else resource.RUSAGE_CHILDREN
    return resource.getrusage(who).ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def copy_of(kb: Path, target: Path) -> Path:
    """Parts never change, so links to them will do."""
    shutil.rmtree(target, ignore_errors=True)
    return shutil.copytree(kb, target, copy_function=os.link, ignore=shutil.ignore_patterns("*.lock"))


def size_name(millions: float) -> str:
    return f"{millions:g}M" if millions >= 1 else f"{1000 * millions:g}k"


def table(corner: str, cells: Iterable[Sequence[str]]) -> str:
    """Rows and columns come in the order of their first cells."""
    figures = {(row, column): figure for row, column, figure in cells}
    rows, columns = (list(dict.fromkeys(key[axis] for key in figures)) for axis in (0, 1))
    lines = [
        [corner, *columns],
        *([row, *(figures.get((row, each), "") for each in columns)] for row in rows),
    ]
    header, *body = (f"| {' | '.join(line)} |" for line in lines)
    return "\n".join([header, "|---" * (1 + len(columns)) + "|", *body])
