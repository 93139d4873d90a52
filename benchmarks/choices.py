"""Accuracy and latency of `choose`: python benchmarks/choices.py [CASE...]

KBs and the text model's logits are kept in benchmarks/out, so a second run is quick.
"""

import json
import random
import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import accuracy
import data

import hoptrail
from hoptrail.choosing.examples import read_checked, score
from hoptrail.choosing.results import ChoiceScores
from hoptrail.choosing.text_model import TextModel, text_model_name
from hoptrail.formats.choices import ChoiceExample


@contextmanager
def remembered_logits() -> Iterator[None]:
    import numpy as np

    path = data.OUT / f"logits-{text_model_name(None).rpartition('/')[2]}.json"
    known, compute = json.loads(path.read_text()) if path.exists() else {}, TextModel.logits

    def logits(model: TextModel, prompt: str) -> np.ndarray:
        if prompt not in known:
            known[prompt] = compute(model, prompt).tolist()
        return np.array(known[prompt])

    try:
        with patch.object(TextModel, "logits", logits):
            yield
    finally:
        path.write_text(json.dumps(known))


def questions(pattern: str) -> list[ChoiceExample]:
    return read_checked(data.DATA.glob(pattern), need_answers=True)


def conceptnet() -> hoptrail.KnowledgeBase:
    """As `build` leaves it, with a `paths` model."""
    path = data.OUT / "conceptnet.kb"
    if not (path / "hoptrail.json").exists():
        hoptrail.build(data.DATA / "conceptnet/conceptnet-en.tsv.gz", path)
    return hoptrail.open(path)


def copied(tag: str) -> hoptrail.KnowledgeBase:
    path = data.OUT / f"conceptnet-{tag}.kb"
    shutil.rmtree(path, ignore_errors=True)
    return hoptrail.open(shutil.copytree(conceptnet().path, path))


def without_knowledge() -> hoptrail.KnowledgeBase:
    """A KB that no question touches, so that the text model is alone."""
    facts = data.OUT / "nothing.tsv"
    facts.write_text("qqq1\tqqq2\tqqq3\n")
    return hoptrail.build(facts, data.OUT / "nothing.kb", train=False)


def describe(scores: ChoiceScores) -> str:
    own = f"{100 * scores.accuracy:.1f} of {scores.questions} (confidence {100 * scores.confidence:.0f})"
    return own + "".join(f"; {basis} {describe(each)}" for basis, each in scores.by_basis.items())


def report(
    name: str, kb: hoptrail.KnowledgeBase, examples: list[ChoiceExample], halves: bool = False
) -> None:
    results = list(kb.choose_each((each.question, each.choices) for each in examples))
    print(f"{name}: {describe(score(examples, results))}", flush=True)
    for half, part in (
        ("first", slice(len(examples) // 2)),
        ("second", slice(len(examples) // 2, None)),
    ) * halves:
        print(f"  {half} half: {100 * score(examples[part], results[part]).accuracy:.1f}", flush=True)


def csqa_installed() -> None:
    dev = questions("csqa/dev*")
    report("csqa, text only", without_knowledge(), dev, halves=True)
    report("csqa, as installed", conceptnet(), dev, halves=True)


def csqa_trained() -> None:
    kb, dev = copied("csqa"), questions("csqa/dev*")
    kb.train(questions("csqa/train*"), dev=dev[: len(dev) // 2])
    report("csqa, trained", kb, dev, halves=True)


def obqa() -> None:
    facts, book = data.DATA / "conceptnet/conceptnet-en.tsv.gz", data.DATA / "obqa/openbook.txt"
    kb, test = (
        hoptrail.build(facts, copied("obqa").path, sentences=book, train=False),
        questions("obqa/test.jsonl"),
    )
    report("obqa, text only", without_knowledge(), test)
    report("obqa, as installed", kb, test)
    kb.train(questions("obqa/train.jsonl*"), dev=questions("obqa/dev.jsonl"))
    report("obqa, trained", kb, test)


def four_of_a_kind(name: str, split: str, kb: hoptrail.KnowledgeBase) -> list[ChoiceExample]:
    """One right answer, and three wrong ones that the same relation leads to from other entities."""
    facts, names, chance = sorted(accuracy.stated_facts(name)), kb.names, random.Random(0)
    ends: dict[tuple[str, bool], dict[str, None]] = {}
    joining: dict[tuple[str, str], tuple[str, bool]] = {}
    for head, relation, tail in facts:
        for start, end, step in ((head, tail, (relation, True)), (tail, head, (relation, False))):
            ends.setdefault(step, {})[end] = None
            joining[start, end] = step
    pools = {step: list(own) for step, own in ends.items()}

    def label(identifier: str) -> str:
        return names.graph.identify(names.nodes(identifier)[0])[1].replace("_", " ")

    examples = []
    for example in (each for each in data.questions(name, split) if each.type == "1-hop"):
        right = chance.choice(example.answers)
        pool, answers = pools[joining[example.entities[0], right]], set(map(label, example.answers))
        drawn = dict.fromkeys(map(label, chance.sample(pool, min(len(pool), 60))))
        choices = [label(right), *[each for each in drawn if each not in answers][:3]]
        chance.shuffle(choices)
        if len(choices) == 4:
            examples.append(
                ChoiceExample(example.question, tuple(choices), choices.index(label(right)), name)
            )
    return examples


def one_hop(name: str, split: str = "test") -> None:
    kb = accuracy.untrained(name)
    report(f"{name}, as installed", kb, four_of_a_kind(name, split, kb))


def latency() -> None:
    kb, seconds = conceptnet(), []
    for example in questions("csqa/dev*")[:220]:
        began = time.perf_counter()
        kb.choose(example.question, example.choices)
        seconds.append(time.perf_counter() - began)
    deciles = statistics.quantiles(seconds[20:], n=10)
    print(f"warm choose: median {1000 * deciles[4]:.0f} ms, 90th percentile {1000 * deciles[8]:.0f} ms")


CASES = {
    "csqa:installed": csqa_installed,
    "csqa:trained": csqa_trained,
    "obqa": obqa,
    "wc2014": lambda: one_hop("wc2014"),
    "mooccube": lambda: one_hop("mooccube"),
    "wc2014:dev": lambda: one_hop("wc2014", "dev"),
    "mooccube:dev": lambda: one_hop("mooccube", "dev"),
}

if __name__ == "__main__":
    data.OUT.mkdir(exist_ok=True)
    for case in sys.argv[1:] or [*CASES, "latency"]:
        if case == "latency":
            latency()
        else:
            with remembered_logits():
                CASES[case]()
