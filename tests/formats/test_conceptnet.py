import csv
import gzip
import json
import os
from pathlib import Path

import pytest

import hoptrail
from hoptrail import HoptrailError
from hoptrail.formats.mapping import parse_options
from hoptrail.formats.sources import read_sources
from hoptrail.indexing import read_contents


def assertion(relation, head, tail, **details):
    return [f"/a/[/r/{relation}/,{head}/,{tail}/]", f"/r/{relation}", head, tail, json.dumps(details)]


ASSERTIONS = [
    assertion("UsedFor", "/c/en/kettle/n/wn/artifact", "/c/en/boil_water", weight=2.5),
    assertion("UsedFor", "/c/zh/水壶", "/c/zh/烧水", weight=1.0),
    assertion("Synonym", "/c/en/kettle", "/c/fr/bouilloire/n", weight=1.0),
    assertion("ExternalURL", "/c/en/kettle", "http://example.org/c/en/kettle", weight=0.25),
    assertion("RelatedTo", "/c/en/boil/v", "/c/en/boil/n", weight=1.0),
    assertion("dbpedia/genre", "/c/en/1984", "/c/en/007", surfaceText='a, "weight": 9, b', weight=0.5),
    assertion("IsA", "/c/enm/ketel", "/c/enm/pot"),
    assertion("IsA", "/c/en/kettle", "/c/en/pot"),
]
OFFICIAL = "".join("\t".join(row) + "\n" for row in ASSERTIONS)
ENGLISH = [
    ("kettle", "UsedFor", "boil_water", 2.5, 1),
    ("1984", "dbpedia/genre", "007", 0.5, 6),
    ("kettle", "IsA", "pot", None, 8),
]
ATOMIC = """\
PersonX boils the ___\txNeed\tTo fill the kettle.
PersonX boils the ___\toReact\tnone
PersonX boils the ___\toWant\t
PersonX boils the ___\tisFilledBy\tan egg
PersonX boils the ___\tHinderedBy\t"Person Y hid PersonXs stove
kettle\tObjectUse\tboil the water
PersonX sleeps\txAttr\tNONE.
"""


def facts(path, **options):
    found = read_contents(path, (), parse_options(**options)).facts
    return found.spelled(found.rows).select("head", "relation", "tail", "weight", "row").rows()


@pytest.mark.parametrize("block_bytes", [1, 300, 1 << 20])
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", OFFICIAL.encode()),
        ("a.csv.gz", gzip.compress(OFFICIAL.encode())),
        ("a.csv", (OFFICIAL + "\n").replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", OFFICIAL.rstrip().encode("utf-16")),
    ],
)
def test_one_language_is_read_with_its_weights_and_lines(tmp_path, monkeypatch, name, data, block_bytes):
    monkeypatch.setattr("hoptrail.formats.conceptnet._BLOCK_BYTES", block_bytes)
    (path := tmp_path / name).write_bytes(data)
    assert facts(path) == ENGLISH
    assert facts(path, language="ZH") == [("水壶", "UsedFor", "烧水", 1.0, 2)]


def test_a_copy_saved_by_pandas(tmp_path):
    with (path := tmp_path / "a.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [
                ["", "uri", "relation", "start", "end", "json"],
                *([n, *row] for n, row in enumerate(ASSERTIONS)),
            ]
        )
    assert facts(path) == [(*fact[:4], fact[4] + 1) for fact in ENGLISH]


@pytest.mark.parametrize(
    ("data", "language", "problem"),
    [
        (OFFICIAL.encode(), "english", 'language "english"'),
        (OFFICIAL.encode()[:-1] + b"\n/a/[/r/IsA/,/c/de/x", "en", "line 9: expected a ConceptNet"),
        (OFFICIAL.encode() + b"pot\tIsA\tvessel\n", "en", "line 9: expected a ConceptNet"),
        (OFFICIAL.replace("0.5", "-1").encode(), "en", "line 6: a weight"),
        (OFFICIAL.encode() + b"\xff\n", "en", "UTF-8"),
    ],
)
def test_bad_assertions(tmp_path, data, language, problem):
    (path := tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(HoptrailError, match=problem):
        facts(path, language=language)


def test_a_download_that_was_cut_short(tmp_path):
    (path := tmp_path / "a.csv.gz").write_bytes(gzip.compress(OFFICIAL.encode() * 200)[:-20])
    with pytest.raises(HoptrailError, match="cannot be read"):
        facts(path)


@pytest.mark.parametrize("header", ["", "head\trelation\ttail\n"])
def test_atomic_is_spelled_as_conceptnet_is(tmp_path, caplog, header):
    (path := tmp_path / "train.tsv").write_text(header + ATOMIC)
    event, above = "person_x_boils_something", bool(header)
    assert facts(path) == [
        (event, "xNeed", "fill_kettle", None, 1 + above),
        (event, "isFilledBy", "egg", None, 4 + above),
        (event, "HinderedBy", "person_y_hid_person_x's_stove", None, 5 + above),
        ("kettle", "UsedFor", "boil_water", None, 6 + above),
    ]
    assert "3 rows are left out" in caplog.text
    assert read_sources(path, parse_options())[0].labels == {
        event: ["person x boils the ___"],
        "person_y_hid_person_x's_stove": ["person y hid person x's stove", "hid stove"],
    }


def test_atomic_follows_its_header(tmp_path):
    (path := tmp_path / "a.csv").write_text("tail,head,relation\nto rest,PersonX sits,xIntent\n")
    assert facts(path) == [("person_x_sits", "xIntent", "rest", None, 2)]


def test_other_facts_with_such_relations_stay_as_typed(tmp_path):
    (path := tmp_path / "a.tsv").write_text("The Audit\tisAfter\tnone\nA Storm\tCauses\tThe Flood\n")
    assert [fact[:3] for fact in facts(path)] == [
        ("The Audit", "isAfter", "none"),
        ("A Storm", "Causes", "The Flood"),
    ]


def test_assertions_edges_and_atomic_share_a_kb(tmp_path):
    edges = "head\trelation\ttail\tweight\nkettle\tIsA\tpot\t\negg\tAtLocation\tpot\t3.5\n"
    files = {"a.csv": OFFICIAL, "edges.tsv": edges, "atomic.tsv": ATOMIC}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    kb = hoptrail.build([tmp_path / name for name in files], tmp_path / "kb", train=False)
    assert (kb.info()["facts"], kb.info()["entities"]) == (7, 9)
    kb.add(tmp_path / "a.csv", language="zh")
    assert kb.info()["facts"] == 8


def test_the_published_sample():
    path = Path(os.environ.get("HOPTRAIL_DATA", ""), "conceptnet", "conceptnet-assertions-sample.csv")
    if not path.exists():
        pytest.skip("needs ConceptNet's sample under HOPTRAIL_DATA")
    expected = {}
    for row, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        _, relation, head, tail, details = line.split("\t")
        head, tail = (uri.split("/")[1:4] for uri in (head, tail))
        if head[:2] == tail[:2] == ["c", "en"] and head != tail:
            fact = (head[2], relation[3:], tail[2])
            expected.setdefault(fact, (*fact, pytest.approx(json.loads(details)["weight"]), row))
    assert len(expected) > 50
    assert facts(path) == list(expected.values())
