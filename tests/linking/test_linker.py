import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.linking.linker import Linker
from hoptrail.linking.phrasing import Phrasing
from hoptrail.linking.question import Question
from hoptrail.words import MENTION

PEOPLE = [
    "Toshirō Mifune",
    "Søren_KIERKEGAARD",
    "Anna Karlsson",
    "Anne Karlsson",
    "Henry VII of England",
    "Q1",
    "Miguel de Cervantes",
    "李白",
]
THINGS = [
    "film",
    "C++",
    "C",
    "Apollo 13 Mission",
    "Paris (Texas)",
    "Rashomon",
    "Hepatitis B",
    "数据结构与算法分析导论",
    "comedy",
    "Amadeus",
    "!!!",
]


@pytest.fixture(scope="module")
def link(index):
    facts = [(person, "made", "film") for person in PEOPLE] + [("x", "lists", thing) for thing in THINGS]
    names = index(facts, [("Q1", "Marie Curie", "Madame Curie")])
    wordings = [("who", "made", "the", "film", MENTION), ("what", "film", "did", MENTION, "make")] * 20
    linker = Linker(names, Phrasing.fit(wordings, {"and": 0.02, "s": 0.01}), person_steps=[0])

    def best(text):
        hypotheses = linker.propose(Question(text), 5).hypotheses
        mentions = hypotheses[0].mentions if hypotheses and hypotheses[0].gain >= 0 else ()
        return [
            (
                "|".join(names.graph.identify(node)[0] for node in each.nodes),
                text[slice(*each.span)],
                each.corrected,
            )
            for each in mentions
        ]

    return best


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("TOSHIRO MIFUNE", "Toshirō Mifune"),
        ("toshiro_mifune", "Toshirō Mifune"),
        ("soren kierkegaard", "Søren_KIERKEGAARD"),
        ("Mifune", "Toshirō Mifune"),
        ("Karlsson", "Anna Karlsson|Anne Karlsson"),
        ("Cervantes", "Miguel de Cervantes"),
        ("de Cervantes", "Miguel de Cervantes"),
        ("madame curie", "Q1"),
        ("Q1", "Q1"),
        ("c++", "C++"),
        ("Ｃ", "C"),
        ("Paris", "Paris (Texas)"),
        ("comedies", "comedy"),
        ("李白", "李白"),
    ],
)
def test_spellings_of_a_name(link, typed, meant):
    assert link(f"what film did {typed} make?") == [(meant, typed, False)]


@pytest.mark.parametrize("typed", ["Rashomin", "Rahsomon", "Rashomn", "Rashoomon"])
def test_one_typo_is_corrected_and_flagged(link, typed):
    assert link(f"who made the film {typed}") == [("Rashomon", typed, True)]


@pytest.mark.parametrize(
    "typed",
    [
        "Amadeos",
        "Roshomin",
        "Apollo 14 Mission",
        "数据结构与算法分折导论",
        "Henry VIII of Englan",
        "Hepatitis A",
        "Mission",
    ],
)
def test_what_is_never_corrected(link, typed):
    assert not any(corrected or name in THINGS for name, _, corrected in link(f"who made the film {typed}"))


def test_a_typo_between_two_names_is_not_corrected(link):
    assert not any(corrected for _, _, corrected in link("what film did Anni Karlsson make"))


def test_a_possessive_is_no_typo(link):
    assert link("what film did Toshiro Mifune's make") == [("Toshirō Mifune", "Toshiro Mifune", False)]


def test_several_names_and_running_chinese(link):
    assert [name for name, _, _ in link("请问李白和Marie Curie做了什么")] == ["李白", "Q1"]


@pytest.mark.parametrize("name", ["film", "!!!", "Paris (Texas)"])
def test_brackets_force_a_mention(link, name):
    assert link(f"who made the film [{name}]") == [(name, name, False)]


@given(name=st.text("abcdefgh", min_size=8, max_size=14), data=st.data())
def test_any_single_edit_is_found(index, name, data):
    at = data.draw(st.integers(0, len(name) - 1))
    swapped = name[:at] + name[at : at + 2][::-1] + name[at + 2 :]
    names = index([(name, "r", "x")])
    for typed in (
        name[:at] + name[at + 1 :],
        name[:at] + "z" + name[at:],
        name[:at] + "z" + name[at + 1 :],
        swapped,
    ):
        assert {each.spelling(number) for each, number, _ in names.matches([typed])[0, 1]} == {name}
    assert not names.matches(["z" + name[1:-1] + "z"])
