import json

import pytest
import typer
from typer.testing import CliRunner

import hoptrail
from hoptrail.cli.choosing import choice_scores, choose

QUESTION = "Where does Ada work?"


@pytest.fixture
def kb(tmp_path, monkeypatch):
    monkeypatch.setenv("HOPTRAIL_TEXT_MODEL", "none")
    (tmp_path / "facts.tsv").write_text("Ada\tworks_in\tFalcon\x1b[2J\nBram\tworks_in\tHeron\n")
    return hoptrail.build(tmp_path / "facts.tsv", tmp_path / "kb", train=False)


def run(kb, *arguments):
    app = typer.Typer()
    app.command()(choose)
    return CliRunner().invoke(app, [str(kb.path), *map(str, arguments)])


def test_the_answer_comes_first_with_its_facts_as_text(kb):
    output = run(kb, QUESTION, "-c", "Heron", "-c", "Falcon\x1b[2J", "--sources").stdout
    assert output.splitlines()[:3] == [
        r" 95%  Falcon\x1b[2J",
        r"        Ada -works_in-> Falcon\x1b[2J  (facts.tsv, line 1)",
        "  5%  Heron",
    ]
    assert "Nothing speaks for any choice." in run(kb, "Why?", "-c", "x", "-c", "y").stdout


def test_a_file_is_answered_in_order_or_not_at_all(kb, tmp_path):
    quiz = tmp_path / "quiz.csv"
    quiz.write_text("question,choices\nWhere does Bram work?,Osprey|Heron\nWho works in Heron?,Bram|Ada\n")
    lines = run(kb, "--file", quiz, "--json").stdout.splitlines()
    assert [json.loads(line)["answer"] for line in lines] == ["Heron", "Bram"]
    quiz.write_text(quiz.read_text() + "Why?,only\n")
    result = run(kb, "--file", quiz)
    assert not result.stdout
    assert "line 4: A question needs at least two choices" in str(result.exception)


@pytest.mark.parametrize("arguments", [[], [QUESTION], ["-c", "a", "-c", "b"], [QUESTION, "--file", "quiz"]])
def test_a_question_needs_its_choices(kb, arguments):
    assert isinstance(run(kb, *arguments).exception, hoptrail.HoptrailError)


def test_scores_are_listed_by_basis(kb, capsys):
    choice_scores(kb.evaluate({"question": "Why?", "choices": ["x", "y"], "answer": "x"}))
    assert ["none", "1", "50.0", "50.0"] in [line.split() for line in capsys.readouterr().out.splitlines()]
