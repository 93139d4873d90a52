import pytest

from hoptrail.linking.question import Question
from hoptrail.linking.tops import find_top
from hoptrail.words import join_words


@pytest.mark.parametrize(
    ("text", "size", "rest"),
    [
        ("the three oldest players", 3, "the oldest players"),
        ("Ada's first two films", 2, "ada s first films"),
        ("Top 10 highest paid staff", 10, "highest paid staff"),
        ("top 5 films by rating", 5, "top films by rating"),
        ("which 4 clubs have the most players?", 4, "which clubs have the most players"),
        ("the most expensive 3 products", 3, "the most expensive products"),
        ("最贵的前三个产品", 3, "最贵的产品"),
    ],
)
def test_the_number_is_taken_out(text, size, rest):
    question = Question(text)
    shorter = question.asking_for(find_top(question.words))
    assert (shorter.top, join_words(shorter.words)) == (size, rest)
    assert [text[slice(*span)].lower() for span in shorter.spans] == shorter.words


@pytest.mark.parametrize(
    "text",
    [
        "films of the last 10 years",
        "the cheapest 4 star hotel",
        "who has at least 3 films",
        "the highest 2020 sales",
        "the oldest player",
        "which of the two oldest players is from Brazil",
    ],
)
def test_other_numbers_stay(text):
    assert find_top(Question(text).words) is None
