"""Kills writers at random moments and checks the KB: python benchmarks/kills.py [KILLS]

A writer reports each change that it makes to the KB's folder. At a report drawn at random, and a random
moment of up to 2 ms later, it gets SIGKILL. What is left must be the old KB or the new one, and must take
another write.
"""

import multiprocessing
import os
import random
import runpy
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle
from multiprocessing.connection import Connection
from pathlib import Path

import hoptrail
from hoptrail import updating
from hoptrail.folder import Writer, is_kb, read_manifest
from hoptrail.graph.unpacking import stated_facts
from hoptrail.teaching import saved_examples

FIXTURE = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "fixtures" / "make_format_1.py"))
QUICK = {"width": 16, "practice": 100, "practice_epochs": 1, "example_steps": 2}
FACTS = [(f"Person {number}", "team", f"Team {number % 7}") for number in range(50)]
EXAMPLE = {"question": "which city has Falcon?", "answers": ["Lisbon"]}

WRITES = {
    "first build": lambda path: hoptrail.build(FACTS, path, train=False),
    "build again": lambda path: hoptrail.build(FACTS, path, train=False, discard_updates=True),
    "build and train": lambda path: hoptrail.build(FIXTURE["TABLES"], path, seed=1, discard_updates=True),
    "train": lambda path: hoptrail.open(path).train([EXAMPLE], seed=2),
    "update": lambda path: hoptrail.open(path).update(add=FACTS, remove=[("Heron", "city", "Oslo")]),
    "compact": lambda path: hoptrail.open(path).update(add=FACTS, compact=True),
}
TURNS = [*WRITES, "update", "train", "build again", "update"]


def write(name: str, path: Path, reports: Connection) -> None:
    def report(event: str, arguments: tuple) -> None:
        is_writing = (
            event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and str(path) in str(arguments[0])
        )
        if is_writing or event in ("os.rename", "os.remove", "os.rmdir"):
            reports.send_bytes(b"")

    updating.SMALL_GRAPH = 0
    sys.addaudithook(report)
    WRITES[name](path)


def state(path: Path) -> object:
    """Everything that the KB holds, after reading all of it."""
    if not is_kb(path):
        return None
    kb = hoptrail.open(path)
    graph, info = kb.names.graph, kb.info()
    facts = stated_facts(graph)["head", "relation", "tail"].rows()
    named = sorted((graph.identify(head), relation, graph.identify(tail)) for head, relation, tail in facts)
    found = [bool(kb.names.nodes(head[0])) for head, _, _ in named]
    asked = info["models"] and kb.ask("what is the team of Bram Stone?").question
    seeds = [card["seed"] for card in info["models"].values()]
    return named, found, info["files"], seeds, asked, saved_examples(Writer(path))


def run(name: str, start: Path, path: Path, kill_at: int | None, delay: float = 0) -> tuple[int, bool]:
    """How many reports came, and whether the writer died of the kill."""
    shutil.rmtree(path, ignore_errors=True)
    if name != "first build":
        shutil.copytree(start, path)
    context = multiprocessing.get_context("forkserver")
    inbox, outbox = context.Pipe(duplex=False)
    writer, count = context.Process(target=write, args=(name, path, outbox)), 0
    writer.start()
    outbox.close()
    try:
        while count != kill_at:
            inbox.recv_bytes()
            count += 1
        time.sleep(delay)
        writer.kill()
    except EOFError:
        pass
    writer.join()
    assert writer.exitcode in (0, -signal.SIGKILL), f"{name} failed"
    return count, writer.exitcode != 0


def main(kills: int, scratch: Path) -> None:
    os.environ["HOPTRAIL_CACHE"] = str(scratch / "cache")
    multiprocessing.set_forkserver_preload(
        [
            "hoptrail.updating",
            "hoptrail.training.paths",
            "numba",
            "onnx",
            "scipy.sparse",
            "torch._dynamo",
            "torch.onnx",
        ]
    )
    start, path, chance = scratch / "start", scratch / "kb", random.Random(0)
    FIXTURE["make"](start, FIXTURE["tiny_encoder"](scratch / "encoder"), QUICK)
    reports, states, outcomes = {}, {}, Counter()
    for name in WRITES:
        reports[name] = run(name, start, path, None)[0]
        states[name] = {"old": None if name == "first build" else state(start), "new": state(path)}
        assert states[name]["old"] != states[name]["new"]
    turns = cycle(TURNS)
    while outcomes.total() < kills:
        name = next(turns)
        if run(name, start, path, chance.randint(1, reports[name]), chance.uniform(0, 0.002))[1]:
            found = state(path)
            outcome = next((age for age, expected in states[name].items() if found == expected), "MIXED")
            hoptrail.build(FACTS, path, train=False, discard_updates=True)
            assert {part.name for part in (path / "parts").iterdir()} == read_manifest(path).parts()
            outcomes[name, outcome] += 1
    for (name, outcome), count in sorted(outcomes.items()):
        print(f"{name}: {count} left the {outcome} KB")
    print(
        f"{kills} kills, {sum(count for (_, age), count in outcomes.items() if age == 'MIXED')} lost or mixed"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 200, Path(folder))
