import json
import subprocess
import sys

import pytest

import hoptrail
from hoptrail import HoptrailError
from hoptrail.folder import writing


@pytest.fixture
def kb(tmp_path, staff_file):
    return hoptrail.build(staff_file, tmp_path / "kb", train=False)


def contents(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"
    }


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


def test_a_second_writer_is_turned_away(kb, staff_file):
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
