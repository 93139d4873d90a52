"""Names that very many bear, or that share a half with very many."""

import random
from itertools import product

import numpy as np
import pytest
from rapidfuzz.distance import OSA

from hoptrail.jit import interpreting
from hoptrail.linking import linker, suggestions
from hoptrail.linking.index import NameKind
from hoptrail.linking.linker import Linker
from hoptrail.linking.phrasing import Phrasing
from hoptrail.linking.question import Question
from hoptrail.retrieval.reading import NO_NODE, Branch, Reading
from hoptrail.runtime.drafting import Draft
from hoptrail.runtime.namesakes import Starts, run
from hoptrail.words import MENTION

PARTS = ["".join(letters) for letters in product("abcz", repeat=5)]


@pytest.fixture(scope="module")
def crowded(index):
    chosen = random.Random(0).sample(PARTS, 400)
    labels = [
        (f"n{at}", name) for at, part in enumerate(chosen) for name in (f"mariam{part}", f"{part}smith")
    ]
    labels += [("twin", labels[0][1]), ("mariamzzzzzz", "an id is never corrected")]
    return index([(node, "r", "x") for node in dict(labels)], labels), labels


def mistyped(name, chance):
    at, letter = chance.randrange(len(name)), chance.choice("abcz")
    ends = [
        name[at + 1 :],
        letter + name[at:],
        letter + name[at + 1 :],
        name[at : at + 2][::-1] + name[at + 2 :],
    ]
    return name[:at] + chance.choice(ends)


@pytest.mark.parametrize(("is_interpreted", "count"), [(False, 400), (True, 15)])
def test_typos_in_a_crowd_agree_with_a_scan(crowded, is_interpreted, count):
    (names, labels), chance = crowded, random.Random(0)
    assert np.diff(names.indexes[0].table[2]).max() >= 400
    for typed in ["mariamzzzzzy", *(mistyped(chance.choice(labels[:-1])[1], chance) for _ in range(count))]:
        exact = {pair for pair in labels if pair[1] == typed}
        expected = exact or {pair for pair in labels if OSA.distance(typed, pair[1]) == 1}
        with interpreting(is_interpreted):
            matches, few = (names.matches([typed], limit=limit).get((0, 1), []) for limit in (1000, 2))
        found = {
            (names.graph.identify(own.target(name)[0])[0], own.spelling(name)) for own, name, _ in matches
        }
        assert found == expected or typed == "mariamzzzzzz"
        assert few == matches[:2]


def test_near_names_beyond_the_scan(index, monkeypatch):
    monkeypatch.setattr(suggestions, "MAX_NAMES_SCANNED", 1)
    chance = random.Random(0)
    words = ["".join(chance.choices("defghijklmnop", k=chance.randrange(12, 18))) for _ in range(60)]
    graph = index([(word, "r", "x") for word in words]).graph
    near = suggestions.NearNames(graph)
    for word in words:
        assert graph.identify(near.find(mistyped(mistyped(word, chance), chance))[0])[0] == word


@pytest.fixture(scope="module")
def smiths(index):
    """Of 150 Smiths, all live in Leeds but the last, and only the first and the last own anything."""
    people = [f"{part.title()} Smith" for part in PARTS[:150]]
    facts = [(each, "lives_in", "York" if each == people[-1] else "Leeds") for each in people]
    return index([*facts, (people[0], "owns", "a barge"), (people[-1], "owns", "a mill")])


def namesakes(names, typed, step):
    phrasing = Phrasing.fit([("about", MENTION)] * 20, {})
    mentions = Linker(names, phrasing, [0]).propose(Question(f"about {typed}"), 5).hypotheses[0].mentions
    edges, offsets = names.graph.segments[0].edges, names.graph.segments[0].offsets
    offers = {node: edges[offsets[node] : offsets[node + 1], 0] for node in mentions[0].nodes}
    draft = Draft(Reading((Branch(NO_NODE, (step,)),)), (0,), 1, 1, 1)
    return len(offers), run(names.graph, draft, Starts(mentions, [offers])).namesakes


def test_namesakes_that_were_not_tried_leave_it_open(smiths):
    count, open_ones = namesakes(smiths, "Smith", 0)
    assert (count, len(open_ones)) == (150, 20)
    assert len(namesakes(smiths, "Smith", 2)[1]) == 2


@pytest.mark.parametrize("typed", ["Smith", "[Smith]"])
def test_namesakes_that_were_not_listed_leave_it_open(smiths, monkeypatch, typed):
    monkeypatch.setattr(linker, "MAX_NAMESAKES", 120)
    count, open_ones = namesakes(smiths, typed, 2)
    assert (count, len(open_ones)) == (120, 20)


def test_a_whole_name_stands_out_of_the_crowd(smiths):
    assert namesakes(smiths, "Aaaab Smith", 0) == (1, [])
    assert smiths.search(["aaaab", "smith"], False, 100)[1] == {(1, 2): NameKind.SURNAME}
    assert smiths.nodes("Smith") == []
