"""The speed of asking, each figure beside its yardstick from the same run. Run it on an idle machine.

python benchmarks/queries.py readings    # given readings of MetaQA and 10 million facts, against the peers
python benchmarks/queries.py warm cold   # whole questions at 100 million facts, against MetaQA's
"""

import argparse
import multiprocessing
import random
import re
import shutil
import statistics
import warnings
from collections import Counter
from collections.abc import Callable, Collection
from itertools import islice
from pathlib import Path
from time import perf_counter
from urllib.parse import unquote

import data
import peers
import speed
import synthetic
import walks

import hoptrail
from hoptrail.folder import DEFAULT_MODEL, part_folder, read_manifest, writing
from hoptrail.graph.graph import Graph
from hoptrail.graph.schema import Relation
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Branch, Reading

_EXAMPLES, _MOST_ANSWERS_IN_AN_EXAMPLE = 900, 100
_WARMING_UP = 100

Hops = list[tuple[Relation, bool]]
"""Each step's relation, and whether it runs from tail to head."""
Runner = Callable[[str], Collection[str]]
"""One prepared reading: from the name of its entity to the names of its answers."""


def indexed(millions: float) -> Path:
    path = synthetic.path_of(millions).with_suffix(".kb")
    if not path.exists():
        hoptrail.build(synthetic.generated(millions), path, train=False)
    return path


def trained(millions: float) -> Path:
    """All sizes have the same relations, so the model of the smallest serves them all."""
    teacher = data.OUT / "synthetic-1m-trained.kb"
    if not teacher.exists():
        kb = hoptrail.build(synthetic.generated(1), teacher.with_suffix(".partial"), train=False)
        kb.train(list(islice(walks.examples(kb.names.graph, _MOST_ANSWERS_IN_AN_EXAMPLE), _EXAMPLES)))
        kb.path.rename(teacher)
    path = indexed(millions)
    if DEFAULT_MODEL not in read_manifest(path).models:
        with writing(path) as writer:
            model = part_folder(teacher, read_manifest(teacher).models[DEFAULT_MODEL])
            shutil.copytree(model, folder := writer.new_part("model"), dirs_exist_ok=True)
            writer.manifest.models[DEFAULT_MODEL] = folder.name
    for file in path.rglob("*.npy"):  # into the page cache, as on a machine that has been answering
        with file.open("rb", buffering=0) as opened:
            while opened.read(1 << 20):
                pass
    return path


def in_hoptrail(kb: hoptrail.KnowledgeBase, steps: tuple[int, ...]) -> Runner:
    names, graph = kb.names, kb.names.graph

    def run(name: str) -> list[str]:
        outcome = execute(graph, Reading((Branch(names.nodes(name)[0], steps),)))
        assert not outcome.truncated
        return graph.identify_all(outcome.nodes)[1]

    return run


def in_pyoxigraph(store, hops: Hops) -> Runner:
    """It has no prepared queries. Undoing the escapes of an IRI is not timed."""
    arrows = []
    for relation, is_backward in hops:
        arrow = f"<{peers.iri(relation.id, peers.RELATION)}>"
        arrows.append(f"({arrow}|^{arrow})" if relation.mutual else "^" * is_backward + arrow)
    path, skipped = "/".join(arrows), len(peers.ENTITY)
    return lambda name: [
        row[0].value[skipped:]
        for row in store.query(f"SELECT DISTINCT ?x {{ <{peers.iri(name)}> {path} ?x }}")
    ]


def in_ladybug(connection, hops: Hops, numbers: dict[str, int] | None) -> Runner:
    """With the `numbers` of the relations, they share one table."""
    clauses = []
    for at, (relation, is_backward) in enumerate(hops):
        edge = f"[:Fact {{relation: {numbers[relation.id]}}}]" if numbers else f"[:`{relation.id}`]"
        arrow = f"-{edge}-" if relation.mutual else f"<-{edge}-" if is_backward else f"-{edge}->"
        clauses.append(f"{arrow}(n{at}:Node)")
    query = f"MATCH (:Node {{name: $name}}){''.join(clauses)} RETURN DISTINCT n{len(hops) - 1}.name"
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        prepared = connection.prepare(query)
    return lambda name: [row[0] for row in connection.execute(prepared, {"name": name}).get_all()]


def readings(options: argparse.Namespace) -> None:
    print(
        "| Graph | Hops | Engine | Median, ms | Total, s | Both over ours | Same answers |\n"
        + "|---" * 7
        + "|"
    )
    graphs = [
        ("MetaQA", speed.metaqa()[0].path, data.graph_files("metaqa")[0][0], "ladybug-tables", 5),
        ("10 million", indexed(10), synthetic.generated(10), "ladybug", 1),
    ]
    for title, path, facts, ladybug, times in graphs:
        kb, chance = hoptrail.open(path), random.Random(0)
        store, connection = peers.opened("pyoxigraph", facts), peers.opened(ladybug, facts)
        graph, numbers = kb.names.graph, None
        if ladybug == "ladybug":
            numbers = dict(connection.execute("MATCH (r:Relation) RETURN r.name, r.number").get_all())
        for count in (2, 3):
            starts = (walks.random_entity(graph, chance) for _ in range(times * options.readings))
            cases = [walks.random_walk(graph, start, count, chance) for start in starts]
            hops = [
                [(graph.schema.relations[step >> 1], bool(step & 1)) for step in each.steps] for each in cases
            ]
            engines = {
                "hoptrail": [in_hoptrail(kb, each.steps) for each in cases],
                "pyoxigraph": [in_pyoxigraph(store, own) for own in hops],
                "Ladybug": [in_ladybug(connection, own, numbers) for own in hops],
            }
            _compare(f"| {title} | {count} |", [graph.identify(each.start)[1] for each in cases], engines)


def _compare(row: str, names: list[str], engines: dict[str, list[Runner]]) -> None:
    """Each engine runs every reading twice, and the second pass is timed."""
    expected = ours = None
    for engine, runners in engines.items():
        answers = [set(run(name)) for name, run in zip(names, runners, strict=True)]
        if engine == "pyoxigraph":
            answers = [set(map(unquote, own)) for own in answers]
        expected = expected or answers
        same = sum(own == other for own, other in zip(answers, expected, strict=True))
        # Ladybug 0.22 gets some three-hop paths wrong that filter one table of facts by a property.
        assert same == len(names) or engine == "Ladybug", f"{engine} has other answers"
        times = []
        for name, run in zip(names, runners, strict=True):
            began = perf_counter()
            run(name)
            times.append(perf_counter() - began)
        median, total = statistics.median(times), sum(times)
        ours = ours or (median, total)
        ratios = f"{median / ours[0]:.1f}, {total / ours[1]:.1f}"
        print(
            f"{row} {engine} | {1000 * median:.3f} | {total:.3f} | {ratios} | {same} of {len(names)} |",
            flush=True,
        )


def _asked(path: Path, count: int) -> list[walks.Asked]:
    return list(islice(walks.questions(hoptrail.open(path).names.graph, seed=0), count))


def _ask_all(path: Path, questions: list[str]) -> tuple[list[float], list[hoptrail.Result], str]:
    """In a process of its own, so that the memory is that of asking."""
    kb, times, results = hoptrail.open(path), [], []
    kb.warm_up()
    for question in questions:
        began = perf_counter()
        results.append(kb.ask(question))
        times.append(1000 * (perf_counter() - began))
    sizes = dict(re.findall(r"(\w+):\s+(\d+) kB", Path("/proc/self/status").read_text()))
    own, mapped = int(sizes["VmHWM"]) - int(sizes["RssFile"]), int(sizes["RssFile"])
    return times[_WARMING_UP:], results[_WARMING_UP:], f"{own / 1e6:.2f} GB, and {mapped / 1e6:.2f} GB mapped"


def warm(options: argparse.Namespace) -> None:
    metaqa, usual = speed.metaqa()
    path = trained(options.millions)
    asked = _asked(path, _WARMING_UP + options.questions)
    print("| Warm `ask` | Median, ms | p99, ms | Slowest, ms | Peak memory |\n" + "|---" * 5 + "|")
    for title, kb, questions in (
        ("MetaQA", metaqa.path, usual[: len(asked)]),
        (f"{options.millions:g} million facts", path, [each.question for each in asked]),
    ):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            times, results, memory = pool.apply(_ask_all, (kb, questions))
        median, p99 = statistics.median(times), statistics.quantiles(times, n=100)[-1]
        print(f"| {title} | {median:.2f} | {p99:.1f} | {max(times):.0f} | {memory} |")
    _judge(hoptrail.open(path).names.graph, asked[_WARMING_UP:], results)


def _judge(graph: Graph, asked: list[walks.Asked], results: list[hoptrail.Result]) -> None:
    """Right is the total and the first answers of the reading that the question was written for."""
    counts: dict[str, Counter[str]] = {}
    for each, result in zip(asked, results, strict=True):
        truth = execute(graph, Reading((each.branch,)))
        expected = len(truth.nodes), set(graph.identify_all(truth.nodes[truth.ranking(10)])[0])
        is_right = (result.total, {answer.id for answer in result.answers}) == expected
        verdict = "right" if is_right else "wrong" if result.status == "answered" else "unknown"
        kinds = {
            "all": True,
            f"{len(each.branch.steps)}-hop": True,
            "with a typo": each.is_mistyped,
            "from one of the 100 largest hubs": each.is_hub,
            "with 100,000 answers or more": len(truth.nodes) >= 100_000,
        }
        for kind in filter(kinds.get, kinds):
            counts.setdefault(kind, Counter()).update(["asked", verdict, *["truncated"] * result.truncated])
    columns = ("asked", "right", "wrong", "unknown", "truncated")
    print(f"\n| Questions | {' | '.join(columns)} |\n" + "|---" * 6 + "|")
    for kind, own in sorted(counts.items()):
        print(f"| {kind} | {' | '.join(str(own[column]) for column in columns)} |")


def cold(options: argparse.Namespace) -> None:
    metaqa, usual = speed.metaqa()
    path = trained(options.millions)
    hoptrail.open(path).warm_up()  # so that no kernel is still to be compiled
    pairs = [
        (
            speed.seconds(*speed.HOPTRAIL, "ask", metaqa.path, question),
            speed.seconds(*speed.HOPTRAIL, "ask", path, each.question),
        )
        for question, each in zip(usual, _asked(path, options.processes), strict=False)
    ]
    print("| Cold `hoptrail ask` | Median, s | Slowest, s |\n|---|---|---|")
    for title, times in zip(
        ("MetaQA", f"{options.millions:g} million facts"), zip(*pairs, strict=True), strict=True
    ):
        print(f"| {title} | {statistics.median(times):.2f} | {max(times):.2f} |")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (readings, warm, cold)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--millions", type=float, default=100, help="of facts, for warm and cold")
    parser.add_argument(
        "--readings", type=int, default=60, help="of each length; five times as many of MetaQA"
    )
    parser.add_argument("--questions", type=int, default=1500, help="for warm")
    parser.add_argument("--processes", type=int, default=15, help="for cold")
    chosen = parser.parse_args()
    for part in chosen.parts:
        parts[part](chosen)
        print()
