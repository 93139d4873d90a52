import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail import HoptrailError
from hoptrail.formats.facts import read_facts

FACTS = [("007", "née", "NA"), ("null", "says", 'Hello, "you"'), ("北京", "人口", "1.10")]


def delimited(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def read(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_facts([path])


def triples(frame):
    return frame.select("head", "relation", "tail").rows()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("f.tsv", "\n".join("\t".join(fact) for fact in FACTS)),
        ("f.txt", "\r\n\r\n".join(" | ".join(fact) for fact in FACTS)),
        ("f.csv", delimited(FACTS, ",")),
        ("f.csv", delimited([("Subject", "Predicate", "Object"), *FACTS], ";")),
        ("f.csv", "sep=;\n" + delimited(FACTS, ";")),
        (
            "f.csv",
            delimited([("My facts", "", ""), (), ("tail", "head", "relation")], ",")
            + delimited([(t, h, r) for h, r, t in FACTS], ","),
        ),
        ("f.csv", delimited(FACTS, ",").encode("utf-8-sig")),
        ("f.txt", delimited(FACTS, "\t").encode("utf-16")),
        ("f.tsv.gz", gzip.compress(delimited(FACTS, "\t").encode())),
        (
            "f.jsonl",
            "\n".join(
                json.dumps(dict(zip(("head", "relation", "tail"), f, strict=True))) for f in FACTS
            ).replace('"1.10"', "1.10"),
        ),
        ("f.jsonl", "\n".join(map(json.dumps, FACTS))),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("f.") else "",
)
def test_every_spelling_gives_the_same_facts(tmp_path, name, content):
    assert triples(read(tmp_path, name, content)) == FACTS


def test_a_file_from_chinese_excel(tmp_path):
    assert triples(read(tmp_path, "f.csv", "李白,朝代,唐朝\r\n杜甫,朝代,唐朝\r\n".encode("gbk")))[1] == (
        "杜甫",
        "朝代",
        "唐朝",
    )


def test_quotes_within_a_tab_separated_name_stay(tmp_path):
    frame = read(tmp_path, "f.tsv", '"Weird Al" Yankovic\tsang\t"Eat It\nB\tr\t12"\n')
    assert triples(frame) == [('"Weird Al" Yankovic', "sang", '"Eat It'), ("B", "r", '12"')]


def test_the_last_line_needs_no_end(tmp_path):
    assert triples(read(tmp_path, "f.csv", '"a\nb";r;c')) == [("a\nb", "r", "c")]


def test_weights_and_lines_are_kept(tmp_path):
    frame = read(tmp_path, "f.csv", 'head,relation,tail,weight\n\n"a\nb",r,c,0.5\nd,r,e,\n')
    assert frame.select("weight", "row").rows() == [(0.5, 3), (None, 5)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("f.tsv", "a\tr\tb\nc\tr\n", "line 2: expected head, relation and tail, but found 2 columns"),
        ("f.tsv", "a\tr\tb\n\tr\tb\n", "line 2: the head is empty"),
        ("f.csv", "a,r,b\na,r,Paris, Texas\n", "line 2"),
        ("f.csv", "a,r,b\nc,r,d\na,population,1,200\n", "line 3"),
        ("f.csv", "head,relation,tail\na,population,1,200\n", "line 2: found 4 columns"),
        ("f.csv", 'a,r,b\nc,r,"d\ne,r,f\n', "line 2: a quoted cell"),
        (
            "f.jsonl",
            '{"head": "a", "relation": "r", "tail": "b"}\n{"head"\n',
            "line 2: expected one whole JSON",
        ),
        ("f.jsonl", '{"head": "a", "relation": "r", "tail": null}', "line 1: the tail is empty"),
        ("f.jsonl", '{"head": "a", "relation": "r", "tail": ["b", "c"]}', "line 1: expected one fact"),
        ("f.tsv", "head\trelation\ttail\n", "no facts"),
        ("f.tsv", "", "no facts"),
        (
            "f.xlsx",
            b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00\xff\x81",
            "cannot be read as a workbook",
        ),
        ("f.csv", b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00\xff\x81", "not a text file"),
        ("f.tsv.gz", gzip.compress(b"a\tr\tb\n" * 99)[:-9], "cannot be read"),
    ],
    ids=range(14),
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(HoptrailError, match=f"{name}.*{message}"):
        read(tmp_path, name, content)


cells = st.text('ab ,;"é', min_size=1, max_size=6).map(lambda text: f"x{text}y")


@given(
    facts=st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=5), delimiter=st.sampled_from(",;\t|")
)
def test_what_a_csv_writer_saves_is_read_back(tmp_path, facts, delimiter):
    content = delimited([("head", "relation", "tail"), *facts], delimiter)
    assert triples(read(tmp_path, "f.csv", content)) == list(dict.fromkeys(facts))
