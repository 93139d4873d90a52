import random

import numpy as np
import pytest

from hoptrail.retrieval import subgraph as subgraphs
from hoptrail.retrieval.links import links_of
from hoptrail.retrieval.subgraph import END, LAST_STEP, MIDDLE, START, STEP, extract


@pytest.fixture(scope="module")
def tangle(index):
    chance = random.Random(0)
    return index(
        {(f"n{chance.randrange(40)}", chance.choice("pqr"), f"n{chance.randrange(40)}") for _ in range(70)}
    )


@pytest.fixture(scope="module")
def hub(index):
    facts = [(f"course{number}", "field", "Maths") for number in range(300)]
    facts += [(f"course{number}", "room", f"room{number}") for number in range(300)]
    return index([*facts, ("course250", "teacher", "Ada"), ("course999", "teacher", "Ada")])


@pytest.mark.parametrize("hops", [1, 2])
def test_uncapped_it_holds_the_edges_of_every_walk_that_leads_away(tangle, hops):
    links = set(map(tuple, links_of(tangle.graph)[0].tolist()))
    for starts in [[node] for node in range(20)] + [[node, node + 1] for node in range(10)]:
        expected = {link for link in links if link[0] in starts and link[2] not in starts}
        middles = {tail for _, _, tail in expected} if hops == 2 else set()
        expected |= {link for link in links if link[0] in middles and link[2] not in starts}
        found = extract(tangle.graph, [[node] for node in starts], hops, 1000)
        assert {(found.nodes[u], r, found.nodes[v]) for u, r, v in found.edges.tolist()} == expected
        assert len(found.edges) == len(expected)
        assert not found.is_cut.any()
        for walk, (start, end) in enumerate(found.walks[:, [START, END]].tolist()):
            for head, relation, tail, _ in found.facts(walk):
                assert (head, 2 * relation, tail) in links
                start = {head: tail, tail: head}[start]
            assert start == end


def test_a_hub_is_capped_for_each_kind_of_path_and_only_its_walks_are_marked(hub):
    found = extract(hub.graph, [hub.nodes("course0")], 2, 5)
    through_hub = (found.walks[:, MIDDLE] == hub.nodes("Maths")[0]) & (found.walks[:, LAST_STEP] >= 0)
    assert (len(found.nodes), through_hub.sum()) == (1 + 2 + 5, 5)
    assert found.is_cut.tolist() == through_hub.tolist()


def test_what_several_entities_reach_survives_the_cap(hub):
    found = extract(hub.graph, [hub.nodes("Maths"), hub.nodes("Ada")], 1, 6)
    from_hub = found.walks[found.walks[:, START] == hub.nodes("Maths")[0], END].tolist()
    assert len(from_hub) == 6
    assert hub.nodes("course250")[0] in from_hub


def test_a_high_cap_still_meets_the_overall_limit(hub, monkeypatch):
    monkeypatch.setattr(subgraphs, "MAX_WALKS", 40)
    found = extract(hub.graph, [hub.nodes("Maths")], 2, 10_000)
    assert len(found.walks) <= 40
    assert found.is_cut.all()


def test_thinning_keeps_answers_and_the_way_to_them(hub):
    whole, answers = extract(hub.graph, [hub.nodes("Maths")], 2, 200), hub.nodes("room150")
    thin = whole.thinned(answers, 2, np.random.default_rng(0))
    assert {*answers, *hub.nodes("course150")} <= set(thin.nodes.tolist())
    assert len(thin.nodes) <= 9
    assert {*map(tuple, thin.walks[:, [STEP, LAST_STEP]].tolist())} == {
        *map(tuple, whole.walks[:, [STEP, LAST_STEP]].tolist())
    }
