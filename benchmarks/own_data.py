"""Tables and updates against plain triples: python benchmarks/own_data.py [workbook] [absent] [updates]

The baselines are the KBs that accuracy.py keeps in benchmarks/out. Run `updates` on an idle machine.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import accuracy
import data
import numpy as np
import polars as pl
import speed
import xlsxwriter

import hoptrail
from hoptrail.formats.facts import read_facts
from hoptrail.formats.questions import Example


def triples(name: str) -> list[tuple[str, str, str]]:
    return read_facts(data.graph_files(name)[0])["head", "relation", "tail"].rows()


def compare(
    title: str, kb: hoptrail.KnowledgeBase, baseline: hoptrail.KnowledgeBase, test: list[Example]
) -> None:
    ours, theirs = (100 * each.evaluate(test).hits_at_1 for each in (kb, baseline))
    print(f"{title}: Hits@1 {ours:.2f}, against {theirs:.2f}, on {len(test):,} questions", flush=True)


def write_workbook(path: Path) -> None:
    rows: dict[str, dict[str, dict[str, list[str]]]] = {
        name: defaultdict(lambda: defaultdict(list)) for name in ("players", "clubs")
    }
    for head, relation, tail in triples("wc2014"):
        rows["clubs" if relation == "is_in_country" else "players"][head][relation].append(tail)
    with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
        for name, things in rows.items():
            sheet, columns = (
                book.add_worksheet(name),
                sorted({each for row in things.values() for each in row}),
            )
            sheet.write_row(0, 0, ["name", *columns])
            for number, (thing, row) in enumerate(things.items(), 1):
                sheet.write_row(number, 0, [thing, *("; ".join(row[column]) for column in columns)])


def workbook(scratch: Path, options: argparse.Namespace) -> None:
    """WC2014 as a sheet of players and a sheet of clubs, read with `--key name`."""
    write_workbook(scratch / "wc2014.xlsx")
    test, path = data.questions("wc2014", "test"), scratch / "workbook.kb"
    if options.smoke:
        shutil.copytree(accuracy.untrained("wc2014").path, path)
    kb = hoptrail.build(scratch / "wc2014.xlsx", path, key="name", train=not options.smoke)
    compare("workbook, no examples", kb, accuracy.untrained("wc2014"), test)
    if not options.smoke:
        kb.train(data.questions("wc2014", "train"))
        compare("workbook, trained", kb, accuracy.with_examples("wc2014")[0], test)


def absent(scratch: Path, options: argparse.Namespace) -> None:
    """MetaQA trained without a fifth of its films, whose facts `update` then adds."""
    facts, path = triples("metaqa"), scratch / "absent.kb"
    films = sorted({head for head, _, _ in facts})
    later = set(random.Random(0).sample(films, len(films) // 5))
    baseline, test = accuracy.metaqa_trained(list)[0], accuracy.metaqa_sample()
    if options.smoke:
        shutil.copytree(baseline.path, path)
    kb = hoptrail.build([fact for fact in facts if fact[0] not in later], path, train=not options.smoke)
    if not options.smoke:
        # Someone who lacks a film does not ask about it. Other examples keep the answers that they have.
        kb.train([each for each in data.metaqa("dev") if all(map(kb.names.nodes, each.entities))])
    changes = kb.add([fact for fact in facts if fact[0] in later])
    title = f"{len(later):,} films and {changes.added:,} facts added after training"
    compare(title, kb, baseline, data.sample(test, 500) if options.smoke else test)


def updates(scratch: Path, options: argparse.Namespace) -> None:
    """MetaQA's graph and model, filled up with facts whose tails follow a power law."""
    size, rounds = (100_000, 10) if options.smoke else (10_000_000, 1000)
    small, questions = speed.metaqa()
    relations, chance = [each["id"] for each in small.info()["relations"]][:3], np.random.default_rng(0)

    def filler(first: int, count: int) -> pl.DataFrame:
        number = pl.int_range(first, first + count)
        hubs = pl.Series(np.minimum(chance.pareto(0.3, count), 1e15).astype(np.int64))
        relation = (number % 3).replace_strict(range(3), relations)
        return pl.select(
            head=pl.format("Item x{}", number // 3), relation=relation, tail=pl.format("Hub {}", hubs)
        )

    path, file = shutil.copytree(small.path, scratch / "large.kb"), scratch / "facts.tsv"
    filler(0, size).write_csv(file, separator="\t")
    took = speed.seconds(
        *speed.HOPTRAIL, "build", *data.graph_files("metaqa")[0], file, "-o", path, "--no-train"
    )
    print(f"index {size:,} facts: {took:.0f} s", flush=True)
    before = hoptrail.open(shutil.copytree(path, scratch / "before.kb"))
    kb, batches = hoptrail.open(path), (filler(size + 100 * turn, 100) for turn in range(rounds + 10))

    def by_command() -> float:
        next(batches).write_csv(file, separator="\t")
        return speed.seconds(*speed.HOPTRAIL, "update", path, "--add", file)

    def in_python() -> float:
        facts, began = next(batches).rows(), time.perf_counter()
        assert kb.add(facts).added == 100
        return time.perf_counter() - began

    early = statistics.median(by_command() for _ in range(5))
    times = [in_python() for _ in range(rounds)]
    late = statistics.median(by_command() for _ in range(5))
    first, last = statistics.median(times[:10]), statistics.median(times[-10:])
    print(
        f"kb.add of 100: {first:.2f} s at first, {last:.2f} s after {rounds:,}, {max(times):.2f} s at worst"
    )
    print(f"hoptrail update, start-up included: {early:.2f} s at first, {late:.2f} s after {rounds:,}")
    medians = [
        [speed.latency(each.ask, questions[start : start + 250])[0] for each in (before, kb)]
        for start in range(0, 2000, 250)
    ]
    print("median ask: {:.2f} ms before the updates, {:.2f} ms after".format(*np.median(medians, axis=0)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (workbook, absent, updates)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--smoke", action="store_true", help="small, and with the baseline's own model")
    arguments = parser.parse_args()
    data.OUT.mkdir(exist_ok=True)
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), arguments)
