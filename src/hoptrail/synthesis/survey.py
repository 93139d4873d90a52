"""What kind of thing stands at each end of each relation, inferred from the names found there."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import STEP, TARGET
from hoptrail.graph.segment import NodeKind
from hoptrail.synthesis.language import Category
from hoptrail.synthesis.lexicon import Lexicon, unit

_EDGE_SAMPLE = 500_000
_STEPS_SURVEYED = 200
_NAMES_OF_A_STEP = 20
_NAMES_OF_A_CLASS = 150  # so few, such as genres, are all kept: none may pass for an ordinary noun
_PLACES = ("town", "region", "country")

_PROTOTYPES: dict[str, tuple[str, ...]] = {
    "person": (
        "john smith",
        "maria garcia",
        "ahmed khan",
        "anna ivanova",
        "li wei",
        "kenji sato",
        "emma",
        "王明",
        "张丽华",
        "陈建国",
    ),
    "town": (
        "london",
        "cairo",
        "chicago",
        "lyon",
        "portsmouth",
        "salzburg",
        "springfield",
        "novgorod",
        "toledo",
        "北京",
        "杭州",
        "苏州",
        "洛阳",
    ),
    "region": ("california", "bavaria", "ontario", "四川", "湖南", "广东"),
    "country": ("brazil", "germany", "japan", "kenya", "united states", "中国", "法国"),
    "thing": (
        *(
            "the last summer",
            "acme corporation",
            "blue",
            "introduction to physics",
            "steel bottle",
            "english",
        ),
        *("marketing", "city united", "fever", "love story", "project x", "night", "calcium", "university"),
        *("科技公司", "基础理论", "春天的故事", "手机", "大学", "时代"),
    ),
}


@dataclass(frozen=True, slots=True)
class Arrivals:
    """The nodes that one step arrives at."""

    names: list[str]
    category: Category
    place: str | None
    """For places: town, region or country."""
    meaning: Array | None
    """The centre of their names, for the commoner steps."""


def survey(graph: Graph, lexicon: Lexicon, seed: int) -> list[Arrivals]:
    """One entry for each step."""
    schema = graph.schema
    names = _sample_names(graph, np.random.default_rng(seed))
    categories = [category for category, examples in _PROTOTYPES.items() for _ in examples]
    prototypes = lexicon.meanings([example for examples in _PROTOTYPES.values() for example in examples])
    surveyed = [
        step for step in np.argsort(-schema.step_counts, kind="stable")[:_STEPS_SURVEYED] if names[step]
    ]
    vectors = lexicon.meanings([name[:60] for step in surveyed for name in names[step][:_NAMES_OF_A_STEP]])
    meanings = dict(
        zip(
            surveyed,
            np.split(vectors, np.cumsum([len(names[step][:_NAMES_OF_A_STEP]) for step in surveyed])),
            strict=False,
        )
    )
    votes = {
        step: Counter(categories[nearest] for nearest in (own @ prototypes.T).argmax(axis=1))
        for step, own in meanings.items()
    }
    found = []
    for step, members in enumerate(names):
        kind = NodeKind.ENTITY if step & 1 else schema.relations[step >> 1].kind
        category: Category = "thing"
        place = meaning = None
        if kind != NodeKind.ENTITY:
            are_years = all(name.isdigit() and 600 <= int(name) <= 2100 for name in members)
            category = "time" if kind == NodeKind.DATE or are_years else "number"
        elif step in meanings:
            # Steps that arrive at the same nodes vote together.
            alike = (offered ^ 1 for offered, share in schema.companions(step ^ 1).items() if share > 0.5)
            pooled = sum((votes[other] for other in alike if other in votes), Counter(votes[step]))
            if 2 * pooled["person"] > pooled.total():
                category = "person"
            elif 2 * sum(pooled[kind] for kind in _PLACES) > pooled.total():
                category, place = "place", max(_PLACES, key=pooled.__getitem__)
            meaning = unit(meanings[step].mean(axis=0))
        found.append(Arrivals(members, category, place, meaning))
    return found


def _sample_names(graph: Graph, random: np.random.Generator) -> list[list[str]]:
    targets: list[dict[int, None]] = [{} for _ in graph.schema.step_counts]
    counts = graph.schema.step_counts.tolist()
    wanted = [
        _NAMES_OF_A_CLASS if counts[step ^ 1] <= _NAMES_OF_A_CLASS else _NAMES_OF_A_STEP
        for step in range(len(counts))
    ]
    for segment in graph.segments:
        rows = random.choice(len(segment.edges), min(len(segment.edges), _EDGE_SAMPLE), replace=False)
        edges = segment.edges[rows]
        for step, target in zip(edges[:, STEP].tolist(), edges[:, TARGET].tolist(), strict=True):
            if len(targets[step]) < wanted[step]:
                targets[step][target] = None
    return [[graph.identify(node)[1] for node in nodes] for nodes in targets]
