"""Accuracy and latency of `choose`: python benchmarks/choices.py [CASE...]

KBs and the text model's logits are kept in benchmarks/out, so a second run is quick.
"""

import json
import math
import random
import shutil
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import accuracy
import data

import hoptrail
from hoptrail.choosing.examples import read_checked, score
from hoptrail.choosing.results import ChoiceScores
from hoptrail.choosing.sentences import write_sentences
from hoptrail.choosing.text_model import TextModel, text_model_name
from hoptrail.choosing.weights import MODEL
from hoptrail.folder import part_folder, read_manifest, writing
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


def without_knowledge(trained: hoptrail.KnowledgeBase | None = None) -> hoptrail.KnowledgeBase:
    """A KB that no question touches: the text model is alone, or has only what `trained` has learned."""
    facts, path = data.OUT / "nothing.tsv", data.OUT / "nothing.kb"
    facts.write_text("qqq1\tqqq2\tqqq3\n")
    shutil.rmtree(path, ignore_errors=True)
    hoptrail.build(facts, path, train=False)
    if trained:
        with writing(path) as writer:
            source = part_folder(trained.path, read_manifest(trained.path).models[MODEL])
            writer.manifest.models[MODEL] = shutil.copytree(
                source, writer.new_part("model"), dirs_exist_ok=True
            ).name
    return hoptrail.open(path)


def describe(scores: ChoiceScores) -> str:
    own = f"{100 * scores.accuracy:.1f} of {scores.questions} (confidence {100 * scores.confidence:.0f})"
    return own + "".join(f"; {basis} {describe(each)}" for basis, each in scores.by_basis.items())


def report(
    name: str,
    kb: hoptrail.KnowledgeBase,
    examples: list[ChoiceExample],
    halves: bool = False,
    against: list[bool] | None = None,
) -> list[bool]:
    """Which questions were answered rightly. `against` is the same for another model."""
    results = list(kb.choose_each((each.question, each.choices) for each in examples))
    rights = [result.choices[each.answer] for result, each in zip(results, examples, strict=True)]
    are_right = [right.text == result.answer for right, result in zip(rights, results, strict=True)]
    print(f"{name}: {describe(score(examples, results))}")
    print(f"  log loss: {-statistics.fmean(math.log(each.probability) for each in rights):.3f}", flush=True)
    if against:
        changes = Counter(zip(against, are_right, strict=True))
        print(f"  against text only: {changes[False, True]} won, {changes[True, False]} lost")
    middle = len(examples) // 2
    for half, part in (("first", slice(middle)), ("second", slice(middle, None))) * halves:
        print(f"  {half} half: {100 * score(examples[part], results[part]).accuracy:.1f}", flush=True)
    return are_right


def csqa_installed() -> None:
    dev = questions("csqa/dev*")
    alone = report("csqa, text only", without_knowledge(), dev, halves=True)
    report("csqa, as installed", conceptnet(), dev, halves=True, against=alone)


def csqa_trained() -> None:
    kb, dev = copied("csqa"), questions("csqa/dev*")
    kb.train(questions("csqa/train*"), dev=dev[: len(dev) // 2])
    alone = report("csqa, text only", without_knowledge(), dev, halves=True)
    report("csqa, trained, with an empty KB", without_knowledge(kb), dev, halves=True, against=alone)
    report("csqa, trained", kb, dev, halves=True, against=alone)


def with_book(tag: str) -> hoptrail.KnowledgeBase:
    kb = copied(tag)
    with writing(kb.path) as writer:
        write_sentences(writer, [data.DATA / "obqa/openbook.txt"])
    return hoptrail.open(kb.path)


def obqa_trained() -> hoptrail.KnowledgeBase:
    kb = with_book("obqa-trained")
    kb.train(questions("obqa/train.jsonl*"), dev=questions("obqa/dev.jsonl"))
    return kb


def obqa(split: str = "test") -> None:
    trained, asked = obqa_trained(), questions(f"obqa/{split}.jsonl")
    alone = report("obqa, text only", without_knowledge(), asked)
    report("obqa, as installed", with_book("obqa"), asked, against=alone)
    report("obqa, trained, with an empty KB", without_knowledge(trained), asked, against=alone)
    report("obqa, trained", trained, asked, against=alone)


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
    print("| Warm `kb.choose` | Median | 90th percentile |\n|---|---|---|")
    print(f"| five choices, ConceptNet | {1000 * deciles[4]:.0f} ms | {1000 * deciles[8]:.0f} ms |")


CASES = {
    "csqa:installed": csqa_installed,
    "csqa:trained": csqa_trained,
    "obqa": obqa,
    "wc2014": lambda: one_hop("wc2014"),
    "mooccube": lambda: one_hop("mooccube"),
    "obqa:dev": lambda: obqa("dev"),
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
