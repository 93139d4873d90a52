"""What only large sets of nodes bring into play, against plain Python."""

import random
from collections import Counter

import numpy as np
import pytest

import hoptrail
from hoptrail.retrieval import members
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.members import Members
from hoptrail.retrieval.reading import Branch, Reading


@pytest.fixture(scope="module", params=[False, True], ids=["built", "updated"])
def skewed(request, tmp_path_factory):
    """A graph with hubs and weights, and its facts by name."""
    chance, folder = random.Random(0), tmp_path_factory.mktemp("hubs")
    drawn = (
        (f"né{chance.randrange(3000)}", chance.choice("pq"), f"né{int(3000 ** chance.random()) - 1}")
        for _ in range(6000)
    )
    weights = {fact: chance.choice([0.5, 1, 2]) for fact in drawn}
    lines = ["\t".join(map(str, (*fact, weight))) + "\n" for fact, weight in weights.items()]
    split = len(lines) - 200 * request.param
    for name, own in (("old.tsv", lines[:split]), ("new.tsv", lines[split:])):
        (folder / name).write_text("".join(own), "utf-8")
    kb = hoptrail.build(folder / "old.tsv", folder / "kb", train=False)
    if request.param:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("hoptrail.updating.SMALL_GRAPH", 0)
            kb.update(add=folder / "new.tsv", remove=list(weights)[:100])
        weights = dict(list(weights.items())[100:])
        assert len(kb.names.graph.segments) == 2
    return kb.names, weights


def edges(graph, weights, step):
    for (head, relation, tail), weight in weights.items():
        if relation == graph.schema.relations[step >> 1].id:
            yield (tail, head, weight) if step & 1 else (head, tail, weight)


def test_support_and_evidence_through_hubs(skewed):
    (names, weights), chance = skewed, random.Random(0)
    graph, largest = names.graph, 0
    for _ in range(25):
        start, steps = f"né{chance.randrange(6)}", (chance.choice([1, 3]), *chance.choices(range(4), k=2))
        support = {start: 1.0}
        for depth, step in enumerate(steps):
            before, support, best = support, Counter(), Counter()
            for source, target, weight in edges(graph, weights, step):
                if source in before and not (depth and target == start):
                    support[target] += before[source] * weight
                    best[target] = max(best[target], before[source] * weight)
        outcome = execute(graph, Reading((Branch(names.nodes(start)[0], steps, may_return=False),)))
        ids = graph.identify_all(outcome.nodes)[0]
        assert (dict(zip(ids, outcome.support.tolist(), strict=True)), len(ids)) == (support, len(support))
        for place in outcome.ranking(5):
            head, relation, tail, _ = outcome.evidence(place)[-1]
            fact = graph.identify(head)[0], graph.schema.relations[relation].id, graph.identify(tail)[0]
            assert before[fact[2 * (steps[-1] & 1)]] * weights[fact] == best[ids[place]]
        largest = max(largest, len(ids))
    assert largest > 500


@pytest.mark.parametrize("arrivals", [(0,), (1, 2)])
def test_a_whole_type(skewed, arrivals):
    names, weights = skewed
    outcome = execute(names.graph, Reading((), arrivals))
    expected = {target for step in arrivals for _, target, _ in edges(names.graph, weights, step)}
    assert sorted(names.graph.identify_all(outcome.nodes)[0]) == sorted(expected)
    assert all(node in outcome.evidence(at)[0][::2] for at, node in enumerate(outcome.nodes.tolist()))
    cut = execute(names.graph, Reading((), arrivals), limit=1)
    assert (len(cut.nodes), cut.truncated) == (0, True)


@pytest.mark.parametrize("seed", range(10))
def test_large_sets_rank_and_meet_as_small_ones_do(monkeypatch, seed):
    chance = np.random.default_rng(seed)
    one, other = (
        Members(chance.permutation(300)[:size].astype(np.int32), chance.integers(1, 40, size) / 1, [], False)
        for size in chance.integers(30, 200, 2)
    )

    def results():
        return [each.nodes.tolist() for each in (one & other, one - other, one | other)], one.ranking(7)

    expected = results()
    monkeypatch.setattr(members, "_MANY", 20)
    assert results() == expected


def test_many_nodes_are_named_as_each_is(index):
    graph = index([("a", "r", "李白"), ("c", "r", "7")], [("a", "Å"), ("c", "See")]).graph
    for nodes in ([], [1], [3, 0, 2, 1, 0]):
        named = graph.identify_all(np.array(nodes, np.int32))
        assert list(zip(*named, strict=True)) == list(map(graph.identify, nodes))
