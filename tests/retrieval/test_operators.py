"""Readings with operators, against plain Python."""

from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.jit import interpreting
from hoptrail.literals import parse_literal
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import NO_NODE, Ask, Branch, Join, Link, Pick, Reading

LIKES, OWNS, AGE = 0, 2, 4
OPENING = [("a", "likes", "b"), ("c", "owns", "d"), ("e", "age", "1")]
nodes = st.sampled_from("abcde")
facts_of_entities = st.tuples(nodes, st.sampled_from(["likes", "owns"]), nodes)
graphs = st.lists(facts_of_entities | st.tuples(nodes, st.just("age"), st.sampled_from("1234")), max_size=24)
steps = st.integers(0, 3)
TESTS = {
    Link.MORE: int.__gt__,
    Link.AT_LEAST: int.__ge__,
    Link.LESS: int.__lt__,
    Link.AT_MOST: int.__le__,
    Link.EQUAL: int.__eq__,
}


class World:
    """A graph, and the same facts as a set."""

    def __init__(self, index, facts):
        self.facts = {*OPENING, *facts}
        self.graph = index([*OPENING, *facts]).graph
        self.names = [self.graph.identify(node)[0] for node in range(self.graph.node_count)]

    def branch(self, start, *steps, **fields):
        return Branch(self.names.index(start), steps, **fields)

    def reach(self, starts, step):
        relation = ("likes", "owns", "age")[step >> 1]
        pairs = [(head, tail)[:: -1 if step & 1 else 1] for head, own, tail in self.facts if own == relation]
        return {target for source, target in pairs if source in starts}

    def measures(self, node, step):
        return list(map(int, self.reach({node}, step))) if step == AGE else [len(self.reach({node}, step))]

    def run(self, *branches, **operators):
        """The answers, each of which must stand in its own evidence of stated facts; and the value."""
        outcome = execute(self.graph, Reading(branches, **operators))
        assert outcome.reading.describe(self.graph)
        found = [self.names[node] for node in outcome.nodes]
        for place, name in enumerate(found):
            facts = self.evidence(outcome, place)
            assert self.facts.issuperset(facts)
            assert any(name in fact for fact in facts)
        assert len(set(found)) == len(found)
        return set(found), outcome.value

    def evidence(self, outcome, place):
        relations, facts = self.graph.schema.relations, outcome.evidence(place)
        return [(self.names[head], relations[own].id, self.names[tail]) for head, own, tail, _ in facts]


@pytest.fixture(params=[False, True], ids=["compiled", "interpreted"])
def either_mode(request):
    with interpreting(request.param):
        yield


def bound(number, step, link, **fields):
    return Branch(NO_NODE, (step ^ 1,), link=link, bound=parse_literal(str(number)), **fields)


@pytest.mark.usefixtures("either_mode")
@given(
    facts=graphs,
    starts=st.tuples(nodes, nodes, nodes),
    step=steps,
    other=steps,
    link=st.sampled_from(list(TESTS)),
)
def test_operators_alone_and_together(index, facts, starts, step, other, link):
    world, (x, y, z) = World(index, facts), starts
    either = world.branch(x, step), world.branch(y, step, join=Join.OR)
    members = world.reach({x, y}, step)
    assert world.run(*either) == (members, None)
    without = world.branch(z, other, join=Join.NOT)
    rest = members - world.reach({z}, other)
    assert world.run(*either, without, ask=Ask.COUNT) == (rest, len(rest) if members else None)
    assert world.run(without, among=(step,))[0] == world.reach(set("abcde"), step) - world.reach({z}, other)
    assert world.run(*either, without, then=other)[0] == world.reach(rest, other)
    subject = world.branch(z, link=Link.SUBJECT)
    assert world.run(*either, subject, ask=Ask.WHETHER) == (members & {z}, z in members)

    for measure in (AGE, other):
        own = {node: world.measures(node, measure) for node in members}
        passed = {node for node in members if any(TESTS[link](value, 2) for value in own[node])}
        assert world.run(bound(2, measure, link), *either)[0] == passed
        values = [value for each in own.values() for value in each]
        for pick, end in ((Pick.LARGEST, max), (Pick.SMALLEST, min)):
            best = {node for node in members if any(values) and end(values) in own[node]}
            assert world.run(*either, pick=pick, measure=measure)[0] == best
            ends = {node: end(each) for node, each in own.items() if each and any(values)}
            ranked = sorted(ends.values(), reverse=end is max)
            outcome = execute(world.graph, Reading(either, pick=pick, measure=measure, top=2))
            found = [ends[world.names[outcome.nodes[place]]] for place in outcome.ranking(0)]
            assert found == [value for value in ranked if value in ranked[:2]]
        if measure == AGE:
            for ask, total in ((Ask.SUM, sum), (Ask.AVERAGE, fmean)):
                expected = pytest.approx(total(values)) if values else None
                assert world.run(*either, measure=AGE, ask=ask)[1] == expected

    closure = world.reach({x}, step)
    while more := world.reach(closure, step) - closure:
        closure |= more
    assert world.run(world.branch(x, step, link=Link.CHAIN))[0] == closure
    tally = Counter(end for middle in world.reach({x}, step) for end in world.reach({middle}, other))
    commonest = {node for node in tally if tally[node] == max(tally.values())}
    assert world.run(world.branch(x, step, other), pick=Pick.COMMONEST)[0] == commonest


@given(facts=st.lists(facts_of_entities, max_size=7), x=nodes, y=nodes)
def test_facts_and_connections(index, facts, x, y):
    world = World(index, facts)
    ends = world.branch(x, link=Link.SELF), world.branch(y, link=Link.SELF)
    outcome = execute(world.graph, Reading(ends[:1], ask=Ask.FACTS))
    listed = [fact for place in range(len(outcome.nodes)) for fact in world.evidence(outcome, place)]
    assert sorted(listed) == sorted(fact for fact in world.facts if x in fact)

    reached, distance = {x}, 0
    while y not in reached and distance < 5:
        reached, distance = reached.union(*(world.reach(reached, step) for step in range(4))), distance + 1
    outcome = execute(world.graph, Reading(ends, ask=Ask.CONNECTION))
    if x != y:
        assert len(outcome.nodes) == (distance < 5)
        on_the_way = (
            {node for fact in world.evidence(outcome, 0) for node in fact[::2]} if distance < 5 else None
        )
        assert distance == 5 or (len(on_the_way) == distance + 1 and on_the_way >= {x, y})


def test_a_year_stands_for_all_its_days(index):
    days = {"eve": "1989-12-31", "first": "1990-01-01", "last": "1990-12-31", "next": "1991-01-01"}
    graph = index([(name, "born_on", day) for name, day in days.items()]).graph

    def born(link, when):
        outcome = execute(graph, Reading((bound(when, 0, link),), among=(1,)))
        return [graph.identify(node)[0] for node in outcome.nodes]

    assert born(Link.MORE, 1990) == ["next"]
    assert born(Link.EQUAL, 1990) == ["first", "last"]
    assert born(Link.LESS, "31 December 1990") == ["eve", "first"]


def test_a_missing_measure_is_not_a_no(index):
    world = World(index, [])
    older = bound(0, AGE, Link.MORE)
    values = [world.run(world.branch(name, link=Link.SUBJECT), older, ask=Ask.WHETHER)[1] for name in "a"]
    assert values == [None]
    assert execute(world.graph, Reading((world.branch("e", link=Link.SUBJECT), older), ask=Ask.WHETHER)).value


@pytest.mark.parametrize("operators", [{"ask": Ask.COUNT}, {"pick": Pick.LARGEST, "measure": 1}])
def test_nothing_is_worked_out_from_part_of_a_list(index, operators):
    graph = index([("hub", "r", f"n{number}") for number in range(50)]).graph
    outcome = execute(graph, Reading((Branch(0, (0,)),), **operators), limit=20)
    assert (outcome.truncated, outcome.value, len(outcome.nodes)) == (True, None, 0)
