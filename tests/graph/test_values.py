import math

import pytest

from hoptrail import HoptrailError
from hoptrail.graph.segment import NodeKind


def kinds(names, text):
    return sorted(names.graph.kind(node) for node in names.nodes(text))


def test_equal_numbers_of_two_relations_are_two_nodes(index):
    names = index([("Ann", "age", 23), ("Bo", "shirt", 23), ("Cy", "age", 23)])
    assert kinds(names, "23") == [NodeKind.NUMBER, NodeKind.NUMBER]
    assert names.graph.schema.share(1, 3) == 0


def test_a_year_is_not_the_book_of_that_name(index):
    facts = [("1984", "released", 1949), *((f"b{year}", "released", year) for year in range(1980, 1990))]
    assert kinds(index(facts), "1984") == [NodeKind.ENTITY, NodeKind.NUMBER]


def test_numeric_ids_stay_entities_and_quantities_do_not(index):
    facts = [(1, "mgr_id", 2), (2, "mgr_id", 3), (3, "mentor", 1), (1, "age", 3), (2, "age", 2)]
    names = index(facts, [(1, "Ann"), (2, "Bo"), (3, "Cy")])
    tails = {relation.id: relation.kind for relation in names.graph.schema.relations}
    assert tails == {"mgr_id": NodeKind.ENTITY, "mentor": NodeKind.ENTITY, "age": NodeKind.NUMBER}
    assert sorted(names.graph.identify(node)[1] for node in names.nodes("3")) == ["3", "Cy"]


def test_the_guess_can_be_overruled(index):
    facts = [(1, "stars", 2), (2, "stars", 1)]
    assert index(facts, values=["stars"]).graph.schema.relations[0].kind == NodeKind.NUMBER
    with pytest.raises(HoptrailError, match="no relation 'star'"):
        index(facts, values=["star"])


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("1,200.5", NodeKind.NUMBER, 1200.5),
        ("-3", NodeKind.NUMBER, -3),
        ("1970-01-02", NodeKind.DATE, 1),
        ("1970年2月1日", NodeKind.DATE, 31),
        ("13/01/1970", NodeKind.DATE, 12),
        ("1/13/1970", NodeKind.DATE, 12),
        ("3 Jan 1970", NodeKind.DATE, 2),
        ("January 3, 1970", NodeKind.DATE, 2),
        ("01/02/1970", NodeKind.DATE, math.nan),
        ("1970-02-30", NodeKind.ENTITY, None),
        ("007", NodeKind.ENTITY, None),
    ],
)
def test_values_are_parsed_and_keep_their_text(index, text, kind, value):
    graph = index([("a", "r", text)]).graph
    assert (graph.identify(1)[0], graph.kind(1)) == (text, kind)
    assert value is None or graph.segments[0].values[1] == pytest.approx(value, nan_ok=True)


def test_a_labelled_id_without_facts_is_a_node_and_a_relation_is_not(index):
    names = index([("a", "r", "b")], [("c", "Cleo"), ("r", "knows")])
    assert [names.graph.identify(node) for node in names.nodes("Cleo")] == [("c", "Cleo")]
    assert (names.graph.node_count, names.nodes("knows")) == (3, [])
