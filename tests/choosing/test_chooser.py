import json
import random

import pytest

import hoptrail
from hoptrail import HoptrailError
from hoptrail.choosing import chooser, links
from hoptrail.folder import read_manifest

THINGS = [
    ("scissors", "UsedFor", "cut_paper"),
    ("knife", "UsedFor", "cut"),
    ("cut", "UsedFor", "sharing"),
    ("spoon", "UsedFor", "eat_soup"),
    ("pillow", "AtLocation", "bed"),
    ("mouse", "AtLocation", "attic"),
    ("attic", "PartOf", "house"),
]
FILMS = [
    ("Rashomon", "directed_by", "Akira Kurosawa"),
    ("Rashomon", "starred_actors", "Toshiro Mifune"),
    ("Jaws", "directed_by", "Steven Spielberg"),
    ("Never Say Die", "directed_by", "Geoff Murphy"),
]
PAPER = "What is used to cut paper?"


def probabilities(result):
    return [choice.probability for choice in result.choices]


def test_a_result_has_the_published_fields(make_kb):
    result = make_kb(THINGS).choose(PAPER, ["spoon", "scissors", "pillow"])
    fields = json.loads(result.to_json())
    assert fields == result.to_dict()
    assert (fields["question"], fields["answer"], fields["index"]) == (PAPER, "scissors", 1)
    best = fields["choices"][1]
    assert best["evidence"] == [["scissors", "UsedFor", "cut_paper"]]
    assert (best["sources"], best["sentences"]) == ([["facts.tsv", 1]], [])
    assert best["probability"] > 0.8
    assert sum(probabilities(result)) == pytest.approx(1)


def test_lemmas_and_two_steps_link(make_kb):
    result = make_kb(THINGS).choose("Where are mice?", ["beds", "in houses"])
    assert (result.index, result.basis) == (1, "related")
    assert result.choices[1].evidence == [("mouse", "AtLocation", "attic"), ("attic", "PartOf", "house")]


def test_an_article_may_stand_within_a_name(make_kb):
    kb = make_kb([("read_book", "Causes", "learning"), ("cut", "Causes", "pain")])
    result = kb.choose("What comes of it if you read a book?", ["pain", "learning"])
    assert result.choices[1].evidence == [("read_book", "Causes", "learning")]


@pytest.mark.parametrize(
    ("has_everyday_words", "question", "is_read"),
    [
        (True, "Is a mouse in the attic of a house?", False),
        (True, "Is a mouse in the attic?", True),
        (True, "Is Ada in the attic of a house?", True),
        (False, "Is a mouse in the attic of a house?", True),
    ],
)
def test_paths_is_spared_only_longer_everyday_wording(
    make_kb, monkeypatch, has_everyday_words, question, is_read
):
    words = [(word, "IsA", "word") for word in chooser._EVERYDAY_WORDS] * has_everyday_words
    kb, read = make_kb([*THINGS, *words, ("Ada", "AtLocation", "bed")]), []
    monkeypatch.setattr(chooser, "find_stated", lambda _, names, case, **options: read.append(case.question))
    chooser.Chooser(kb.path, read_manifest(kb.path), kb.names, paths=object()).choose(question, ["yes", "no"])
    assert read == [question] * is_read


def test_where_nothing_speaks_the_choices_are_even(make_kb):
    result = make_kb(THINGS).choose("Which planet is largest?", ["spoon", "Mars", "?!", "木星"])
    assert (result.basis, probabilities(result)) == ("none", [0.25] * 4)


def test_the_relation_asked_for_beats_another_and_the_text_model(make_kb, opinion):
    opinion(lambda choice, _: 30 * (choice == "Toshiro Mifune"))
    result = make_kb(FILMS).choose("Who directed Rashomon?", ["Toshiro Mifune", "Kurosawa"])
    assert (result.answer, result.basis) == ("Kurosawa", "stated")
    assert result.choices[0].evidence == []


def test_adjacency_is_no_answer(make_kb):
    kb = make_kb(FILMS)
    other = kb.choose("Who directed Rashomon?", ["Steven Spielberg", "Toshiro Mifune"])
    assert other.basis == "related"
    assert max(probabilities(other)) < 0.7
    negated = kb.choose("Who did NOT direct Rashomon?", ["Akira Kurosawa", "Steven Spielberg"])
    assert probabilities(negated) == [0.5, 0.5]
    assert kb.choose("Who directed Never Say Die?", ["Akira Kurosawa", "Geoff Murphy"]).index == 1


def test_a_relation_with_like_ends_is_not_taken_as_stated_without_a_model(make_kb):
    kb = make_kb([("Ada", "reports_to", "Bram"), ("Bram", "reports_to", "Cleo")])
    assert kb.choose("Who does Bram report to?", ["Ada", "Dev"]).basis == "related"


@pytest.mark.parametrize("seed", range(6))
def test_taking_evidence_away_lowers_the_choice(make_kb, seed):
    chance = random.Random(seed)
    words = [f"w{number}" for number in range(25)]
    facts = {
        (head, chance.choice("pqr"), tail) for head, tail in (chance.sample(words, 2) for _ in range(45))
    }
    *choices, one, two = chance.sample(words, 6)
    question = f"what of {one} and {two}?"
    before = make_kb(sorted(facts)).choose(question, choices)
    shown = before.choices[before.index].evidence
    assert shown and facts.issuperset(shown)
    after = make_kb(sorted(facts.difference(shown))).choose(question, choices)
    assert after.choices[before.index].probability < before.choices[before.index].probability


def test_a_hub_is_reached_from_the_other_end(make_kb, monkeypatch):
    monkeypatch.setattr(links, "_EDGES_OF_A_NODE", 10)
    kb = make_kb([*((f"p{n}", "lives_in", "Oslo") for n in range(300)), ("q1", "lives_in", "Rome")])
    for person in ("p0", "p150", "p299"):
        fact = [(person, "lives_in", "Oslo")]
        assert kb.choose("Who is in Oslo?", ["q1", person]).choices[1].evidence == fact
        assert kb.choose(f"Where is {person}?", ["Rome", "Oslo"]).choices[1].evidence == fact


def test_copies_of_a_choice_share_its_probability(make_kb):
    kb = make_kb(THINGS)
    once = kb.choose(PAPER, ["spoon", "scissors"])
    twice = kb.choose(PAPER, ["spoon", "scissors", " scissors"])
    assert twice.index == 1
    assert probabilities(twice) == [probabilities(once)[0], *[probabilities(once)[1] / 2] * 2]


@pytest.mark.parametrize(
    ("question", "choices", "message"),
    [
        (" ", ["a", "b"], "question is empty"),
        ("x" * 1001, ["a", "b"], "over 1,000 characters"),
        ("q", ["a"], "at least two"),
        ("q", "ab", "must be a list"),
        ("q", None, "must be a list"),
        ("q", ["a", " "], "Choice 2 is empty"),
        ("q", ["a", None], "Choice 2 must be text"),
        ("q", ["a", "b" * 301], "Choice 2 is over 300"),
        ("q", range(10**9), "64 choices at most"),
        ("q", ["a" * 300] * 14, "together are over 4,000"),
    ],
    ids=range(10),
)
def test_bad_questions_are_refused(make_kb, question, choices, message):
    with pytest.raises(HoptrailError, match=message):
        make_kb(THINGS[:1]).choose(question, choices)


BOOK = [
    '"the spare key is kept in the blue drawer"',
    "The stamps are kept in the red box.",
    "The spare key is not in the garage.",
    "备用钥匙放在蓝色抽屉里。",
]
KEY = "Where is the spare key kept?"


def test_sentences_are_evidence(make_kb):
    choices = ["the garage", "a blue drawer", "the attic"]
    kb = make_kb(FILMS, BOOK)
    result = kb.choose(KEY, choices)
    assert (result.index, result.basis) == (1, "related")
    assert [choice.sentences for choice in result.choices] == [[], [BOOK[0].strip('"')], []]
    assert result.choices[1].sentence_sources == [("book.txt", 1)]
    assert probabilities(make_kb(FILMS, BOOK[1:]).choose(KEY, choices))[1] < probabilities(result)[1]
    assert kb.choose("备用钥匙放在哪里？", ["红色盒子", "蓝色抽屉"]).choices[1].sentences == [BOOK[3]]


def test_sentences_that_sway_the_text_model_are_evidence(make_kb, opinion):
    opinion(lambda choice, context: 1 + 3 * (choice == "indoors" and "drawer" in context))
    result = make_kb(FILMS, BOOK).choose(KEY, ["outside", "indoors"])
    assert result.index == 1
    assert BOOK[0].strip('"') in result.choices[1].sentences
    assert result.choices[0].sentences == []


def test_a_tie_earns_its_share(make_kb):
    records = [
        {"question": PAPER, "choices": ["spoon", "scissors"], "answer": "scissors"},
        {"question": "Which is blue?", "choices": ["sky", "ash", "sun", "tar"], "answer": "A"},
    ]
    scores = make_kb(THINGS).evaluate(records)
    assert (scores.questions, scores.accuracy, scores.by_basis["none"].accuracy) == (2, 0.625, 0.25)


def test_a_damaged_index_is_named(make_kb):
    kb = make_kb(FILMS, BOOK)
    next(kb.path.glob("parts/sentences-*/keys.npy")).write_bytes(b"")
    with pytest.raises(HoptrailError, match="damaged"):
        hoptrail.open(kb.path).choose(KEY, ["a", "b"])
