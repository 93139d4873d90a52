import csv
import io
import json

import pytest
import typer
from typer.testing import CliRunner

from hoptrail.cli import data, spreadsheet, summaries
from hoptrail.results import Answer, Result

app = typer.Typer()
for command in (data.build, data.update, data.info):
    app.command()(command)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "staff.csv").write_text("id,name,pay\n1,Ada,$5\n2,Bo \x1b[2J,$7\n")
    return lambda words: CliRunner().invoke(app, words, catch_exceptions=False).stdout


def test_a_preview_writes_nothing(run, tmp_path):
    shown = run("build staff.csv -o kb --key id --preview")
    assert all(part in shown for part in ("2 rows", "number ($)", "Ada -> $5", 'key = "id"'))
    assert [path.name for path in tmp_path.iterdir()] == ["staff.csv"]


def test_an_update_says_what_it_did(run, tmp_path):
    run("build staff.csv -o kb --key id --no-train")
    (tmp_path / "raises.csv").write_text("id,pay\n1,$6\n2,$7\n")
    (tmp_path / "gone.tsv").write_text("staff/9\tpay\t$1\n")
    shown = run("update kb --add raises.csv --table staff")
    assert shown == "kb: 1 added, 1 replaced, 1 there already; it has 2 facts.\n"
    assert json.loads(run("update kb --remove gone.tsv --json"))["missing"] == [["staff/9", "pay", "$1"]]
    assert "from staff.csv, raises.csv, with updates" in run("info kb")


def test_a_card_needs_no_encoder_and_says_when_it_is_out_of_date(capsys):
    details = {"facts": 1, "entities": 2, "relations": [], "files": ["f"], "updated": False}
    summaries.info(details | {"models": {"embeddings": {"out_of_date": True}}})
    assert "Model embeddings: learned from the graph alone; out of date" in capsys.readouterr().out


def table(*results):
    text = "\n".join([spreadsheet.HEADER, *map(spreadsheet.rows, results)])
    return list(csv.DictReader(io.StringIO(text.encode().decode("utf-8-sig"))))


def test_a_spreadsheet_has_a_row_for_each_answer_and_for_each_result_without_one():
    answers = [
        Answer(name, name, 0.9, False, [], [("李白", "朝代", name)], [("f.csv", 3)]) for name in ("唐", "-5")
    ]
    rows = table(
        Result('a, "b"\nc', "answered", total=2, answers=answers),
        Result("how many?", "answered", value=0.0),
        Result("is it?", "answered", value=False),
        Result("who?", "unknown", "No name."),
    )
    assert [(row["answer"], row["value"], row["reason"]) for row in rows] == [
        *(("唐", "", ""), ("-5", "", ""), ("", "0", ""), ("", "false", ""), ("", "", "No name."))
    ]
    assert [rows[0][key] for key in ("question", "evidence", "sources")] == [
        'a, "b" c',
        "李白 -朝代-> 唐",
        "f.csv:3",
    ]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1", "a;=1"])
def test_no_cell_is_a_formula(text):
    (row,) = table(
        Result(text, "answered", answers=[Answer(text, text, 1, False, [], [(text, "r", "b")], [(text, 1)])])
    )
    pieces = [piece.strip() for cell in row.values() for piece in cell.split(";")]
    assert not any(piece.startswith(tuple("=+-@＝")) for piece in pieces)
    assert row["answer"].replace("'", "").strip() == text.strip()
