import pytest

from hoptrail.linking.numbers import find_literals
from hoptrail.linking.question import Question
from hoptrail.linking.suggestions import NearNames
from hoptrail.literals import parse_literal


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("films after 1990?", ["1990"]),
        ("between $1,200.50 and 3 million", ["1200.5", "3000000"]),
        ("below -5 or over 30+", ["-5", "30"]),
        ("born before March 1, 2020 or 2 June 1999", ["2020-03-01", "1999-06-02"]),
        ("2024年3月1日以后价格超过3万元", ["2024-03-01", "30000"]),
        ("more than two films, and which one", ["2"]),
        ("至少三门", ["3"]),
        ("超过三十门", []),
        ("the 2nd of the 1990s", []),
    ],
)
def test_numbers_and_dates_as_people_type_them(text, expected):
    found = [literal[:2] for _, _, literal in find_literals(Question(text))]
    assert found == [parse_literal(each)[:2] for each in expected]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Christofer Nolen", ["Christopher Nolan"]),
        ("数据结构导论", ["数据结构概论"]),
        ("Zorblax", []),
        ("", []),
    ],
)
def test_near_names(index, typed, expected):
    graph = index(
        [("Christopher Nolan", "r", "Christian Bale"), ("数据结构概论", "r", "1990"), ("!!!", "r", "x")]
    ).graph
    assert [graph.identify(node)[0] for node in NearNames(graph).find(typed)] == expected
