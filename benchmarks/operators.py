"""Counts, comparisons and the other kinds of question, and those that must be refused.

python benchmarks/operators.py [--dev] [GRAPH:MODEL...], where MODEL is none or trained
"""

import math
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import accuracy
import data
from kinds import generate

import hoptrail

CASES = [f"{graph}:{model}" for graph in ("wc2014", "metaqa", "mooccube") for model in ("none", "trained")]


def mark(case: dict, result: hoptrail.Result) -> str:
    """Right, unknown or wrong. A list is right only if it is the whole list and no more."""
    if result.status == "unknown":
        return "right" if case["kind"] in generate.UNANSWERABLE else "unknown"
    if "value" in case:
        is_alike = result.value is not None and isinstance(result.value, bool) == isinstance(
            case["value"], bool
        )
        is_right = is_alike and math.isclose(result.value, case["value"], rel_tol=1e-6)
    elif "ends" in case:
        facts = result.answers[0].evidence if result.answers else []
        nodes = {node for head, _, tail in facts for node in (head, tail)}
        is_right = result.value is None and nodes >= set(case["ends"]) and len(nodes) == case["distance"] + 1
    else:
        found = {answer.id for answer in result.answers}
        is_right = result.value is None and found == {each.strip() for each in case["answers"]}
    return "right" if is_right else "wrong"


def results(kb: hoptrail.KnowledgeBase, graph: str, split: str) -> list[tuple[dict, hoptrail.Result]]:
    cases = generate.questions(graph, split)
    absent = [case for case in cases if case["kind"] == "absent-name"]
    cases = [case for case in cases if case["kind"] != "absent-name"]
    found = kb.ask_many([case["question"] for case in cases], top=0)
    if absent:
        gone = {each.strip() for each in generate.absent_entities(graph)}
        with tempfile.TemporaryDirectory() as folder:
            facts = Path(folder, "facts.tsv")
            kept = sorted(fact for fact in accuracy.stated_facts(graph) if gone.isdisjoint(fact))
            facts.write_text("".join("\t".join(fact) + "\n" for fact in kept), "utf-8")
            without = hoptrail.build(facts, shutil.copytree(kb.path, Path(folder, "kb")), train=False)
            found += without.ask_many([case["question"] for case in absent])
    return list(zip(cases + absent, found, strict=True))


def report(pairs: list[tuple[dict, hoptrail.Result]]) -> str:
    marks: dict[str, Counter] = {}
    for case, result in pairs:
        for kind in (case["kind"], "unanswerable" if case["kind"] in generate.UNANSWERABLE else "answerable"):
            marks.setdefault(kind, Counter())[mark(case, result)] += 1
    return ", ".join(
        f"{kind} {100 * own['right'] / own.total():.0f} ({100 * own['wrong'] / own.total():.0f} wrong)"
        for kind, own in marks.items()
    )


def model_of(case: str) -> hoptrail.KnowledgeBase:
    graph, model = case.split(":")
    if model == "none":
        return accuracy.untrained(graph)
    return (accuracy.metaqa_trained(list) if graph == "metaqa" else accuracy.with_examples(graph))[0]


if __name__ == "__main__":
    data.OUT.mkdir(exist_ok=True)
    for name in [each for each in sys.argv[1:] if each != "--dev"] or CASES:
        split = "dev" if "--dev" in sys.argv else "test"
        print(f"{name}: {report(results(model_of(name), name.partition(':')[0], split))}", flush=True)
