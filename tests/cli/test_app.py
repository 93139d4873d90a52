import csv
import io
import json
import shutil
import subprocess
import sys

import pytest

from hoptrail.cli.app import main


@pytest.fixture
def run(monkeypatch, capsys):
    def command(*words, typed=""):
        monkeypatch.setattr(sys, "argv", ["hoptrail", *map(str, words)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return command


def test_ask_shows_names_evidence_and_the_reading(run, staff):
    _, out, _ = run("ask", staff.path, "where is [T2] based?", "--sources")
    assert out.startswith(
        "Oslo\n    Merlin -based_in-> Oslo  (staff.tsv, line 28)\nRead as: Merlin -based_in-> ?"
    )


def test_a_correction_is_announced(run, staff):
    assert (
        'Took "Dev Patle" to mean Dev Patel.' in run("ask", staff.path, "who is the manager of Dev Patle?")[1]
    )


def test_names_cannot_drive_the_terminal(run, staff):
    assert "Ivo \\x1b[2JKnox" in run("ask", staff.path, "who works in [T1]?")[1]


def test_a_file_and_the_prompt_answer_in_order(run, staff, tmp_path):
    questions = ["who works in Heron?", "hello", "who works in Falcon?"]
    (tmp_path / "q.txt").write_text("\n".join(questions))
    _, from_file, _ = run("ask", staff.path, "--file", tmp_path / "q.txt", "--json")
    assert [json.loads(line) for line in from_file.splitlines()] == [
        staff.ask(each).to_dict() for each in questions
    ]
    assert run("ask", staff.path, "--json", typed="\n".join(questions))[1] == from_file


def test_build_train_eval_and_info(run, staff_file, tiny_encoder, tmp_path):
    kb, files = tmp_path / "kb", [tmp_path / name for name in ("a.txt", "b.txt", "c.txt")]
    for file, team in zip(files, ("Heron", "Falcon", "Osprey"), strict=True):
        file.write_text(f"where is {team}?\tOslo|Lisbon\n")
    assert "no model yet" in run("build", staff_file, "-o", kb, "--no-train")[1]
    assert "has no model yet" in run("ask", kb, "who?")[2]
    quick = ["--encoder", tiny_encoder, "--set", "practice=200", "--set", "example_steps=3"]
    code, out, _ = run("train", kb, files[0], "--dev", *files[1:], *quick)
    assert (code, "Hits@1" in out) == (0, True)
    assert json.loads(run("info", kb, "--json")[1])["models"]["paths"]["examples"] == 1
    assert "reports_to" in run("info", kb)[1]
    assert json.loads(run("eval", kb, *files, "--json")[1])["questions"] == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["ask", "nowhere", "who?"], "nowhere does not exist"),
        (["build", "nothing.tsv", "-o", "new"], "nothing.tsv: cannot be read"),
        (["ask", "kb", "who?", "--model", "x"], "no model 'x'"),
        (["train", "kb", "--set", "speed=9"], "no setting 'speed'"),
        (["train", "kb", "--set", "width=wide"], "width must be"),
        (["train", "kb", "--encoder", "."], "could not be loaded"),
    ],
)
def test_bad_input_gets_one_sentence(run, staff, tmp_path, monkeypatch, words, message):
    shutil.copytree(staff.path, tmp_path / "kb")
    monkeypatch.chdir(tmp_path)
    code, out, err = run(*words)
    assert (code, out) == (1, "")
    assert message in err.splitlines()[-1]


def test_ask_needs_no_torch_and_leaves_no_trace(staff, tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")  # left on, it would store a device id in the home folder
    for name in ("HOME", "XDG_CACHE_HOME", "HOPTRAIL_CACHE"):
        monkeypatch.setenv(name, str(tmp_path))
    command = [sys.executable, "-X", "importtime", "-m", "hoptrail", "ask", staff.path, "who works in Heron?"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Bram Stone" in done.stdout
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers", "huggingface_hub", "polars"}
    assert not list(tmp_path.iterdir())


def test_processes_and_the_interpreter_give_the_same_results(run, staff, tmp_path, monkeypatch):
    monkeypatch.setattr("hoptrail.cli.batch.QUESTIONS_FOR_A_PROCESS", 1)
    monkeypatch.setattr("hoptrail.cli.batch.CORES", 2)
    questions = [
        "who works in Heron and reports to Ada Byron?",
        "how old is Dev Patle",
        "where is Merlin based?",
    ]
    (tmp_path / "q.txt").write_text("\n".join(questions * 100))
    one_by_one = "".join(run("ask", staff.path, question, "--json")[1] for question in questions)
    assert run("ask", staff.path, "--file", tmp_path / "q.txt", "--json")[1] == one_by_one * 100


def test_a_value_is_shown_and_goes_into_a_table(run, staff, tmp_path):
    assert run("ask", staff.path, "does Ada Byron work in Heron?")[1].startswith(
        "No. The graph does not state it."
    )
    (tmp_path / "q.txt").write_text("how many people work in Heron?\n=HYPERLINK(A1)\n")
    rows = list(
        csv.DictReader(io.StringIO(run("ask", staff.path, "--file", tmp_path / "q.txt", "--csv")[1][1:]))
    )
    assert [(row["question"][:3], row["answer"], row["value"]) for row in rows] == [
        ("how", "Bram Stone", "2"),
        ("how", "Finn Ochoa", "2"),
        ("'=H", "", ""),
    ]


def test_one_plain_question_needs_no_parser(run, staff):
    question = "who works in Heron?"
    assert run("ask", staff.path, question) == run("ask", staff.path, question, "--top", 10)
    assert json.loads(run("ask", "--json", staff.path, question)[1]) == staff.ask(question).to_dict()
    assert run("ask", staff.path, "--nonsense")[0] == 2
