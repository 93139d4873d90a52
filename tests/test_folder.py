import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import save_file

import hoptrail
from hoptrail import HoptrailError, folder
from hoptrail.folder import writing


@pytest.fixture
def kb(tmp_path, staff_file):
    return hoptrail.build(staff_file, tmp_path / "kb", train=False)


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file() and path.suffix != ".lock"}


def test_bad_input_leaves_the_old_kb_and_makes_no_new_one(tmp_path, kb):
    before = contents(kb.path)
    (tmp_path / "bad.tsv").write_text("a\tr\tb\noops\n")
    for target in (kb.path, tmp_path / "new"):
        with pytest.raises(HoptrailError, match="line 2"):
            hoptrail.build(tmp_path / "bad.tsv", target, train=False)
    assert contents(kb.path) == before
    assert not (tmp_path / "new").exists()


def test_another_folder_is_never_overwritten(tmp_path, staff_file):
    (tmp_path / "thesis.txt").write_text("years of work")
    for target in (tmp_path, tmp_path / "thesis.txt"):
        with pytest.raises(HoptrailError, match="is not a KB"):
            hoptrail.build(staff_file, target, train=False)
    assert contents(tmp_path) == {tmp_path / "thesis.txt": b"years of work"}


def test_writers_take_turns(kb):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: hoptrail.open(kb.path).add((f"new {number}", "age", 20)), range(4)))
    assert hoptrail.open(kb.path).info()["facts"] == kb.info()["facts"] + 4


def test_a_second_writer_is_turned_away_in_the_end(kb, staff_file, monkeypatch):
    monkeypatch.setattr(folder, "_SECONDS_TO_WAIT", 0.05)
    with writing(kb.path), pytest.raises(HoptrailError, match="another process"):
        hoptrail.build(staff_file, kb.path, train=False)


@pytest.mark.parametrize("existing", [True, False])
def test_a_kill_just_before_the_swap_loses_nothing(tmp_path, kb, staff_file, existing):
    target = kb.path if existing else tmp_path / "new"
    (tmp_path / "other.tsv").write_text("a\tr\tb\n")
    script = (
        "import os, pathlib, sys, hoptrail; pathlib.Path.replace = lambda *_: os._exit(9);"
        "hoptrail.build(sys.argv[1], sys.argv[2], train=False)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "other.tsv", target]).returncode == 9
    if existing:
        assert hoptrail.open(target).info() == kb.info()
    hoptrail.build(staff_file, target, train=False)
    assert len(list((target / "parts").iterdir())) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "newer hoptrail"),
        ({"segments": ["../x"]}, "damaged"),
        ({"segments": ["segment-0"]}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_used(kb, change, message):
    manifest = kb.path / "hoptrail.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(HoptrailError, match=message):
        hoptrail.open(kb.path)


@pytest.mark.parametrize("limit", [0, 100, 150, 400, 1000, 2000])
def test_a_full_disk_leaves_the_old_kb(kb, limit):
    resource = pytest.importorskip("resource")
    before, usual = contents(kb.path), resource.getrlimit(resource.RLIMIT_FSIZE)
    many = [(f"person {number}", "works_in", "Heron") for number in range(100)]
    for write in (lambda: kb.add(many), lambda: hoptrail.build(many, kb.path, train=False)):
        with pytest.raises(HoptrailError, match="could not be written"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, usual[1]))
            try:
                write()
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        assert contents(kb.path) == before


def test_a_full_disk_is_named_when_weights_meet_it(kb):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(HoptrailError, match="could not be written"), writing(kb.path) as writer:
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
        try:
            save_file({"weights": np.ones(1000)}, writer.new_part("model") / "model.safetensors")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("name", ["hoptrail.json.new", "hoptrail.lock", "parts", "parts/model-0"])
def test_a_link_in_someone_elses_kb_is_not_followed(tmp_path, kb, name):
    private = tmp_path / "private"
    shutil.copytree(kb.path / "parts", private)
    (private / "thesis.txt").write_text("years of work")
    before, link = contents(private), kb.path / name
    shutil.rmtree(link) if link.is_dir() else link.unlink(missing_ok=True)
    link.symlink_to(private if "parts" in name else private / "thesis.txt")
    with pytest.raises(HoptrailError, match="symbolic link"):
        kb.add(("a", "r", "b"))
    assert contents(private) == before


def test_a_pickled_array_is_not_loaded(kb):
    np.save(next(kb.path.glob("parts/*/kinds.npy")), np.array([print], object), allow_pickle=True)
    with pytest.raises(HoptrailError, match="damaged"):
        hoptrail.open(kb.path)
