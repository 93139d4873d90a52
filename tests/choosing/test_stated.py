"""`paths` is played by a table of results here, so that no test depends on how well a model trained."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.choosing.case import Case
from hoptrail.choosing.chooser import Chooser
from hoptrail.choosing.matching import choices_of_value
from hoptrail.folder import read_manifest
from hoptrail.results import Alternative, Answer, Result
from hoptrail.retrieval.reading import Branch, Pick, Reading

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
    ("Ada Byron", "height_cm", "180"),
    ("Bram Stone", "salary", "61000"),
    ("Cleo Marsh", "salary", "48000"),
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
    "Height of Ada Byron?": answered(FACTS[9]),
    "Which are in Falcon": answered(*FACTS[:2], end=0),
    "Is it true that Ada Byron works in Falcon?": answered(FACTS[0], value=True),
    "Is it true that Ada Byron works in Heron?": answered(value=False),
    "Is it true that Ada Byron's home is York?": answered(FACTS[4], value=True),
    "Is it true that Cleo Marsh works in Falcon?": answered(value=False),
    "Is it true that Dev Patel is allowed in Falcon?": replace(
        answered(value=False), reading="-not_allowed_in->"
    ),
    "艾达在猎鹰队吗？": answered(FACTS[0], value=True),
    "艾达在苍鹭队吗？": answered(value=False),
    "Ada Byron's?": Result(
        "Ada Byron's?",
        "unknown",
        cause="unsure",
        alternatives=[Alternative(*each) for each in (("works_in", 0.5), ("founded", 0.4))],
    ),
    "What is for cutting?": answered(FACTS[-2], end=0),
    "Who leads Falcon?": Result("", "unknown", cause="no_fact", reading="R"),
}


@pytest.fixture
def choose(make_kb):
    kb = make_kb(FACTS)
    steps = {each.id: 2 * at for at, each in enumerate(kb.names.graph.schema.relations)}
    in_falcon = Branch(kb.names.nodes("Falcon")[0], (steps["works_in"] + 1,))
    best_paid = Reading((), (steps["salary"] + 1,), Pick.LARGEST, steps["salary"])
    readings = {
        "Who earns most?": best_paid,
        "Which earns most?": best_paid,
        "Who earns less, [Ada Byron] or [Cleo Marsh]?": best_paid._replace(pick=Pick.SMALLEST),
        "Who in Falcon earns least?": Reading((in_falcon,), (), Pick.SMALLEST, steps["salary"]),
        "Which in Falcon earns least?": Reading((in_falcon,), (), Pick.SMALLEST, steps["salary"]),
    }
    paths = SimpleNamespace(
        answer=lambda texts, top: [RESULTS.get(text, Result("", "unknown")) for text in texts],
        answer_as=lambda text, relation, top: answered(FACTS[0 if relation == "works_in" else 3]),
        read=lambda text: (readings[text], 0.95) if text in readings else None,
    )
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
        ("Which isn’t in Falcon?", ["Ada Byron", "Cleo Marsh", "None of the above"]),
        ("Who is not allowed in Falcon?", ["Cleo Marsh", "Dev Patel"]),
        ("How many are in Falcon?", ["3", "two"]),
        ("Whence Ada Byron?", ["New York", "from York"]),
        ("Pay of Ada Byron?", ["5,200", "$52,000"]),
        ("Load of Ada Byron?", ["3 g", "3.0 kg"]),
        ("Since when Ada Byron?", ["3 January 2020", "March 1, 2020"]),
        ("Which team has Ada Byron?", ["A. Heron", "B. Falcon"]),
        ("Which team has Ada Byron?", ["(1) Heron", "(2) Falcon"]),
        ("Which team has Ada Byron?", ["It is Heron", "It is Falcon"]),
        ("Which is in Falcon?", ["Ms Cleo Marsh", "Mr. Stone"]),
        ("Which is in Falcon?", ["Ada Byron", "Ada Byron and Bram Stone", "Bram Stone, Cleo Marsh"]),
        ("Which is in Falcon?", ["T. Byron", "Byron, Ada"]),
        ("Which is in Falcon?", ["T. Stone", "B. Stone"]),
        ("Which is in Falcon?", ["Ada Byron", "both A and C", "Bram Stone", "A and H"]),
        ("All of the following are in Falcon except", ["Ada Byron", "Cleo Marsh", "Bram Stone"]),
        ("Height of Ada Byron?", ["180 m", "1.8 m", "180 kg"]),
        ("Pay of Ada Byron?", ["under 52,000", "50 to 60 thousand", "over 52k"]),
        ("Since when Ada Byron?", ["before 2020", "in 2020", "after 2020", "the 2010s"]),
        ("How many are in Falcon?", ["more than 2", "at least two"]),
        ("Ada Byron works in Falcon.", ["False", "True"]),
        ("True or false: Ada Byron never works in Falcon?", ["True", "False"]),
        ("艾达在苍鹭队。（ ）", ["对", "错"]),
        ("Which statement is true?", ["Ada Byron works in Heron", "Ada Byron works in Falcon.", "It rains"]),
        ("Which of these is NOT correct?", ["Ada Byron works in Falcon", "Cleo Marsh works in Falcon"]),
        ("Which is false?", ["Ada Byron works in Falcon", "Ada Byron keeps bees"]),
        ("Which is true of Ada Byron?", ["She works in Heron", "Her home is York"]),
        ("What is true about Ada Byron?", ["works in Falcon", "All of the above", "Her home is York"]),
        ("下列关于艾达的说法，错误的是（ ）", ["她在猎鹰队", "在苍鹭队"]),
        ("Who earns most?", ["Cleo Marsh", "Ada Byron"]),
        ("Who earns less?", ["Ada Byron", "Cleo Marsh"]),
        ("Which of these earns most?", ["Cleo Marsh", "Ada Byron", "none of these"]),
        ("Which of these in Falcon earns least?", ["Cleo Marsh", "Bram Stone"]),
    ],
)
def test_the_second_choice_alone_is_stated(choose, question, choices):
    result = choose(question, choices)
    assert (result.index, result.basis) == (1, "stated")
    assert result.choices[1].probability > 0.9


@pytest.mark.parametrize(
    ("question", "choices"),
    [
        ("Who earns most?", ["Ada Byron", "Dev Patel"]),  # his salary is not known
        ("Who earns most?", ["Ada Byron", "A Stranger"]),
        ("Who earns most?", ["Ada Byron", "Cleo Marsh", "none of these"]),
        ("Who in Falcon earns least?", ["Cleo Marsh", "Bram Stone"]),
        ("Which is true?", ["Ada Byron works in Heron", "It rains"]),
        ("Which is false?", ["Ada Byron works in Falcon", "It rains", "It snows"]),
        ("Dev Patel is not allowed in Falcon.", ["True", "False"]),
        ("Whence Ada Byron?", ["the city of York", "None of the above"]),
        ("Ada Byron's?", ["Falcon", "Heron"]),
        ("Ada Byron's?", ["Falcon", "None of the above"]),
    ],
)
def test_what_the_facts_do_not_settle_is_not_stated(choose, question, choices):
    assert choose(question, choices).basis != "stated"


def test_the_choices_settle_which_of_two_readings_is_meant(choose):
    result = choose("Ada Byron's?", ["Osprey", "Heron"])
    assert (result.index, result.basis, result.choices[1].evidence) == (1, "stated", [FACTS[3]])


def test_a_comparison_shows_the_measure_and_keeps_the_labels(choose):
    result = choose("Who earns most?", ["a) Cleo Marsh", "b) Ada Byron"])
    assert (result.answer, result.choices[1].evidence) == ("b) Ada Byron", [FACTS[5]])
    assert result.reading == "largest by salary of (Ada Byron or Cleo Marsh)"


@given(st.integers(0, 3000), st.integers(0, 3000), st.integers(0, 3000))
def test_ranges_hold_what_arithmetic_says(value, low, width):
    high = low + width
    expected = {
        f"{low:,} to {high:,}": low <= value <= high,
        f"between {low} and {high}": low <= value <= high,
        f"{low}-{high}": low <= value <= high,
        f"{low}到{high}": low <= value <= high,
        f"{low} and {high}": False,
        f"more than {low}": value > low,
        f"{low} or more": value >= low,
        f"不到{low}": value < low,
        f"不超过{low}": value <= low,
    }
    assert choices_of_value(value, list(expected)) == [
        at for at, holds in enumerate(expected.values()) if holds
    ]


def test_a_link_is_no_evidence_where_the_facts_give_another_answer(choose):
    result = choose("Which team has Ada Byron?", ["Osprey", "Heron"])
    assert (result.basis, result.choices[1].probability, result.choices[1].evidence) == ("none", 0.5, [])


def test_common_knowledge_is_never_taken_to_be_complete(choose):
    result = choose("What is for cutting?", ["jam", "saw"])
    assert (result.basis, result.reading, result.choices[1].evidence) == ("related", None, [FACTS[-1]])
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
