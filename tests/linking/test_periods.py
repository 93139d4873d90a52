import random
from itertools import pairwise

import pytest

from hoptrail.linking.linker import Linker
from hoptrail.linking.periods import find_periods
from hoptrail.linking.phrasing import Phrasing
from hoptrail.linking.question import Question
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import NO_NODE, Branch, Link, Reading
from hoptrail.words import split_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("films of the 1980s", [("1980s", 1980, 1989)]),
        ("in the 1980's or the '50s?", [("1980's", 1980, 1989), ("50s", 1950, 1959)]),
        ("in the Eighties", [("Eighties", 1980, 1989)]),
        ("which 90s films", [("90s", 1990, 1999)]),
        ("in the 2000s", [("2000s", 2000, 2009)]),
        ("in the 1800s", [("1800s", 1800, 1899)]),
        ("19th-century novels", [("19th-century", 1800, 1899)]),
        ("the twenty-first century", [("twenty-first century", 2000, 2099)]),
        ("in the 70s and 80s", [("70s and 80s", 1970, 1989)]),
        ("between the 1950s and the 1980s", [("between the 1950s and the 1980s", 1950, 1989)]),
        ("from the fifties to the seventies", [("fifties to the seventies", 1950, 1979)]),
        ("in their thirties", [("thirties", 30, 39)]),
        ("in her 20s", [("20s", 20, 29)]),
        ("八十年代的电影", [("八十年代", 1980, 1989)]),
        ("2010年代", [("2010年代", 2010, 2019)]),
        ("上世纪90年代", [("上世纪90年代", 1990, 1999)]),
        ("19世纪20年代", [("19世纪20年代", 1820, 1829)]),
        ("十九世纪", [("十九世纪", 1800, 1899)]),
        ("二十世纪", [("二十世纪", 1900, 1999)]),
        ("二十一世纪", [("二十一世纪", 2000, 2099)]),
        ("30多岁的员工", [("30多岁", 30, 39)]),
        ("in the twenties", []),
        ("in the 1900s", []),
        ("under 30s", []),
        ("the 5th century B.C.", []),
        ("公元前3世纪", []),
        ("the 1985s", []),
        ("the cities and parties of a century", []),
    ],
)
def test_a_period_as_people_type_it(text, expected):
    question = Question(text)
    found = find_periods(question.words)
    assert [
        (question.excerpt(*each[:2]), each.literal.value, each.literal.last) for each in found
    ] == expected


def test_periods_never_overlap_or_run_backwards():
    pieces = split_words("the between and to their 80s 1990s 20 s 0 sixties 19th century 二十八上到")
    pieces += ["世纪", "年代", "多岁"]
    chance, count = random.Random(0), 0
    for _ in range(5000):
        words = Question(" ".join(chance.choices(pieces, k=8))).words
        found = find_periods(words)
        assert all(0 <= each.first < each.end <= len(words) for each in found)
        assert all(each.literal.value < each.literal.last for each in found)
        assert all(one.end <= other.first for one, other in pairwise(found))
        count += len(found)
    assert count > 1000


@pytest.fixture(scope="module")
def names(index):
    years = {"Ada": 1979, "Bo": 1980, "Cy": 1989, "Di": 1990}
    days = {"Ada": "1979-12-31", "Bo": "1980-01-01", "Cy": "1989-12-31", "Di": "1990-01-01"}
    facts = [(name, "year", str(year)) for name, year in years.items()]
    facts += [(name, "day", day) for name, day in days.items()]
    return index([*facts, ("Ada", "tag", "1980s"), ("Bo", "decade", "1950s")])


def mentions(names, text):
    hypotheses = Linker(names, Phrasing({}, {}, {}), ()).propose(Question(text), 9).hypotheses
    return {each.literal: each for own in hypotheses for each in own.mentions}


@pytest.mark.parametrize("relation", ["year", "day"])
@pytest.mark.parametrize(
    ("link", "expected"),
    [(Link.EQUAL, "Bo Cy"), (Link.LESS, "Ada"), (Link.MORE, "Di"), (Link.AT_LEAST, "Bo Cy Di")],
)
def test_a_period_stands_for_all_its_days(names, relation, link, expected):
    (bound,) = mentions(names, "in the 1980s")
    back = 2 * [each.id for each in names.graph.schema.relations].index(relation) + 1
    found = execute(names.graph, Reading((Branch(NO_NODE, (back,), link=link, bound=bound),), (back,)))
    assert sorted(names.graph.identify(node)[0] for node in found.nodes) == expected.split()


@pytest.mark.parametrize(
    ("text", "may_be_a_name"),
    [
        ("made in the 1980s", False),
        ("set in the 1980s", True),
        ("[1980s]", True),
        ("made in the 1950s", True),
    ],
)
def test_a_time_is_not_a_tag_of_that_name(names, text, may_be_a_name):
    assert (None in mentions(names, text)) is may_be_a_name
