"""Hits@1 on the test files, with default settings: python benchmarks/accuracy.py [CASE...]

Finished cases are kept in benchmarks/out and not run again; delete that folder to start afresh.
"""

import json
import re
import shutil
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path

import data

import hoptrail
from hoptrail.formats.facts import read_facts
from hoptrail.formats.questions import Example
from hoptrail.snapshot import load

_SAMPLE = 12_000
_OPERATOR = re.compile(r"\b(of|over|fits) \(|\? or |(^|and )not |^[*(]| [<>=]+ |\.\.\. \?")


def untrained(name: str) -> hoptrail.KnowledgeBase:
    path = data.OUT / f"{name}.kb"
    if not (path / "hoptrail.json").exists():
        facts, labels = data.graph_files(name)
        hoptrail.build(facts, path, labels=labels)
    return hoptrail.open(path)


def trained(name: str, examples: Callable[[], list[Example]], tag: str = "trained") -> hoptrail.KnowledgeBase:
    path = data.OUT / f"{name}-{tag}.kb"
    if not path.exists():
        shutil.copytree(untrained(name).path, path)
    kb = hoptrail.open(path)
    if not kb.info()["models"]["paths"]["examples"]:
        kb.train(examples())
    return kb


Case = tuple[hoptrail.KnowledgeBase, list[Example]]


def metaqa_sample() -> list[Example]:
    return data.unbracketed(data.sample(data.metaqa("test"), _SAMPLE))


def metaqa_trained(vary: Callable[[list[Example]], list[Example]]) -> Case:
    return trained("metaqa", lambda: data.metaqa("dev")), vary(data.metaqa("test"))


def metaqa_new_wordings() -> Case:
    held_out = data.held_out_wordings()
    kb = trained(
        "metaqa",
        lambda: [each for each in data.metaqa("dev") if data.wording(each) not in held_out],
        "wordings",
    )
    return kb, data.unbracketed([each for each in data.metaqa("test") if data.wording(each) in held_out])


def metaqa_corrected() -> Case:
    """Someone asks dev questions, and 50 times picks the offered reading that gives the right answers."""
    path = data.OUT / "metaqa-corrected.kb"
    if not path.exists():
        kb = hoptrail.open(
            shutil.copytree(untrained("metaqa").path, path.with_suffix(".draft"), dirs_exist_ok=True)
        )
        answerer, dev, saved = load(kb.path).paths(), data.metaqa("dev"), 0
        for asked, example in enumerate(data.unbracketed(data.sample(dev, len(dev))), 1):
            result, gold = kb.ask(example.question), set(example.answers)
            if not (result.answers and result.answers[0].id in gold):
                for reading in (each.reading for each in result.alternatives):
                    found = {each.id for each in answerer.answer_as(example.question, reading).answers}
                    if 2 * len(found & gold) > len(found | gold):
                        kb.correct(example.question, reading)
                        saved += 1
                        break
            if saved == 50:
                print(f"50 corrections in {asked} questions")
                break
        kb.train()
        kb.path.rename(path)
    return hoptrail.open(path), metaqa_sample()


def with_few_examples(name: str) -> Case:
    return trained(name, lambda: data.sample(data.questions(name, "train"), 100), "100"), data.questions(
        name, "test"
    )


def with_examples(name: str) -> Case:
    return trained(name, lambda: data.questions(name, "train")), data.questions(name, "test")


def without_examples(name: str, split: str = "test") -> Case:
    return untrained(name), data.questions(name, split)


CASES: dict[str, Callable[[], Case]] = {
    "metaqa:none": lambda: (untrained("metaqa"), metaqa_sample()),
    "metaqa:brackets": lambda: metaqa_trained(list),
    "metaqa:lower": lambda: metaqa_trained(lambda examples: data.unbracketed(examples, lower=True)),
    "metaqa:typos": lambda: metaqa_trained(
        lambda examples: data.unbracketed(data.mistyped(data.sample(examples, _SAMPLE)))
    ),
    "metaqa:wordings": metaqa_new_wordings,
    "metaqa:300": lambda: (
        trained("metaqa", lambda: data.unbracketed(data.sample(data.metaqa("dev"), 300)), "300"),
        metaqa_sample(),
    ),
    "metaqa:100": lambda: (
        trained("metaqa", lambda: data.unbracketed(data.sample(data.metaqa("dev"), 100)), "100"),
        metaqa_sample(),
    ),
    "metaqa:corrected": metaqa_corrected,
    **{f"{name}:100": lambda name=name: with_few_examples(name) for name in ("wc2014", "pathquestion")},
    **{
        f"{name}:trained": lambda name=name: with_examples(name)
        for name in ("wc2014", "pathquestion", "mooccube", "nlpcc2016")
    },
    **{
        f"{name}:none": lambda name=name: without_examples(name)
        for name in ("wc2014", "pathquestion", "mooccube", "nlpcc2016", *data.EVERYDAY)
    },
    "fb15k-237:none": lambda: without_examples("fb15k-237", "questions"),
}


@cache
def stated_facts(name: str) -> set[tuple[str, str, str]]:
    return set(read_facts(data.graph_files(name)[0]).select("head", "relation", "tail").iter_rows())


def is_proved(result: hoptrail.Result, answer: hoptrail.Answer, facts: set[tuple[str, str, str]]) -> bool:
    """Whether the evidence is stated facts that chain from each linked entity in turn to the answer."""

    def follow(at: str, evidence: list[tuple[str, str, str]], starts: list[str]) -> bool:
        if not evidence or at not in (evidence[0][0], evidence[0][2]):
            return False
        (head, _, tail), *rest = evidence
        at = tail if at == head else head
        chain_ends = at == answer.id and (follow(starts[0], rest, starts[1:]) if starts else not rest)
        return chain_ends or follow(at, rest, starts)

    if _OPERATOR.search(result.reading):  # what such evidence must hold is tested with the executor
        return bool(answer.evidence) and facts.issuperset(answer.evidence)
    first, *others = (entity.id for entity in result.entities)
    return facts.issuperset(answer.evidence) and follow(first, answer.evidence, others)


def measure(case: str) -> dict:
    began = time.perf_counter()
    kb, examples = CASES[case]()
    counts = {"answers": 0, "proved": 0, "seconds_to_prepare": round(time.perf_counter() - began)}
    facts = stated_facts(case.partition(":")[0])

    for result in kb.ask_each(example.question for example in examples[:: 1 + len(examples) // 5000]):
        counts["answers"] += len(result.answers)
        counts["proved"] += sum(is_proved(result, answer, facts) for answer in result.answers)
    return asdict(kb.evaluate(examples)) | counts


def report(case: str, scores: dict) -> str:
    shares = " ".join(
        f"{name} {100 * scores[name]:.2f}"
        for name in ("hits_at_1", "f1", "unknown", "linking", "refused", "calibration_error")
        if scores[name] is not None
    )
    types = ", ".join(
        f"{name} {100 * own['hits_at_1']:.2f}"
        for name, own in scores["by_type"].items()
        if own["hits_at_1"] is not None
    )
    return f"{case}: {shares} | {types} | evidence {scores['proved']}/{scores['answers']}"


if __name__ == "__main__":
    data.OUT.mkdir(exist_ok=True)
    for case in sys.argv[1:] or CASES:
        saved = Path(data.OUT, case.replace(":", "-") + ".json")
        if not saved.exists():
            saved.write_text(json.dumps(measure(case)))
        print(report(case, json.loads(saved.read_text())), flush=True)
