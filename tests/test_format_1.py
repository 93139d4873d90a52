"""A KB that an earlier version saved. tests/fixtures/make_format_1.py says what it holds."""

import shutil
from pathlib import Path

import hoptrail
from hoptrail.folder import Writer
from hoptrail.teaching import saved_examples

FIXTURE = Path(__file__).parent / "fixtures" / "format-1"


def answers(kb, question):
    return [answer.id for answer in kb.ask(question).answers]


def test_it_opens_and_answers():
    kb = hoptrail.open(FIXTURE)
    info = kb.info()
    assert (info["format"], info["facts"], len(kb.names.graph.segments)) == (1, 11, 2)
    assert answers(kb, "what is the team of Edda Lund?") == ["Heron"]
    assert answers(kb, "what is the team of Ada King?") == ["Falcon"]
    assert answers(kb, "what is the city of Heron?") == ["Oslo"]
    assert kb.names.nodes("Dev Patel") == kb.names.nodes("Ada Byron") == []
    assert len(saved_examples(Writer(FIXTURE))) == 7


def test_it_takes_updates(tmp_path):
    kb = hoptrail.open(shutil.copytree(FIXTURE, tmp_path / "kb"))
    kb.add({"staff": [{"id": 2, "team": "Osprey"}]})
    assert answers(kb, "what is the team of Bram Stone?") == ["Osprey"]
