"""Kernels run as plain Python here, but for one test: numba takes seconds over each new kind of argument."""

import random
import runpy
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hoptrail
from hoptrail.errors import HoptrailError
from hoptrail.grounding.candidates import Seeds
from hoptrail.grounding.codes import quantize
from hoptrail.grounding.relations import allowed_relations
from hoptrail.grounding.settings import GroundingSettings
from hoptrail.grounding.subgraphs import Extractor, pair_roles
from hoptrail.grounding.text_vectors import unit_rows
from hoptrail.jit import interpreting

RIVALS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/subgraph_rivals.py"))
NODES = 44
SETTINGS = st.builds(
    GroundingSettings,
    edges=st.sampled_from([0.2, -1, 0.6]),
    nodes=st.sampled_from([0.1, -1, 0.5]),
    relevance=st.sampled_from(["question", "neighbours", "both"]),
    components=st.sampled_from(["sides", "largest"]),
    pruning=st.sampled_from([True, True, False]),
    hops=st.sampled_from([2, 1, 3, 0]),
    cap=st.sampled_from([12, 2, 5, 50]),
    relations=st.sampled_from(["auto", "likes, married_to"]),
)


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """A graph with loops, parallel and mutual facts, a delta and removed facts; and the facts that hold."""
    chance = random.Random(0)

    def facts(count, nodes):
        kinds = ["likes", "owns", "married_to"]
        things = [f"thing{number}x" for number in range(nodes)]
        drawn = {(chance.choice(things), chance.choice(kinds), chance.choice(things)) for _ in range(count)}
        return sorted(fact for fact in drawn if fact[1] != "married_to" or fact[0] < fact[2])

    first, added = [*facts(130, 40), ("thing1x", "likes", "thing1x")], facts(30, NODES)
    removed = [fact for fact in first[::7] if fact not in added]
    with pytest.MonkeyPatch.context() as changes:
        changes.setattr("hoptrail.updating.SMALL_GRAPH", 0)
        kb = hoptrail.build(first, tmp_path_factory.mktemp("changed") / "kb", train=False)
        kb.update(add=added, remove=removed)
    graph = kb.names.graph
    assert len(graph.segments) == 2 and len(graph.segments[1].removed)
    assert any(relation.mutual for relation in graph.schema.relations)
    return graph, {*first, *added} - {*removed}


def spelt(graph, facts):
    relations = graph.schema.relations
    return {
        (graph.identify(head)[0], relations[kind].id, graph.identify(tail)[0])
        for head, kind, tail, _ in facts
    }


def check_against_networkx(graph, settings, seed):
    chance = np.random.default_rng(seed)
    codes = quantize(unit_rows(chance.normal(0.4, 1, (graph.node_count, 6))))
    question, *choices = (
        chance.permutation(graph.node_count)[:size].astype(np.int32) for size in chance.integers(0, 4, 4)
    )
    seeds = Seeds(question, choices, unit_rows(chance.normal(0.4, 1, (3, 6))))
    extractor, facts = Extractor(graph, codes, codes, settings), RIVALS["stated_facts"](graph)
    hidden = chance.random(extractor.fact_numbers) < 0.15
    ours = extractor.subgraphs(seeds, hidden)
    rival = RIVALS["WithNetworkx"](graph.schema, facts[~hidden[facts[:, 3] >> 1]], codes, settings)
    assert [RIVALS["as_lists"](pair) for pair in ours] == rival.subgraphs(seeds)
    for pair, choice, context in zip(ours, choices, seeds.contexts, strict=True):
        roles = pair_roles(question.tolist(), choice.tolist(), settings.cap)
        assert pair.roles.tolist() == [roles.get(node, 0) for node in pair.nodes.tolist()]
        assert pair.relevance == pytest.approx(unit_rows(codes[0][pair.nodes]) @ context, abs=0.01)
        kinds = [array.dtype for array in (pair.nodes, pair.roles, pair.relevance, pair.facts)]
        assert kinds == [np.int32, np.uint8, np.float32, np.int32] and len(pair.nodes) <= settings.cap


def test_the_reference_reads_the_facts_that_hold(changed):
    graph, facts = changed
    assert spelt(graph, RIVALS["stated_facts"](graph).tolist()) == facts


@given(settings=SETTINGS, seed=st.integers(0, 10_000))
@pytest.mark.parametrize("compiled", [False, True])
def test_subgraphs_are_those_of_networkx(changed, compiled, settings, seed):
    with interpreting(not compiled), patch("hoptrail.grounding.neighbours._FIRST_POOL", 8):
        check_against_networkx(changed[0], settings, seed)


def named(ground, tools, question, choices, hidden=None, **changes):
    grounder = ground(**changes)
    with interpreting():
        pairs = grounder.subgraphs(grounder.concepts([(question, choices)])[0], hidden)
    lists = map(RIVALS["as_lists"], pairs)
    return [
        ({tools.graph.identify(n)[0] for n in nodes}, spelt(tools.graph, facts)) for nodes, facts in lists
    ]


def test_a_choice_that_is_not_joined_to_the_question_keeps_its_own_component(ground, tools):
    [(nodes, _)] = named(ground, tools, "What can cut paper?", ["animal"])
    assert nodes == {"cut_paper", "paper", "scissors", "sharp", "animal", "dog", "bark"}
    [(nodes, _)] = named(ground, tools, "What can cut paper?", ["animal"], components="largest")
    assert nodes == {"cut_paper", "paper", "scissors", "sharp"}


def test_a_weak_fact_is_pruned_unless_it_joins_two_concepts(ground, tools):
    weak = ("scissors", "AtLocation", "drawer")
    knife, drawer = named(ground, tools, "Where are scissors?", ["knife", "drawer"])
    assert weak not in knife[1] and weak in drawer[1]
    assert weak in named(ground, tools, "Where are scissors?", ["knife"], pruning=False)[0][1]


def test_a_pair_with_no_concept_has_an_empty_subgraph(ground, tools):
    assert named(ground, tools, "Why not?", ["because", ""]) == [(set(), set())] * 2


def test_hidden_must_cover_every_fact(ground, tools):
    with pytest.raises(ValueError, match="a bool for each of 9"):
        named(ground, tools, "Who barks?", ["dog"], np.zeros(3, bool))


def test_a_hub_is_read_up_to_the_limit_and_is_still_joined_to_its_last_neighbour(index):
    names = index([("hub", "holds", f"item{number}x") for number in range(60)])
    codes = quantize(np.ones((names.graph.node_count, 2)))
    seeds = Seeds(np.array(names.nodes("hub")), [np.array(names.nodes("item59x"))], np.ones((1, 2)))
    with interpreting():
        [pair] = Extractor(names.graph, codes, codes, GroundingSettings(hub_limit=5)).subgraphs(seeds)
    assert (len(pair.nodes), len(pair.facts)) == (7, 6)
    assert [1, 0, 0] in pair.facts[:, :3].tolist()


def test_each_side_keeps_half_of_a_cap_that_the_concepts_exceed():
    assert pair_roles([1, 2, 3, 4, 7], [7, 8, 9], 4) == {7: 3, 8: 2, 1: 1, 2: 1}
    assert pair_roles([1], [6, 7, 8, 9], 4) == {6: 2, 7: 2, 8: 2, 1: 1}


def test_the_relation_filter_drops_notes_on_words_from_conceptnet_alone(tools, index):
    def dropped(names, wanted):
        schema = names.graph.schema
        flags = zip(schema.relations, allowed_relations(schema, wanted), strict=True)
        return {relation.id for relation, is_allowed in flags if not is_allowed}

    other = index([("steel", "DerivedFrom", "iron"), ("steel", "IsA", "alloy")])
    assert dropped(tools, "auto") == {"DerivedFrom"}
    assert dropped(tools, "all") == dropped(other, "auto") == set()
    assert dropped(other, " /r/isa,") == {"DerivedFrom"}
    with pytest.raises(HoptrailError, match="no 'PartOf'; among its own are DerivedFrom, IsA"):
        dropped(other, "IsA,PartOf")
