import io
import shutil
import sys

import pytest

import hoptrail
from hoptrail.cli.prompt import converse
from hoptrail.folder import read_manifest
from hoptrail.results import Alternative

QUESTION = "who works in Heron?"


@pytest.fixture
def talk(staff, tmp_path, monkeypatch, capsys):
    kb = hoptrail.open(shutil.copytree(staff.path, tmp_path / "copy.kb"))

    def ask(text):
        result = kb.ask(text)
        result.alternatives = [Alternative("no \x1b[2Jreading", 0.1), Alternative(result.reading, 0.1)]
        return result

    def typing(*lines, at_terminal=True):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines)))
        sys.stdin.isatty = lambda: at_terminal
        converse(kb, ask, lambda result: result.question)
        out, err = capsys.readouterr()
        return out.splitlines(), err, read_manifest(kb.path).examples is not None

    return typing


def test_a_picked_reading_is_saved(talk):
    asked, told, is_saved = talk(QUESTION, "No", "9", "2", "next", "quit", "unread")
    assert (asked, is_saved) == ([QUESTION, "next"], True)
    assert "1. no \\x1b[2Jreading" in told
    assert "hoptrail train" in told


@pytest.mark.parametrize(("lines", "message"), [(["1"], "Not saved."), ([""], "Nothing"), ([], "Nothing")])
def test_declining_or_a_refusal_saves_nothing(talk, lines, message):
    _, told, is_saved = talk(QUESTION, "no", *lines)
    assert (message in told, is_saved) == (True, False)


def test_piped_lines_are_all_questions(talk):
    assert talk(QUESTION, "no", "", "2", at_terminal=False) == ([QUESTION, "no", "2"], "", False)
