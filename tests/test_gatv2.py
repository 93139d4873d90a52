"""The whole way with a tiny encoder that knows nothing, on questions that only the graph can answer."""

import json
import random
import shutil
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from typer.testing import CliRunner

import hoptrail
from hoptrail import HoptrailError
from hoptrail.cache import cache_folder
from hoptrail.choosing.examples import read_checked
from hoptrail.cli.app import app
from hoptrail.experiments.catalogue import experiments
from hoptrail.experiments.comparisons import paired_p
from hoptrail.experiments.leakage import joining_facts, with_graph_split
from hoptrail.experiments.study import Study
from hoptrail.folder import read_manifest
from hoptrail.models.settings import Gatv2Settings
from hoptrail.settings import parse
from hoptrail.training import checkpoint, pairs
from hoptrail.training.workbench import Split, Workbench

pytestmark = pytest.mark.xdist_group("gatv2")

WORDS = ["".join(letters) for letters in product("bdk", "aou", "lmn", "ei", "rst")]
TOOLS, TASKS = WORDS[0::2], WORDS[1::2]
FACTS = [(tool, "UsedFor", task) for tool, task in zip(TOOLS, TASKS, strict=True)]
FACTS += [(tool, "AtLocation", f"shed{place % 9}") for place, tool in enumerate(TOOLS)]


def questions(places):
    chance, records = random.Random(0), []
    for place in places:
        choices = [TOOLS[place], *chance.sample(TOOLS[:place] + TOOLS[place + 1 :], 1 + place % 3)]
        chance.shuffle(choices)
        question = f"what is used for {TASKS[place]}?"
        records.append({"id": str(place), "question": question, "choices": choices, "answer": TOOLS[place]})
    return records


def saved(path, records):
    path.write_text("\n".join(map(json.dumps, records)))
    return str(path)


@pytest.fixture(scope="module")
def settings(tiny_encoder):
    small = {"width": 16, "fusion_width": 16, "batch_size": 8, "learning_rate": 0.01, "epochs": 8}
    return small | {"concepts": "dictionary", "vectors": tiny_encoder, "patience": 8}


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return hoptrail.build(FACTS, tmp_path_factory.mktemp("gatv2") / "bare.kb", train=False)


@pytest.fixture(scope="module")
def trained(bare, settings, tiny_encoder):
    kb = hoptrail.open(shutil.copytree(bare.path, bare.path.with_name("trained.kb")))
    taught, watched = questions(range(50)), questions(range(50, 60))
    kb.train(taught, dev=watched, model="gatv2", encoder=tiny_encoder, settings=settings)
    return kb


@pytest.fixture
def copy(bare, tmp_path):
    return hoptrail.open(shutil.copytree(bare.path, tmp_path / "copy.kb"))


def test_it_answers_about_entities_that_it_never_saw_from_the_graph(trained):
    assert trained.evaluate(questions(range(60, 81)), model="gatv2").accuracy >= 0.9
    assert set(read_manifest(trained.path).models) == {"gatv2"}
    assert not any(cache_folder("runs").iterdir())


def test_the_evidence_is_the_joining_fact(trained):
    choices = [TOOLS[3], TOOLS[70], "nothing known", TOOLS[70]]
    result = trained.choose(f"what is used for {TASKS[70]}?", choices, model="gatv2")
    assert (result.index, result.basis) == (1, "related")
    assert result.choices[1].evidence[0] == (TOOLS[70], "UsedFor", TASKS[70])
    assert result.choices[1].probability == result.choices[3].probability
    assert result.choices[2].evidence == []
    assert sum(each.probability for each in result.choices) == pytest.approx(1)


def test_it_is_refused_before_training(bare):
    with pytest.raises(HoptrailError, match="has no gatv2 model"):
        bare.choose("what?", ["a", "b"], model="gatv2")


def test_it_follows_updates_and_a_new_build(trained, tmp_path):
    kb, asked = hoptrail.open(shutil.copytree(trained.path, tmp_path / "kb")), questions(range(60, 81))
    new = [("saw", "UsedFor", "cutting"), ("saw", "AtLocation", "shed1"), ("jam", "Unheard", "cutting")]
    kb.add(new)
    result = kb.choose("what is used for cutting?", ["jam", "saw", TOOLS[0]], model="gatv2")
    assert (result.answer, result.choices[1].evidence[0], result.choices[0].evidence) == ("saw", new[0], [])
    rebuilt = hoptrail.build([*new[::-1], *FACTS[::-1]], kb.path, train=False, discard_updates=True)
    assert rebuilt.evaluate(asked, model="gatv2").accuracy >= 0.9


def test_the_same_call_resumes_an_interrupted_one(copy, trained, settings, tiny_encoder, monkeypatch):
    options = {
        "dev": questions(range(50, 60)),
        "model": "gatv2",
        "encoder": tiny_encoder,
        "settings": settings,
    }
    accuracy, epochs = pairs.accuracy, []

    def interrupting(*arguments):
        epochs.append(arguments)
        if len(epochs) == 7:
            raise KeyboardInterrupt
        return accuracy(*arguments)

    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN", 0)
    monkeypatch.setattr(pairs, "accuracy", interrupting)
    with pytest.raises(KeyboardInterrupt):
        copy.train(questions(range(50)), **options)
    copy.train(questions(range(50)), **options)
    assert len(epochs) == 8 + 1
    assert copy.info()["models"]["gatv2"]["scores"] == trained.info()["models"]["gatv2"]["scores"]


def test_it_learns_in_bfloat16_too(copy, settings, tiny_encoder, monkeypatch):
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: True)
    taught = questions(range(50))
    copy.train(taught, dev=taught[:5], model="gatv2", encoder=tiny_encoder, settings=settings)
    assert copy.evaluate(questions(range(60, 81)), model="gatv2").accuracy >= 0.9


def test_two_workers_under_torchrun_have_the_loss_of_one(copy, settings, tiny_encoder, tmp_path):
    # No dropout, whose masks would differ; 50 questions make batches that do not divide evenly.
    alone = {"epochs": 3, "dropout": 0, "text": False}
    file = saved(tmp_path / "train.jsonl", questions(range(50)))
    sets = [f"--set={name}={value}" for name, value in (settings | alone).items()]
    torchrun = ["torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    command = ["-m", "hoptrail", "train", str(copy.path), file, "--model", "gatv2", *sets]
    done = subprocess.run(
        [sys.executable, "-m", *torchrun, *command], capture_output=True, text=True, timeout=300
    )
    assert (done.returncode, done.stdout.count(" learned from ")) == (0, 1), done.stderr
    together = hoptrail.open(copy.path).info()["models"]["gatv2"]["scores"]["losses"]
    copy.train(file, model="gatv2", settings=settings | alone)
    assert together == pytest.approx(copy.info()["models"]["gatv2"]["scores"]["losses"], rel=0.01)


def test_every_experiment_runs_and_no_run_is_made_twice(bare, settings, tiny_encoder, tmp_path):
    (tmp_path / "ids.txt").write_text("\n".join(map(str, range(32))))
    files = ["--train", saved(tmp_path / "train.jsonl", questions(range(60)))]
    files += [
        "--dev",
        saved(tmp_path / "dev.jsonl", questions(range(60, 66))),
        "--in-house",
        f"{tmp_path}/ids.txt",
    ]
    quick = settings | {"epochs": 2, "learning_rate": 0.03}
    options = [f"--set={name}={value}" for name, value in quick.items()]
    options += ["--encoder", tiny_encoder, "--folds", "2", "--out", f"{tmp_path}/out", "--json"]

    def run(*names):
        result = CliRunner().invoke(app, ["experiment", str(bare.path), *names, *files, *options])
        assert result.exit_code == 0, result.exception
        return {each["experiment"]: each["rows"] for each in map(json.loads, result.stdout.splitlines())}

    tables, runs = (
        run(*experiments(2)),
        {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/run-*")},
    )
    assert run("ablations")["ablations"] == tables["ablations"]
    assert runs == {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/run-*")}
    assert [len(tables[name]) for name in ("ablations", "folds", "half")] == [6, 3, 4]
    control, leakage = ({row["variant"]: row for row in tables[name]} for name in ("control", "leakage"))
    assert control["path counts alone"]["test"] == 100 > 75 > control["text only"]["test"]
    assert tables["errors"][0]["wrong"] == pytest.approx(100 - leakage["whole graph"]["test"])
    assert leakage["whole graph"]["facts"] > leakage["joining facts removed"]["facts"]
    assert all(row["value"] > 0 for row in tables["latency"])


@pytest.mark.parametrize("role", ["encoder", "vectors"])
def test_a_run_is_made_again_when_its_model_folder_changes(bare, settings, tiny_encoder, tmp_path, role):
    pool = Split.whole(read_checked(questions(range(12)), need_answers=True))
    folder = shutil.copytree(tiny_encoder, tmp_path / "model")
    sources = {"encoder": tiny_encoder, "vectors": tiny_encoder, role: str(folder)}
    quick = parse(Gatv2Settings, settings | {"epochs": 1, "vectors": sources["vectors"]})

    def runs():
        bench = Workbench(tmp_path / "out", bare.names, pool[:8], sources["encoder"], 0)
        Study(bench, pool[:8], pool[8:10], pool[10:], quick, 0).run()
        return len(list(tmp_path.glob("out/run-*")))

    assert (runs(), runs()) == (1, 1)
    (folder / "model.safetensors").touch()
    assert runs() == 2


def test_the_leakage_controls_hide_the_facts_that_give_the_test_away(bare, settings, tiny_encoder, tmp_path):
    pool = Split.whole(read_checked(questions(range(30)), need_answers=True))
    bench = Workbench(tmp_path, bare.names, pool[:20], tiny_encoder, 0)
    study = Study(bench, pool[:20], pool[:1], pool[20:], parse(Gatv2Settings, settings), 0)
    assert np.flatnonzero(joining_facts(study)).tolist() == list(range(20, 30))
    split = with_graph_split(study)
    assert (split.hidden_in_training != split.hidden_in_testing).all()
    assert split.hidden_in_training[20:30].all()


def test_the_paired_test_matches_a_worked_example():
    # Differences 1, 2 and 3 give t = 2√3, and with two degrees of freedom p = 1 - t / √(t² + 2).
    assert paired_p([51, 54, 53], [50, 52, 50]) == pytest.approx(1 - np.sqrt(12 / 14))
    assert paired_p([1, 2, 3], [1, 2, 3]) is None
