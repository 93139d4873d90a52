from dataclasses import replace

import pytest

from hoptrail import Answer, Result
from hoptrail.evaluation.metrics import evaluate
from hoptrail.formats.questions import Example
from hoptrail.results import Entity


def result(*ids, entity="q"):
    answers = [Answer(each, each, 1.0, False, [], [], []) for each in ids]
    return Result(
        "", "answered" if ids else "unknown", entities=[Entity(entity, entity, (0, 1))], answers=answers
    )


def test_scores_match_a_worked_example(index):
    names = index([("q", "r", tail) for tail in "abc"], [("b", "Bee")])
    cases = [
        (Example("[q]", ("a",), type="one"), result("a")),
        (Example("?", ("bee", "missing"), ("q",), "two"), result("c", "a", "b", entity="a")),
        (Example("?", ("a",), type="two"), result()),
        (Example("?"), result()),
    ]
    scores = evaluate(*zip(*cases, strict=True), names)
    assert (scores.questions, scores.linking, scores.refused) == (4, 0.5, 1)
    assert (scores.hits_at_1, scores.mrr, scores.f1, scores.unknown) == pytest.approx(
        (1 / 3, 4 / 9, 1.4 / 3, 1 / 3)
    )
    assert {name: own.hits_at_1 for name, own in scores.by_type.items()} == {"one": 1, "two": 0}


@pytest.fixture(scope="module")
def names(index):
    return index([("q", "r", tail) for tail in "abcd"])


def test_the_papers_mrr_averages_over_every_right_answer(names):
    scores = evaluate([Example("?", ("a", "b", "d"))], [result("c", "a", "b")], names)
    assert (scores.acc, scores.mrr, scores.paper_mrr) == pytest.approx((0, 1 / 2, (1 / 2 + 1 / 3 + 0) / 3))


@pytest.mark.parametrize(
    ("expected", "found", "is_right"),
    [
        (0.0, 0, True),
        (False, False, True),
        (1000.0, 1000.05, True),
        (1000.0, 1000.2, False),
        (1.0, True, False),
        (False, 0, False),
        (True, False, False),
        (0.0, None, False),
    ],
)
def test_a_value_is_right_when_it_is_equal_and_of_the_same_kind(names, expected, found, is_right):
    scores = evaluate([Example("?", value=expected)], [Result("?", "answered", value=found)], names)
    assert (scores.hits_at_1, scores.f1, scores.unknown, scores.refused) == (is_right, is_right, 0, None)


def test_calibration_error_weighs_each_bin_by_its_answered_questions(names):
    cases = [(("a",), 1.0), (("b",), 0.9), (("a",), 0.45), ((), 0.25)]
    examples = [Example("?", answers) for answers, _ in cases] + [Example("?", ("a",))]
    results = [replace(result("a"), confidence=confidence) for _, confidence in cases] + [result()]
    assert evaluate(examples, results, names).calibration_error == pytest.approx((0.9 + 0.55 + 0.25) / 4)
    assert evaluate(examples[-1:], results[-1:], names).calibration_error is None
