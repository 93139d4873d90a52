import random
import shutil
from collections import Counter
from itertools import product

import pytest

import hoptrail
from hoptrail import HoptrailError, updating
from hoptrail.graph.kernels import edges_of
from hoptrail.linking import lookup
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Branch, Reading

FACTS = [
    ("E1", "works_in", "Falcon"),
    ("E2", "works_in", "Heron"),
    ("E1", "age", "30"),
    ("E1", "spouse", "E2"),
    ("E5", "spouse", "E6"),
]
LABELS = {"E1": ["Ada Byron", "Countess"], "E2": "Bram Stone"}


@pytest.fixture(params=["delta", "folded"])
def layout(request, monkeypatch):
    if request.param == "delta":  # as a large KB does it
        monkeypatch.setattr(updating, "SMALL_GRAPH", 0)
        monkeypatch.setattr(lookup, "_IDS_SCANNED_FOR_A_LOOKUP", 0)
    return request.param


@pytest.fixture
def kb(tmp_path, layout):
    return hoptrail.build(FACTS, tmp_path / "kb", labels=LABELS, train=False)


def stated(kb):
    """The facts that traversal finds, by id."""
    graph = kb.names.graph
    return {
        (graph.identify(node)[0], graph.schema.relations[step >> 1].id, graph.identify(target)[0])
        for node in range(graph.node_count)
        for step, target, citation in edges_of(graph.adjacency, node, 1000).tolist()
        if not (step | citation) & 1
    }


def overlap(kb):
    schema = kb.names.graph.schema
    steps = [(relation.id, back) for relation in schema.relations for back in (0, 1)]
    return {
        (steps[step], steps[other]): (schema.step_counts[step], round(share, 5))
        for step in range(len(steps))
        for other, share in schema.companions(step).items()
    }


def follow(facts, start, path):
    at = {start}
    for relation, back in path:
        pairs = {(head, tail) for head, name, tail in facts if name == relation}
        pairs |= {(tail, head) for head, tail in pairs if relation == "spouse"}
        at = {pair[not back] for pair in pairs if pair[back] in at}
    return at


@pytest.mark.parametrize("seed", range(3))
def test_updates_agree_with_a_set_of_facts(tmp_path, layout, seed):
    chance, people = random.Random(seed), [f"p{n}" for n in range(7)]
    anchors = [("x", "knows", "p0"), ("x", "spouse", "y"), ("x", "age", "1"), ("x", "shirt", "1")]
    every = [*product(people, ["knows", "spouse", "likes"], people), *product(people, ["age", "shirt"], "12")]
    facts = {*anchors, *chance.sample([fact for fact in every if fact[1] != "likes"], 8)}
    kb, labels = hoptrail.build(sorted(facts), tmp_path / "kb", train=False), {}
    for turn in range(10):
        add = chance.sample(every, chance.randrange(4))
        remove = [
            *chance.sample(sorted(facts.intersection(every)), min(3, len(facts) - len(anchors))),
            chance.choice(every),
        ]
        named = {head: f"name {turn}" for head, _, _ in add[:1]}
        mirrored = {(tail, name, head) for head, name, tail in facts if name == "spouse"}
        changes = kb.update(add=add, remove=remove, labels=named)
        assert set(changes.missing) == set(remove) - facts - mirrored
        facts -= {*remove, *((tail, name, head) for head, name, tail in remove if name == "spouse")}
        facts, labels = facts.union(add), labels | named
        graph, info = kb.names.graph, kb.info()
        assert (stated(kb), info["facts"], changes.facts) == (facts, len(facts), len(facts))
        assert {each["id"]: each["facts"] for each in info["relations"] if each["facts"]} == Counter(
            f[1] for f in facts
        )
        living = {end for head, _, tail in facts for end in (head, tail) if not end.isdigit()}
        assert info["entities"] == len(living)
        numbers = {relation.id: number for number, relation in enumerate(graph.schema.relations)}
        for person in people:
            nodes = kb.names.nodes(person)
            assert [graph.identify(node)[1] for node in nodes] == [labels.get(person, person)] * (
                person in living
            )
            path = [
                (chance.choice(sorted(numbers)), chance.randrange(2)) for _ in range(chance.randint(1, 3))
            ]
            if nodes and not {"age", "shirt"} <= {name for name, _ in path}:
                steps = tuple(2 * numbers[name] + back for name, back in path)
                outcome = execute(graph, Reading((Branch(nodes[0], steps, True),)))
                assert {graph.identify(node)[0] for node in outcome.nodes} == follow(facts, person, path)
    assert len(graph.segments) == 1 + (layout == "delta")
    fresh = hoptrail.build(sorted(facts), tmp_path / "fresh", train=False)
    assert overlap(kb) == overlap(fresh)
    kb.update(compact=True)
    assert (stated(kb), overlap(kb)) == (facts, overlap(fresh))
    assert (len(kb.names.graph.segments), kb.names.graph.node_count) == (1, fresh.names.graph.node_count)


def test_changes_are_counted_and_sources_kept(kb, tmp_path):
    (tmp_path / "more.tsv").write_text("E1\tworks_in\tFalcon\n\nE3\tborn_in\tOslo\n")
    changes = kb.update(add=tmp_path / "more.tsv", remove=[("E2", "spouse", "E1"), ("E9", "age", 1)])
    assert (changes.added, changes.unchanged, changes.removed) == (1, 1, 1)
    assert (changes.missing, changes.new_relations) == ([("E9", "age", "1")], ["born_in"])
    graph = kb.names.graph
    ((_, _, citation),) = edges_of(graph.adjacency, kb.names.nodes("Oslo")[0], 5)
    file, line = graph.source(citation)
    assert (kb.info()["files"][file], line) == ("more.tsv", 3)


def test_a_new_label_replaces_the_old_names(kb):
    for name in ("Ada King", "Ada Lovelace"):
        kb.update(labels={"E1": name, "works_in": "team"})
        kb.add(("E4", "age", len(name)))
    (node,) = kb.names.nodes("Ada Lovelace")
    assert kb.names.graph.identify(node) == ("E1", "Ada Lovelace")
    assert [kb.names.nodes(old) for old in ("Ada Byron", "Ada King", "Countess")] == [[], [], []]
    assert kb.info()["relations"][0]["label"] == "team"


def test_an_entity_without_facts_is_not_found_until_it_has_some_again(kb):
    kb.remove([FACTS[1], FACTS[3]])
    assert not (kb.names.nodes("E2") or kb.names.matches(["bram", "stone", "heron"]))
    kb.add(("E2", "works_in", "Falcon"))
    assert kb.names.nodes("Bram Stone") == kb.names.nodes("E2") != []


def test_compacting_erases_what_was_removed(kb):
    kb.remove([FACTS[1], FACTS[3]])
    kb.update(compact=True)
    on_disk = b"".join(path.read_bytes() for path in kb.path.rglob("*") if path.is_file())
    assert not any(word in on_disk for word in (b"Heron", b"Bram"))


def test_values_are_read_as_the_relation_had_them(tmp_path, layout):
    facts = [
        ("a", "joined", "12/31/2020"),
        ("a", "pay", "$1,200"),
        ("1", "mgr_id", "2"),
        ("2", "mgr_id", "1"),
    ]
    kb = hoptrail.build(facts, tmp_path / "kb", train=False)
    kb.update(
        add=[("b", "joined", "01/02/2021"), ("b", "pay", "$900"), ("b", "mgr_id", 3)], remove=facts[1:2]
    )
    assert [kb.names.graph.kind(*kb.names.nodes(text)) for text in ("2021-01-02", "$900", "3")] == [2, 1, 0]
    assert kb.info()["facts"] == 6


def test_a_weight_changes_only_when_one_is_given(kb):
    assert [kb.add([fact]).replaced for fact in ((*FACTS[0], 5), FACTS[0], (*FACTS[0], 5))] == [1, 0, 0]


def test_a_label_may_come_before_its_relation(kb):
    kb.update(labels={"P19": "birthplace"})
    kb.add(("E1", "P19", "London"))
    assert (kb.info()["relations"][-1]["label"], kb.names.nodes("birthplace")) == ("birthplace", [])


def test_a_bad_update_changes_nothing(kb):
    before = (kb.path / "hoptrail.json").read_bytes()
    for change, message in (({"add": [("a", "", "b")]}, "relation is empty"), ({}, "no facts")):
        with pytest.raises(HoptrailError, match=message):
            kb.update(remove=FACTS, **change)
    kb.add(FACTS)
    assert (kb.path / "hoptrail.json").read_bytes() == before


def test_a_large_delta_is_folded(kb, monkeypatch):
    monkeypatch.setattr(updating, "LARGEST_DELTA", 3)
    for number in range(4):
        kb.add(("E1", "knows", f"friend {number}"))
    assert (len(kb.names.graph.segments), len(stated(kb))) == (1, 9)


def test_a_relation_may_lose_its_last_fact(kb):
    kb.remove(FACTS[2])
    assert [(each["facts"], len(kb.names.graph.segments)) for each in kb.info()["relations"]][1] == (0, 1)
    kb.update(compact=True)
    assert [each["id"] for each in kb.info()["relations"]] == ["works_in", "spouse"]


def test_an_open_reader_keeps_its_graph(kb):
    reader = hoptrail.open(kb.path)
    kb.update(remove=FACTS[:1], compact=True)
    assert stated(reader) == set(FACTS)
    assert reader.refresh() and stated(reader) == set(FACTS[1:])


def test_building_again_discards_updates_only_when_asked(kb, tmp_path):
    kb.add(("E3", "age", 41))
    with pytest.raises(HoptrailError, match="--discard-updates"):
        hoptrail.build(FACTS, kb.path, train=False)
    assert hoptrail.build(FACTS, kb.path, train=False, discard_updates=True).info()["updated"] is False


def test_answers_follow_updates_with_no_training(staff, tmp_path, layout):
    kb = hoptrail.open(shutil.copytree(staff.path, tmp_path / "kb"))
    kb.update(add=[("Juno Reyes", "works_in", "Heron")], remove=[("Bram Stone", "works_in", "Heron")])
    assert {each.id for each in kb.ask("who works in Heron?").answers} == {"Juno Reyes", "Finn Ochoa"}
    assert kb.ask("what does Juno Reyes work in?").answers[0].sources == [("<python>", 1)]
