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
        ("the 2nd of the 1990s", ["1990"]),
    ],
)
def test_numbers_and_dates_as_people_type_them(text, expected):
    found = [each.literal[:2] for each in find_literals(Question(text), bool)]
    assert found == [parse_literal(each)[:2] for each in expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("taller than two metres?", [("two metres", 2, "metres")]),
        ("over 30 years old", [("30", 30, "years")]),
        ("over 18 months old", [("18 months old", 18, "months")]),
        ("under 1.8m or 90KG", [("1.8m", 1.8, "m"), ("90KG", 90, "kg")]),
        ("over 5 ft 6 inches", [("5 ft 6 inches", 5.5, "ft")]),
        ("2 and a half hours", [("2 and a half hours", 2.5, "hours")]),
        ("a $5m budget, or 40k", [("$5m", 5e6, "$"), ("40k", 4e4, "ones")]),
        ("between 1 and 2 million", [("1", 1e6, "ones"), ("2 million", 2e6, "ones")]),
        ("from 500 to 2 thousand km", [("500", 500, "km"), ("2 thousand km", 2000, "km")]),
        ("30 km per litre", [("30 km per litre", 30, "km per litre")]),
        ("over 3 cubits", [("3", 3, "cubits")]),
        ("Euro 2016", [("2016", 2016, "")]),
        ("身高超过1米8，体重不到3千克", [("1米8", 1.8, "米"), ("3千克", 3, "千克")]),
    ],
)
def test_a_number_takes_its_unit_unless_the_model_knows_the_word(text, expected):
    question = Question(text)
    found = find_literals(question, {"years", "old", "and", "or", "to"}.__contains__)
    assert [
        (question.excerpt(*each[:2]), each.literal.value, each.literal.unit) for each in found
    ] == expected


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
