"""The store and its kernels against plain Python."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.graph.kernels import connecting_steps, offered_steps
from hoptrail.jit import interpreting
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Branch, Reading

nodes = st.sampled_from("abcdef")
graphs = st.lists(
    st.tuples(nodes, st.sampled_from(["likes", "owns", "spouse"]), nodes), min_size=1, max_size=18
)


@pytest.fixture(params=[False, True], ids=["compiled", "interpreted"])
def either_mode(request):
    with interpreting(request.param):
        yield


def reach(facts, graph, start, steps, may_return):
    reached = {start}
    for place, step in enumerate(steps):
        name = graph.schema.relations[step >> 1].id
        pairs = {(head, tail) for head, relation, tail in facts if relation == name}
        backward = {(tail, head) for head, tail in pairs}
        pairs = pairs | backward if name == "spouse" else backward if step & 1 else pairs
        reached = {target for source, target in pairs if source in reached}
        reached -= set() if may_return or not place else {start}
    return reached


@pytest.mark.usefixtures("either_mode")
@given(facts=graphs, data=st.data())
def test_answers_and_evidence(index, facts, data):
    graph = index(facts).graph
    name = [graph.identify(node)[0] for node in range(graph.node_count)]
    steps = st.lists(st.integers(0, 2 * len(graph.schema.relations) - 1), min_size=1, max_size=3).map(tuple)
    branch = st.tuples(st.integers(0, graph.node_count - 1), steps, st.booleans()).map(
        lambda fields: Branch(*fields)
    )
    for branches in data.draw(st.lists(st.lists(branch, min_size=1, max_size=2), min_size=8, max_size=8)):
        outcome = execute(graph, Reading(tuple(branches)))
        expected = set.intersection(
            *(reach(facts, graph, name[b.start], b.steps, b.may_return) for b in branches)
        )
        assert sorted(name[node] for node in outcome.nodes) == sorted(expected)
        for place, answer in enumerate(outcome.nodes):
            evidence = iter(outcome.evidence(place))
            for each in branches:
                at = each.start
                for _, (head, relation, tail, citation) in zip(each.steps, evidence, strict=False):
                    assert facts[graph.source(citation)[1] - 1] == (
                        name[head],
                        graph.schema.relations[relation].id,
                        name[tail],
                    )
                    assert at in (head, tail)
                    at = head + tail - at
                assert at == answer


@given(facts=graphs)
def test_offered_and_connecting_steps(index, facts):
    graph = index(facts).graph
    steps = range(2 * len(graph.schema.relations))
    start, goal = graph.identify(0)[0], graph.identify(graph.node_count - 1)[0]
    assert offered_steps(graph.adjacency, 0).tolist() == [
        s for s in steps if reach(facts, graph, start, [s], True)
    ]
    sequences = (each for length in (1, 2, 3) for each in product(steps, repeat=length))
    expected = {each for each in sequences if goal in reach(facts, graph, start, each, True)}
    found = connecting_steps(graph.adjacency, 0, graph.node_count - 1, 100).tolist()
    assert {tuple(step for step in row if step >= 0) for row in found} == expected


def test_heavier_facts_rank_first(index):
    graph = index([("a", "r", "light", 0.1), ("a", "r", "heavy", 3)]).graph
    outcome = execute(graph, Reading((Branch(0, (0,)),)))
    assert [graph.identify(outcome.nodes[place])[0] for place in outcome.ranking(0)] == ["heavy", "light"]


def test_the_work_limit_is_reported(index):
    graph = index([("hub", "r", f"n{number}") for number in range(50)]).graph
    cut, whole = (execute(graph, Reading((Branch(0, (0,)),)), limit) for limit in (20, 50))
    assert (len(cut.nodes), cut.truncated, len(whole.nodes), whole.truncated) == (20, True, 50, False)


@pytest.mark.usefixtures("either_mode")
def test_a_hub_is_walked_whole(index):
    with interpreting(False):
        graph = index([("hub", "r", f"n{number}") for number in range(12_000)]).graph
    outcome = execute(graph, Reading((Branch(1, (1, 0), may_return=False),)))
    assert (len(outcome.nodes), outcome.truncated) == (11_999, False)
