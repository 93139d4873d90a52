"""The question-aware GCN against its baselines: python benchmarks/paper.py [MODEL...]

Finished cases are kept in benchmarks/out and not run again. Times are CPU seconds, so set OMP_NUM_THREADS=1.
"""

import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import cache
from statistics import fmean, median

import accuracy
import data
import numpy as np

import hoptrail
from hoptrail.evaluation.metrics import evaluate
from hoptrail.formats.questions import Example
from hoptrail.models.score_functions import SCORE_FUNCTIONS
from hoptrail.snapshot import load
from hoptrail.training.mentions import answer_nodes

TRAINING, DEV, METAQA_TEST, TIMED, RANKED, EPOCHS = 6000, 200, 2000, 200, 200, 6

BOTH = {"question_attention": True, "entity_attention": True}
MODELS = {
    "question-gcn": ("question-gcn", BOTH),
    "no-question-attention": ("question-gcn", BOTH | {"question_attention": False}),
    "no-entity-attention": ("question-gcn", BOTH | {"entity_attention": False}),
    **{f"embedkgqa-{score}": ("embedkgqa", {"score": score}) for score in SCORE_FUNCTIONS},
    "paths": ("paths", {}),
}


@cache
def splits(name: str) -> tuple[list[Example], list[Example], list[Example]]:
    """Training, dev and test questions. MetaQA's have 1 or 2 hops, and no brackets."""
    if name == "mooccube":
        training, dev, test = (data.questions(name, split) for split in ("train", "dev", "test"))
        return data.sample(training, TRAINING), data.sample(dev, DEV), test
    known, test = (data.unbracketed(data.metaqa(split)) for split in ("dev", "test"))
    known = data.sample([each for each in known if each.type != "3-hop"], TRAINING + DEV)
    by_hops = ([each for each in test if each.type == hops] for hops in ("1-hop", "2-hop"))
    return (
        known[:TRAINING],
        known[TRAINING:],
        [each for own in by_hops for each in data.sample(own, METAQA_TEST)],
    )


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def kept(case: str, measure: Callable[[], dict]) -> dict:
    saved = data.OUT / f"paper-{case}.json"
    if not saved.exists():
        saved.write_text(json.dumps(measure()))
    return json.loads(saved.read_text())


def indexed(name: str) -> hoptrail.KnowledgeBase:
    path = data.OUT / f"paper-{name}.kb"
    facts, labels = data.graph_files(name)
    return hoptrail.open(path) if path.exists() else hoptrail.build(facts, path, labels=labels, train=False)


def embeddings(name: str, score: str) -> dict:
    kb = indexed(name)
    seconds = cpu_seconds(lambda: kb.train(model="embeddings", settings={"score": score}))
    return {"seconds": seconds, **kb.info()["models"][f"embeddings-{score}"]["scores"]}


def rankings(kb: hoptrail.KnowledgeBase, model: str, test: list[Example]) -> dict:
    """Scores of the model's whole ranking, as the paper takes them, and of the results that `ask` gives."""
    answerer, graph = load(kb.path).entity_model(model), kb.names.graph
    asked, holds_answer = [], []

    def ranked() -> Iterator[hoptrail.Result]:
        cases = [answerer.link(example.question) for example in test]
        predictions = answerer.model.network.predict([case[1] for case in cases if isinstance(case, tuple)])
        for example, case in zip(test, cases, strict=True):
            if not isinstance(case, tuple):
                asked.append(case)
                yield case
                continue
            found = next(predictions)
            asked.append(answerer.report(example.question, *case, found, 1))
            holds_answer.append(np.isin(answer_nodes(kb.names, example), found.nodes).any())
            best = map(graph.identify, found.nodes[:RANKED].tolist())
            yield replace(asked[-1], answers=[hoptrail.Answer(*each, 0, False, [], [], []) for each in best])

    scores = asdict(evaluate(test, ranked(), kb.names))
    return scores | {"asked": asdict(evaluate(test, asked, kb.names)), "holds_answer": fmean(holds_answer)}


def measure(name: str, variant: str) -> dict:
    (model, settings), (training, dev, test) = MODELS[variant], splits(name)
    if model == "paths":
        shutil.rmtree(path := data.OUT / f"paper-{name}-paths.kb", ignore_errors=True)
        kb = hoptrail.open(shutil.copytree(accuracy.untrained(name).path, path))
        seconds = cpu_seconds(lambda: kb.train(training))
        scores = asdict(kb.evaluate(test))
        scores["asked"] = dict(scores)
    else:
        score = settings.get("score", "distmult")
        kept(f"{name}-embeddings-{score}", lambda: embeddings(name, score))
        kb, settings = indexed(name), settings | {"epochs": EPOCHS}
        seconds = cpu_seconds(lambda: kb.train(training, dev=dev, model=model, settings=settings))
        scores = rankings(kb, model, test)
    timed = (example.question for example in data.sample(test, TIMED))
    latency = median(cpu_seconds(lambda text=text: kb.ask(text, model=model)) for text in timed)
    return scores | {"seconds": seconds, "latency": latency}


def row(name: str, variant: str, scores: dict) -> str:
    def by_type(field: str, among: dict = scores) -> str:
        return " / ".join(f"{100 * own[field]:.1f}" for own in among["by_type"].values())

    cells = [
        name,
        variant,
        by_type("acc"),
        by_type("mrr"),
        by_type("paper_mrr"),
        by_type("acc", scores["asked"]),
    ]
    cells += [f"{scores['seconds']:.0f} s", f"{1000 * scores['latency']:.1f} ms"]
    holds = f" an answer in the subgraph: {scores['holds_answer']:.2%}" if variant == "question-gcn" else ""
    return f"| {' | '.join(cells)} |{holds}"


if __name__ == "__main__":
    data.OUT.mkdir(exist_ok=True)
    for name in ("mooccube", "metaqa"):
        for variant in sys.argv[1:] or MODELS:
            scores = kept(f"{name}-{variant}", lambda name=name, variant=variant: measure(name, variant))
            print(row(name, variant, scores), flush=True)
