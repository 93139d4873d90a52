"""Many questions at once, `eval` and `update`."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from sections.asking import SIZES
from sections.cases import INPUTS, Case, Cell, command, copy_of, peak_megabytes, seconds, size_name
from sections.graphs import folder_of, kb_of, prepare_graphs
from sections.interfaces import over_http

CORNER = "Seconds (peak MB)"

_ASKING, _EVALUATING, _UPDATING = "400 questions at once", "`eval` of the same", "`update` of 100 facts"
_IN_A_REQUEST = 100


def prepare() -> None:
    prepare_graphs(*SIZES)


def cases() -> Iterator[Case]:
    tasks = {_ASKING: _ask, _EVALUATING: _evaluate, _UPDATING: _update}
    for task, millions, interface in product(tasks, SIZES, ("Python", "HTTP", "CLI")):
        if interface != "HTTP" or task == _ASKING:
            name = f"{task}, {size_name(millions)}, {interface}"
            yield Case(name, partial(_measure, task, tasks[task], millions, interface))


def _measure(task: str, work, millions: float, interface: str) -> list[Cell]:
    took = work(kb_of(millions), folder_of(millions) / "examples.jsonl", interface)
    return [(task, f"{size_name(millions)}: {interface}", f"{took:.2f} ({peak_megabytes(interface)})")]


def _opened(path: Path):
    import hoptrail

    kb = hoptrail.open(path)
    kb.warm_up()
    return kb


def _ask(path: Path, examples: Path, interface: str) -> float:
    if interface == "CLI":
        return seconds(command, "ask", path, "--file", examples, "--json")
    questions = [json.loads(line)["question"] for line in examples.read_text().splitlines()]
    if interface == "Python":
        return seconds(_opened(path).ask_many, questions)
    with over_http(path) as call:
        call("ask", {"question": ""})  # answered once the server is up
        requests = (questions[at : at + _IN_A_REQUEST] for at in range(0, len(questions), _IN_A_REQUEST))
        return sum(seconds(call, "ask", {"questions": each}) for each in requests)


def _evaluate(path: Path, examples: Path, interface: str) -> float:
    if interface == "CLI":
        return seconds(command, "eval", path, examples)
    return seconds(_opened(path).evaluate, examples)


def _update(path: Path, _: Path, interface: str) -> float:
    """In Python it is the second of two, since the first imports the readers."""
    with TemporaryDirectory(dir=INPUTS) as folder:
        path, files = copy_of(path, Path(folder, "kb")), [Path(folder, f"{name}.tsv") for name in "ab"]
        for file in files:
            file.write_text("".join(f"Work {file.stem}{n}\tdirector\tMaker {n % 9}x\n" for n in range(100)))
        if interface == "CLI":
            return seconds(command, "update", path, "--add", files[0])
        kb = _opened(path)
        kb.add(files[0])
        return seconds(kb.add, files[1])
