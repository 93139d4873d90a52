"""`paths` is played by a table of results here, so that no test depends on how well a model trained."""

from types import SimpleNamespace

import pytest

from hoptrail.choosing.case import Case
from hoptrail.choosing.chooser import Chooser
from hoptrail.choosing.matching import choices_of_value
from hoptrail.folder import read_manifest
from hoptrail.results import Answer, Result

FACTS = [
    ("Ada Byron", "works_in", "Falcon"),
    ("Bram Stone", "works_in", "Falcon"),
    ("Cleo Marsh", "works_in", "Heron"),
    ("Ada Byron", "founded", "Heron"),
    ("Ada Byron", "born_in", "York"),
    ("Ada Byron", "salary", "52000"),
    ("Ada Byron", "joined", "2020-03-01"),
    ("Dev Patel", "not_allowed_in", "Falcon"),
    ("Ada Byron", "carries", "3 kg"),
    ("knife", "UsedFor", "cutting"),
    ("saw", "CapableOf", "cutting"),
]


def answered(*facts, end=2, value=None):
    answers = [Answer(fact[end], fact[end], 0.95, False, [fact], [fact], [("f", 1)]) for fact in facts]
    return Result(
        "", "answered", confidence=0.95, reading="R", value=value, total=len(facts), answers=answers
    )


RESULTS = {
    "Which team has Ada Byron?": answered(FACTS[0]),
    "Which is in Falcon?": answered(*FACTS[:2], end=0),
    "Who is not allowed in Falcon?": answered(FACTS[7], end=0),
    "How many are in Falcon?": answered(*FACTS[:2], end=0, value=2),
    "Whence Ada Byron?": answered(FACTS[4]),
    "Pay of Ada Byron?": answered(FACTS[5]),
    "Since when Ada Byron?": answered(FACTS[6]),
    "Load of Ada Byron?": answered(FACTS[8]),
    "What is for cutting?": answered(FACTS[9], end=0),
    "Who leads Falcon?": Result("", "unknown", cause="no_fact", reading="R"),
}


@pytest.fixture
def choose(make_kb):
    kb = make_kb(FACTS)
    paths = SimpleNamespace(answer=lambda texts, top: [RESULTS.get(texts[0], Result("", "unknown"))])
    return Chooser(kb.path, read_manifest(kb.path), kb.names, paths).choose


def test_stated_facts_decide_without_the_text_model(monkeypatch, request):
    monkeypatch.setenv("HOPTRAIL_TEXT_MODEL", "/no/such/model")
    result = request.getfixturevalue("choose")("Which team has Ada Byron?", ["Heron", "Falcon"])
    assert (result.answer, result.basis, result.reading) == ("Falcon", "stated", "R")
    assert [choice.evidence for choice in result.choices] == [[], [FACTS[0]]]
    assert result.choices[1].probability > 0.95


def test_the_text_model_only_ranks_the_stated_choices(choose, opinion):
    opinion(lambda choice, _: {"Cleo Marsh": 50, "Bram Stone": 1}.get(choice, 0))
    result = choose("Which of these is in Falcon?", ["Ada Byron", "Cleo Marsh", "Bram Stone"])
    assert result.answer == "Bram Stone"
    assert result.choices[0].probability > 0.3


@pytest.mark.parametrize(
    ("question", "choices"),
    [
        ("Which team has Ada Byron?", ["the Heron team", "the Falcon team"]),
        ("Which team has Ada Byron?", ["not Falcon", "FALCON."]),
        ("Which team has Ada Byron?", ["Heron", "None of the above"]),
        ("Which is in Falcon?", ["Marsh", "Stone"]),
        ("Which is in Falcon?", ["Ada Byron", "all of the above", "Bram Stone"]),
        ("Which of the following is NOT in Falcon?", ["Ada Byron", "Cleo Marsh", "Bram Stone"]),
        ("Which isn’t in Falcon?", ["Ada Byron", "Someone Else"]),
        ("Who is not allowed in Falcon?", ["Cleo Marsh", "Dev Patel"]),
        ("How many are in Falcon?", ["3", "two"]),
        ("Whence Ada Byron?", ["New York", "from York"]),
        ("Pay of Ada Byron?", ["5,200", "$52,000"]),
        ("Load of Ada Byron?", ["3 g", "3.0 kg"]),
        ("Since when Ada Byron?", ["3 January 2020", "March 1, 2020"]),
    ],
)
def test_the_second_choice_alone_is_stated(choose, question, choices):
    result = choose(question, choices)
    assert (result.index, result.basis) == (1, "stated")
    assert result.choices[1].probability > 0.9


def test_a_link_is_no_evidence_where_the_facts_give_another_answer(choose):
    result = choose("Which team has Ada Byron?", ["Osprey", "Heron"])
    assert (result.basis, result.choices[1].probability, result.choices[1].evidence) == ("none", 0.5, [])


def test_common_knowledge_is_never_taken_to_be_complete(choose):
    result = choose("What is for cutting?", ["jam", "saw"])
    assert (result.basis, result.reading, result.choices[1].evidence) == ("related", None, [FACTS[10]])
    assert result.choices[1].probability > 0.8


@pytest.mark.parametrize("question", ["Which team has Ada Byron?", "Who leads Falcon?"])
def test_a_guess_is_unsure_where_the_facts_give_no_choice(choose, opinion, question):
    opinion(lambda choice, _: 20 * (choice == "Ada Byron"))
    assert choose(question, ["Osprey", "Ada Byron"]).choices[1].probability < 0.6


@pytest.mark.parametrize(
    ("value", "choices", "places"),
    [
        (3, ["3", "3.0", "three", "3 films", "三门", "3门"], [0, 1, 2, 3, 4, 5]),
        (3, ["13", "more than 3", "3 million", "3 or 4", "三十", "-3", "3万", "3k"], []),
        (0, ["none", "no idea", "0"], [0, 2]),
        (2.4333, ["2", "2.43", "2.5"], [1]),
        (True, ["No", "Yes.", "1", "是"], [1, 3]),
        (False, ["No, she is not", "yes", "0", "不是", "no one knows"], [0, 3]),
    ],
)
def test_values_match_however_they_are_written(value, choices, places):
    assert choices_of_value(value, choices) == places


@pytest.mark.parametrize(
    ("question", "affirmed"),
    [
        ("Who doesn't work in Falcon?", "Who does work in Falcon?"),
        ("who doesnt work in Falcon", "who does work in Falcon"),
        ("Who can't enter?", "Who can enter?"),
        ("Ada did not found which team?", "Ada did found which team?"),
        ("Which team, of these four, was never led by Ada?", "Which team, of these four, was led by Ada?"),
        ("哪位不是Falcon的成员？", "哪位是Falcon的成员？"),
        ("If it does not rain, where do we go?", None),
        ("Where do you keep a flute so it doesn't get scratched?", None),
        ("She was not home. Where was she?", None),
        ("Ada是不是经理？", None),
        ("What is a knot?", None),
    ],
)
def test_only_the_negation_of_what_is_asked_counts(make_kb, question, affirmed):
    assert Case(make_kb(FACTS[:1]).names, question, []).affirmed == affirmed
