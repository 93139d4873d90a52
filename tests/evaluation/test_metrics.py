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
