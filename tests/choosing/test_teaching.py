import numpy as np
import pytest
from scipy.optimize import check_grad

import hoptrail
from hoptrail import HoptrailError
from hoptrail.choosing.case import Case
from hoptrail.choosing.fitting import Lesson, _HintRows
from hoptrail.choosing.scoring import Scorer
from hoptrail.choosing.sentences import open_sentences
from hoptrail.choosing.weights import Weights
from hoptrail.folder import read_manifest

FACTS = [
    (f"p{n}", relation, f"{letter}{n}") for n in range(60) for relation, letter in (("r1", "a"), ("r2", "b"))
]
QUESTIONS = [{"question": f"What of p{n}?", "choices": [f"a{n}", f"b{n}"], "index": 1} for n in range(60)]


def test_training_learns_the_relation_and_outlives_a_rebuild(make_kb, tmp_path):
    kb = make_kb(FACTS)
    assert kb.evaluate(QUESTIONS[50:]).accuracy == 0.5
    kb.train(QUESTIONS[:50])
    assert kb.evaluate(QUESTIONS[50:]).accuracy == 1
    renumbered = [("x", "r0", "y"), *FACTS[::-1]]
    (tmp_path / "new.tsv").write_text("\n".join(map("\t".join, renumbered)))
    assert hoptrail.build(tmp_path / "new.tsv", kb.path, train=False).evaluate(QUESTIONS[50:]).accuracy == 1


def test_examples_and_settings_are_kept(make_kb):
    kb = make_kb(FACTS)
    kb.train(QUESTIONS[:3], settings={"prior": "1"}, seed=4)
    kb.train(QUESTIONS[2:5])
    card = kb.info()["models"]["fused"]
    assert (card["examples"], card["seed"], card["settings"]["prior"]) == (5, 4, 1)


def test_a_misleading_text_model_loses_its_say(make_kb, opinion):
    opinion(lambda choice, _: 5 * choice.startswith("a"))
    kb = make_kb(FACTS)
    assert kb.evaluate(QUESTIONS[50:]).accuracy == 0
    kb.train(QUESTIONS[:30], dev=QUESTIONS[30:50])
    assert kb.evaluate(QUESTIONS[50:]).accuracy == 1


def test_questions_that_touch_nothing_teach_nothing(make_kb):
    kb = make_kb(FACTS)
    kb.train([{"question": "Which is blue?", "choices": ["sky", "ash"], "answer": "sky"}])
    assert kb.choose("Which is grey?", ["sky", "ash"]).basis == "none"


@pytest.mark.parametrize(
    ("settings", "message"), [({"width": 3}, "no setting"), ({"prior": "nan"}, "must be a number")]
)
def test_bad_settings_leave_the_kb_alone(make_kb, settings, message):
    kb = make_kb(FACTS)
    with pytest.raises(HoptrailError, match=message):
        kb.train(QUESTIONS, settings=settings)
    assert not read_manifest(kb.path).models


def test_fitting_scores_as_choosing_does_and_knows_its_gradient(make_kb):
    kb = make_kb([*FACTS[:4], ("a0", "r2", "c0")], ["p0 likes b1"])
    weights = Weights(relations={"r1": [[0.3, -0.2, 0.1], [0, 0, 0]], "r2": [[-1, 0.5, 0.7], [1, 1, 1]]})
    scorer = Scorer(kb.names.graph, ["f"], open_sentences(kb.path, read_manifest(kb.path)), weights, "none")
    case = Case(kb.names, "What of p0?", ["a0", "b0", "c0", "b1"])
    hints = scorer.gather(case)
    rows = _HintRows([Lesson(case, hints, 0)], [len(each) for each in weights.features], 4)
    start = np.concatenate(
        [weights.caps, *weights.features, weights.step_table(kb.names.graph.schema).ravel()]
    )
    scores = scorer.score(case, hints)[0].sum(axis=1)
    assert scores.all()
    assert rows.scoring(start)[0] == pytest.approx(scores)
    errors = np.array([1, -2, 0.5, 3])
    assert (
        check_grad(lambda at: rows.scoring(at)[0] @ errors, lambda at: rows.scoring(at)[1](errors), start)
        < 1e-5
    )


def test_training_learns_which_concept_the_choices_hang_on(make_kb):
    """Each choice has one link, from concepts of one degree; only three of the links share their start."""
    facts = [(f"s{n}", "r", f"{letter}{n}") for n in range(60) for letter in "abc"]
    facts += [(f"t{n}", "r", f"{letter}{n}") for n in range(60) for letter in "def"]
    quiz = [
        {
            "question": f"What of s{n} and t{n}?",
            "choices": [f"{each}{n}" for each in "dabc"],
            "index": 1 + n % 3,
        }
        for n in range(60)
    ]
    kb, asked = make_kb(facts), (quiz[-1]["question"], quiz[-1]["choices"])
    assert kb.choose(*asked).choices[0].probability == pytest.approx(0.25)
    kb.train(quiz[:-1], settings={"prior": 0.01})
    assert kb.choose(*asked).choices[0].probability < 0.15
