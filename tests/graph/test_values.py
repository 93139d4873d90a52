import pytest

from hoptrail import HoptrailError
from hoptrail.graph.segment import NodeKind
from hoptrail.linking.question import Question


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
    ("texts", "ids", "values"),
    [
        (["1,200.5", "-3", "1,200"], ["1200.5", "-3", "1200"], [1200.5, -3, 1200]),
        (["1.200,5", "1,200", "52.000"], ["1200.5", "1.200", "52000"], [1200.5, 1.2, 52000]),
        (["3.142", "2.718"], ["3.142", "2.718"], [3.142, 2.718]),
        (["1970年2月1日", "3 Jan 1970"], ["1970-02-01", "1970-01-03"], [31, 2]),
        (["13/01/1970", "01/02/1970"], ["1970-01-13", "1970-02-01"], [12, 31]),
        (["1/13/1970", "01/02/1970"], ["1970-01-13", "1970-01-02"], [12, 1]),
        (["1970-01-02 12:00", "1970-01-03T00:00:00Z"], ["1970-01-02T12:00:00", "1970-01-03"], [1.5, 2]),
        (["$1,200", "-$5"], ["$1200", "-$5"], [1200, -5]),
        (["30kg", "2.5 kg"], ["30 kg", "2.5 kg"], [30, 2.5]),
        (["1 day", "3 days"], ["1 day", "3 days"], [1, 3]),
        (["3,999元", "12元"], ["3999元", "12元"], [3999, 12]),
    ],
)
def test_values_get_one_spelling(index, texts, ids, values):
    graph = index([("a", "r", text) for text in texts]).graph
    assert [graph.identify(node)[0] for node in range(1, graph.node_count)] == ids
    assert graph.segments[0].values[1:].tolist() == pytest.approx(values)


@pytest.mark.parametrize("texts", [["1970-02-30"], ["007"], ["30 kg", "500 g"], ["1990s"], ["12B", "14B"]])
def test_these_stay_text(index, texts):
    graph = index([("a", "r", text) for text in texts]).graph
    assert [graph.identify(node)[0] for node in range(1, graph.node_count)] == texts
    assert not graph.segments[0].kinds.any()


def test_a_phone_number_is_not_respelled(index):
    assert index([("a", "phone", "555 123 456")]).graph.identify(1)[0] == "555 123 456"


def test_an_unclear_date_takes_its_order_from_other_relations_or_an_option(index):
    unclear = [("a", "born", "01/02/1970")]
    assert index([*unclear, ("a", "died", "12/31/2001")]).nodes("1970-01-02")
    assert index(unclear, dates="dmy").nodes("1970-02-01")
    with pytest.raises(HoptrailError, match=r"line 1: 01/02/1970 could be 1970-02-01 or 1970-01-02.*--dates"):
        index(unclear)


@pytest.mark.parametrize("typed", ["1 March 2024", "March 1st, 2024", "2024年3月1日", "2024/3/1"])
def test_a_date_is_found_however_it_is_typed(index, typed):
    names = index([("a", "joined", "2024-03-01")])
    words = Question(f"who joined on {typed}?").words
    ((found, name, _),) = names.matches(words)[3, len(words)]
    assert names.nodes(typed) == [found.target(name)[0]] == [1]


def test_a_labelled_id_without_facts_is_a_node_and_a_relation_is_not(index):
    names = index([("a", "r", "b")], [("c", "Cleo"), ("r", "knows")])
    assert [names.graph.identify(node) for node in names.nodes("Cleo")] == [("c", "Cleo")]
    assert (names.graph.node_count, names.nodes("knows")) == (3, [])
