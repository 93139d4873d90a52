"""`--infer` on MetaQA with half of its facts removed: python benchmarks/inference.py [--dev] [--sample N]

The `paths` model is the one that accuracy.py trains on the whole graph, which it does first if need be.
"""

import argparse
import json
import random
import shutil
from pathlib import Path

import accuracy
import data

import hoptrail
from hoptrail.evaluation.metrics import evaluate
from hoptrail.formats.facts import read_facts
from hoptrail.formats.questions import Example

HALF = data.OUT / "metaqa-half"


def halved(trained: Path) -> hoptrail.KnowledgeBase:
    """A copy of `trained` with a seeded half of the facts. A file of labels keeps every name."""
    facts = sorted(set(read_facts(data.graph_files("metaqa")[0]).select("head", "relation", "tail").rows()))
    names = sorted({name for head, _, tail in facts for name in (head, tail)})
    shutil.rmtree(HALF, ignore_errors=True)
    shutil.copytree(trained, HALF / "kb")
    kept = random.Random(0).sample(facts, len(facts) // 2)
    records = {
        "facts": ({"head": head, "relation": relation, "tail": tail} for head, relation, tail in kept),
        "labels": ({"id": name, "label": name} for name in names if not name.isdigit()),
    }
    for name, rows in records.items():
        (HALF / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return hoptrail.build(HALF / "facts.jsonl", HALF / "kb", labels=HALF / "labels.jsonl", train=False)


def report(case: str, kb: hoptrail.KnowledgeBase, examples: list[Example], infer: bool) -> None:
    confident = []

    def results():
        answered = kb.ask_each((example.question for example in examples), top=0, infer=infer)
        for example, result in zip(examples, answered, strict=True):
            sure = [each for each in result.answers if each.inferred and each.score >= 0.5]
            confident.extend(each.id in example.answers for each in sure)
            yield result

    scores = evaluate(examples, results(), kb.names)
    hits = " / ".join(f"{100 * own.hits_at_1:.1f}" for own in scores.by_type.values())
    right = f"{sum(confident):,} right of {len(confident):,} inferred with a score of 0.5 or more"
    print(f"{case}: Hits@1 {hits}, unknown {100 * scores.unknown:.1f}; {right}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="ask the dev questions, for choosing settings")
    parser.add_argument("--sample", type=int, default=3000, help="questions for each number of hops")
    parser.add_argument("--kb", type=Path, help="a KB trained on MetaQA, in place of accuracy.py's")
    options = parser.parse_args()
    data.OUT.mkdir(exist_ok=True)
    kb = halved(options.kb or accuracy.trained("metaqa", lambda: data.metaqa("dev")).path)
    questions = data.metaqa("dev" if options.dev else "test")
    examples = [
        example
        for hops in ("1-hop", "2-hop", "3-hop")
        for example in data.sample([each for each in questions if each.type == hops], options.sample)
    ]
    report("stated facts", kb, examples, infer=False)
    report("--infer", kb, examples, infer=True)
    kb.train(model="embeddings")
    report("--infer with embeddings", kb, examples, infer=True)
