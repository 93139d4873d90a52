"""Each kind of question, finding names, `--infer` and `choose`: milliseconds through each interface."""

import json
import statistics
import time
from collections.abc import Iterator
from functools import partial
from itertools import product

from sections.cases import Case, Cell, peak_megabytes, size_name
from sections.graphs import folder_of, kb_of, prepare_graphs
from sections.interfaces import INTERFACES

CORNER = "Median ms"
SIZES = (0.01, 10)

_COLD_RUNS, _SCANS = 2, 5
# These load more than plain questions do, so each has a process of its own.
_APART = ("`--infer`", "`choose`")


def prepare() -> None:
    prepare_graphs(*SIZES)


def cases() -> Iterator[Case]:
    for group, millions, interface in product(("questions", *_APART), SIZES, INTERFACES):
        name = f"{group}, {size_name(millions)}, {interface}"
        yield Case(name, partial(_measure, group, millions, interface))


def _measure(group: str, millions: float, interface: str) -> list[Cell]:
    kinds = json.loads((folder_of(millions) / "calls.json").read_text())
    kinds = {group: kinds[group]} if group in _APART else {k: v for k, v in kinds.items() if k not in _APART}
    if "a whole type" in kinds:  # each reads the whole graph
        del kinds["a whole type"][_SCANS:]
    if interface == "CLI":
        kinds = {kind: calls[:_COLD_RUNS] for kind, calls in kinds.items() if calls[0][0] != "find"}
    size, cells = size_name(millions), []
    with INTERFACES[interface](kb_of(millions)) as call:
        for kind, calls in kinds.items():
            times, results = [], []
            for tool, arguments in calls:
                began = time.perf_counter()
                results.append(call(tool, arguments))
                times.append(1000 * (time.perf_counter() - began))
            figure = _rounded(statistics.median(times))
            if interface == "Python":
                figure += f" ({_rounded(max(times))})"
                if calls[0][0] == "ask":
                    share = statistics.fmean(each.status == "answered" for each in results)
                    cells.append((kind, f"{size}: answered", f"{share:.0%}"))
            cells.append((kind, f"{size}: {interface}", figure))
    return [*cells, (f"*peak MB, {group}*", f"{size}: {interface}", str(peak_megabytes(interface)))]


def _rounded(milliseconds: float) -> str:
    return f"{milliseconds:,.{int(milliseconds < 10)}f}"
