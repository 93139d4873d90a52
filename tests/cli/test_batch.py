import json
import shutil
import socket
import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
from typer.testing import CliRunner

import hoptrail
from hoptrail.cli import batch, cluster, jobs
from hoptrail.cli.app import app
from hoptrail.cli.batch_options import Hardware
from hoptrail.folder import read_manifest

KB = Path(__file__).parents[1] / "fixtures" / "format-1"
PEOPLE = ["Edda Lund", "Ada King", "Bram Stone", "Nobody Known", "张三"]


@pytest.fixture
def commands(tmp_path):
    """Each file holds several batches, of questions that all differ."""
    asked = [f"what is the team of {PEOPLE[n % 5]}{' ' * (n // 5)}?" for n in range(200)]
    (tmp_path / "ask.txt").write_text("\n".join(asked), "utf-8")
    quiz = [json.dumps({"question": each, "choices": ["Heron", "Falcon"]}) for each in asked[:40]]
    (tmp_path / "quiz.jsonl").write_text("\n".join(quiz))
    return [
        ["ask", KB, "--file", tmp_path / "ask.txt", "--top", "0", "--json"],
        ["choose", KB, "--file", tmp_path / "quiz.jsonl"],
    ]


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def test_two_processes_choose_as_one_does(commands):
    alone = run(*commands[1])
    assert alone.count("? what is") == 40
    assert run(*commands[1], "--workers", "2") == alone


def test_two_ray_workers_answer_as_one_process_does(commands, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("HOME", str(tmp_path))  # Ray keeps a token there
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    if not find_spec("ray"):
        pytest.skip("needs the ray extra")
    alone = [run(*command) for command in commands]
    with cluster.connected("local", 2):
        assert [run(*command, "--ray", "--workers", "2") for command in commands] == alone
        started = psutil.Process().children(recursive=True)
        sockets, programs = [], []
        for process in started:
            with suppress(psutil.Error):
                sockets += process.net_connections()
                programs += process.cmdline()
        addresses = {end.ip for each in sockets for end in (each.laddr, each.raddr) if end}
        assert addresses
        assert addresses <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
        assert not any(word.endswith("dashboard.py") for word in programs)
    assert capfd.readouterr().out == ""
    with socket.socket() as unused, pytest.raises(hoptrail.HoptrailError, match="could not be reached"):
        unused.bind(("127.0.0.1", 0))
        run(*commands[0], "--ray", f"127.0.0.1:{unused.getsockname()[1]}")


def test_a_worker_refuses_another_kb_or_release(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "use_cores", lambda _: None)
    copy = shutil.copytree(KB, tmp_path / "kb")
    answer = partial(batch._asked, lambda result: result.answers[0].id, {})
    job, questions = jobs.Job(answer, copy, read_manifest(KB)), ["what is the city of Heron?"]

    def problem(job):
        with pytest.raises(hoptrail.HoptrailError) as error:
            list(jobs.results([jobs.Worker(job).run(questions)]))
        return str(error.value)

    assert jobs.Worker(job).run(questions) == (["Oslo"], None)
    assert "cannot see" in problem(replace(job, path=tmp_path / "unmounted"))
    assert "not 0.0.1" in problem(replace(job, release="0.0.1"))
    hoptrail.open(copy).add([("Heron", "city", "Bergen")])
    assert "another version" in problem(job)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--ray"], r"hoptrail\[ray\]"),
        (["--ray", "--model", "x"], "no model 'x'"),
        (["--device", "tpu"], "auto, cpu or cuda"),
    ],
)
def test_what_is_missing_is_named(commands, monkeypatch, more, message):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(hoptrail.HoptrailError, match=message):
        run(*commands[0], *more)
    with pytest.raises(hoptrail.HoptrailError, match="give --file"):
        run("ask", KB, "who?", "--workers", "2")


@pytest.mark.parametrize(
    ("words", "address"),
    [
        (["--ray", KB], "local"),
        ([KB, "--ray", "auto"], "auto"),
        (["--ray", "ray://head:10001", KB], "ray://head:10001"),
    ],
)
def test_the_address_is_optional(commands, monkeypatch, words, address):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.setattr(batch, "answer_all", lambda *given, **_: [given[3].ray])
    assert run("ask", "--file", commands[0][3], *words) == f"{address}\n"


@pytest.mark.parametrize(
    ("is_choice", "count", "cores", "has_gpu", "on", "expected"),
    [
        (True, 20, 16, True, Hardware(), None),
        (True, 5000, 16, True, Hardware(), (4, 4, True)),
        (True, 5000, 16, False, Hardware(), (8, 2, False)),
        (True, 5000, 16, True, Hardware(device="cpu"), (8, 2, False)),
        (False, 40_000, 16, True, Hardware(), (16, 1, False)),
        (False, 40_000, 16, True, Hardware(device="cuda"), (4, 4, True)),
        (False, 40_000, 2, True, Hardware(), (2, 1, True)),
    ],
)
def test_processes_threads_and_the_gpu(monkeypatch, is_choice, count, cores, has_gpu, on, expected):
    pools = []
    monkeypatch.setattr(batch, "CORES", cores)
    monkeypatch.setattr(batch, "gpu_problem", lambda: None if has_gpu else "none")
    monkeypatch.setattr(batch, "_in_processes", lambda job, _, n: pools.append((n, job.cores, job.gpu)) or [])
    if is_choice:
        batch.choose_all(hoptrail.open(KB), [("why?", ("a", "b"))] * count, str, on, "fused")
    else:
        batch.answer_all(hoptrail.open(KB), ["why?"] * count, str, on, top=10)
    assert pools == [expected] * bool(expected)


def test_the_usual_slips_are_named(commands, tmp_path):
    with pytest.raises(hoptrail.HoptrailError, match="the KB comes first"):
        run("ask", "who is in Heron?" * 30)
    assert "--file reads" in CliRunner().invoke(app, ["ask", str(KB), str(commands[0][3])]).stderr
    (tmp_path / "csqa.jsonl").write_text('{"question": {"stem": "Why?", "choices": ["a", "b"]}}')
    with pytest.raises(hoptrail.HoptrailError, match="for `hoptrail choose`"):
        run("ask", KB, "--file", tmp_path / "csqa.jsonl")
