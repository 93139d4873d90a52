import pytest

from hoptrail.retrieval.reading import Branch, Pick, Reading
from hoptrail.runtime.restrictions import dropped_restriction
from hoptrail.words import MENTION, split_words

RELATIONS = ["plays_for", "daughter", "previousClub", "副校长", "校长", "major_city"]


@pytest.fixture(scope="module")
def dropped(index):
    graph = index([("Ada", relation, "Bo") for relation in RELATIONS]).graph

    def find(text, relation="plays_for", taught=(), **operators):
        step = 2 * [each.id for each in graph.schema.relations].index(relation)
        wording = tuple(MENTION if word == "x" else word for word in split_words(text))
        reason = dropped_restriction(
            graph, wording, Reading((Branch(0, (step,)),), **operators), frozenset(taught)
        )
        return reason and reason.split('"')[1]

    return find


@pytest.mark.parametrize(
    ("text", "relation", "expected"),
    [
        ("which female players play for x", "plays_for", "female"),
        ("the former club of x", "plays_for", "former"),
        ("who is the assistant coach of x", "plays_for", "assistant"),
        ("how many young players play for x", "plays_for", "young"),
        ("x's favourite club", "plays_for", "favourite"),
        ("which unreleased films are by x", "plays_for", "unreleased"),
        ("which clubs did x refuse to join", "plays_for", "refuse"),
        ("x的副校长是谁", "校长", "副"),
        ("x有哪些女球员", "plays_for", "女"),
        ("x的副校长是谁", "副校长", None),
        ("the female children of x", "daughter", None),
        ("the former club of x", "previousClub", None),
        ("the big cities of x", "major_city", None),
        ("how old is x", "plays_for", None),
        ("how tall players of x are", "plays_for", None),
        ("who is living in x", "plays_for", None),
        ("who is the assistant of x", "plays_for", None),
        ("who unveiled the club of x", "plays_for", None),
        ("x目前任职于哪里", "plays_for", None),
        ("x有什么副作用", "plays_for", None),
        ("x的子女", "plays_for", None),
    ],
)
def test_a_word_that_narrows_the_answers_is_not_ignored(dropped, text, relation, expected):
    assert dropped(text, relation) == expected


def test_a_superlative_or_an_example_may_account_for_it(dropped):
    assert dropped("the youngest of the young players of x", pick=Pick.SMALLEST) is None
    assert dropped("the former club of x", taught=["former"]) is None
