"""Seeded questions of each kind about a generated graph."""

import json
import random
import string
from functools import reduce
from itertools import islice
from pathlib import Path

import data
import numpy as np
import synthetic
import walks

from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import STEP, TARGET
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Branch, Reading

EACH = 40
"""Questions of each kind."""

_EXAMPLES, _MOST_ANSWERS = 400, 100
# `it` is an entity that has the relations in braces, and those stand for its tails.
_WORDINGS = {
    "several conditions": "which works have the director {director} and the publisher {publisher}?",
    "count": "how many works have the director {director}?",
    "average": "what is the average page count of the works whose director is {director}?",
    "yes or no": "is {director} the director of {it}?",
    "largest": "which of the works whose director is {director} has the highest page count?",
    "comparison": "which works whose director is {director} have a page count over 300?",
    "either-or": "which works have the director {director} or the publisher {publisher}?",
    "exclusion": "which works whose director is {director} do not have the genre {genre}?",
    "to the end": "whose teacher is {teacher}, directly or indirectly?",
    "a whole type": "list all awards",
    "an entity's facts": "tell me about {employer}",
    "a connection": "how are {director} and {publisher} related?",
}


def write_all(graph: Graph, folder: Path) -> None:
    chance = random.Random(1)
    paths = [each.question for each in islice(walks.questions(graph, seed=101), 3 * EACH)]
    kinds = {name: paths[hops::3] for hops, name in enumerate(["1 hop", "2 hops", "3 hops"])}
    for kind, wording in _WORDINGS.items():
        relations = [name for _, name, _, _ in string.Formatter().parse(wording) if name and name != "it"]
        rows = _rows(graph, relations, EACH, chance) if relations else [{}] * EACH
        kinds[kind] = [wording.format(**row) for row in rows]
    absent = synthetic.names("work", np.arange(EACH) + 10**10)
    kinds["a name that is absent"] = [f"what is the director of {name}?" for name in absent]
    rows = _rows(graph, ["director"], 4 * EACH, chance)
    directors = [graph.identify(walks.random_entity(graph, chance))[1] for _ in range(3 * len(rows))]
    choices = [
        {
            "question": f"what is the director of {row['it']}?",
            "choices": sorted({row["director"], *directors[3 * place : 3 * place + 3]}),
            "answer": row["director"],
        }
        for place, row in enumerate(rows)
    ]
    works = [row["it"] for row in _rows(graph, ["publisher"], EACH, chance)]
    calls = {kind: [["ask", {"question": each}] for each in own] for kind, own in kinds.items()}
    calls["find a name"] = [["find", {"name": each}] for each in works]
    calls["find a mistyped name"] = [
        ["find", {"name": data.mistype(row["it"], chance)}] for row in rows[:EACH]
    ]
    calls["`--infer`"] = [
        ["ask", {"question": f"what is the director of {each}?", "infer": True}] for each in works
    ]
    calls["`choose`"] = [
        ["choose", {key: each[key] for key in ("question", "choices")}] for each in choices[:EACH]
    ]
    _write_lines(folder / "choices.jsonl", choices)
    _write_lines(folder / "examples.jsonl", _examples(graph))
    (folder / "calls.json").write_text(json.dumps(calls))


def _rows(graph: Graph, relations: list[str], count: int, chance: random.Random) -> list[dict[str, str]]:
    """Tails come as often as facts have them, so hubs are common."""
    ids, edges = [each.id for each in graph.schema.relations], graph.segments[0].edges
    steps = {name: 2 * ids.index(name) for name in relations}
    heads = reduce(np.intersect1d, [edges[edges[:, STEP] == step ^ 1, TARGET] for step in steps.values()])

    def tail(head: int, step: int) -> str:
        return graph.identify(execute(graph, Reading((Branch(head, (step,)),))).nodes.item(0))[1]

    return [
        {"it": graph.identify(head)[1]} | {name: tail(head, step) for name, step in steps.items()}
        for head in (int(chance.choice(heads)) for _ in range(count))
    ]


def _examples(graph: Graph) -> list[dict]:
    """Of one and two hops, which every model can learn."""
    short = (each for each in walks.questions(graph, seed=102) if len(each.branch.steps) < 3)
    pairs = ((each.question, execute(graph, Reading((each.branch,)), 10_000).nodes) for each in short)
    examples = (
        {"question": question, "answers": [graph.identify(node)[0] for node in nodes.tolist()]}
        for question, nodes in pairs
        if len(nodes) <= _MOST_ANSWERS
    )
    return list(islice(examples, _EXAMPLES))


def _write_lines(path: Path, records: list[dict]) -> None:
    path.write_text("".join(json.dumps(each) + "\n" for each in records))
