"""However a file is cut into blocks, and its arrays into slices, the result is the same."""

import csv
import io
import os
import random
import threading
from collections import Counter
from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptrail import HoptrailError
from hoptrail.formats.facts import read_facts
from hoptrail.formats.text import plain_text, read_text
from hoptrail.formats.vocabulary import Vocabulary
from hoptrail.graph.overlap import Overlap


def in_blocks(size, read, path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hoptrail.formats.text.BLOCK_BYTES", size)
        patch.setattr("hoptrail.formats.sheet.FIRST_ROWS", 21)
        try:
            return read(path)
        except HoptrailError as error:
            return str(error)


def rows(path):
    return read_facts([path]).drop("value").rows()


FILLER = [(f"n{n}", "likes", f"n{n + 1}") for n in range(24)]
cells = st.text('ab ,;\n"é', max_size=4).map(lambda text: f"x{text}y")


@settings(max_examples=20)
@given(st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_quoted_cells_and_their_lines_survive_any_cut(tmp_path, facts, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([*FILLER, *facts])
    (path := tmp_path / "f.csv").write_bytes(text.getvalue().encode())
    assert in_blocks(1 if len(facts) == 4 else 100, rows, path) == in_blocks(10**6, rows, path)


@pytest.mark.parametrize(
    ("top", "bottom", "outcome"),
    [
        ("", "a\tr\tb\tc\n", "line 25: found 4 columns"),
        ("", "a\tr\n", "line 25: expected head"),
        ("", "\n\na\t\tb", "line 27: the relation is empty"),
        ("", "a\tr\tb" + "\t" * 3000, 25),
        ("", "\t".join("a" * 2001), "line 25: a table may have"),
        ("head\trelation\ttail\n", "head\trelation\ttail\na\tr\tb\n", 25),
        ("head\trelation\ttail\n", "a\tr\tb\tc\n", "line 26: found 4 columns under a header of 3"),
        ("head\trelation\ttail\tweight\n", "a\tr\tb\theavy\n", "line 26: the fourth column"),
        ("# title\n\n", "a\tr\tb\n", 25),
        ("id\tverb\tobject of it\n", "z\tlikes\ty\n", 50),  # a table with a thing in each row
        ("id\trare\tb\n", "c\trare\td\n", 26),  # facts, as only the last line shows
    ],
    ids=range(11),
)
def test_the_last_block_counts_as_the_first_does(tmp_path, top, bottom, outcome):
    (path := tmp_path / "f.tsv").write_text(top + "".join("\t".join(row) + "\n" for row in FILLER) + bottom)
    found = in_blocks(40, rows, path)
    assert found == in_blocks(10**6, rows, path)
    assert outcome in found if isinstance(outcome, str) else len(found) == outcome


@pytest.mark.parametrize("top", ["", "head,relation,tail\n"])
def test_a_long_file_of_facts_is_never_held_whole(tmp_path, monkeypatch, top):
    (path := tmp_path / "f.csv").write_text(top + "".join(",".join(row) + "\n" for row in FILLER))
    monkeypatch.delattr("hoptrail.formats.sheet.Sheet.cells")
    assert [row[:3] for row in in_blocks(20, rows, path)] == FILLER


@pytest.mark.parametrize("header", [["head", "relation", "tail"], None])
def test_a_long_parquet_file_is_never_held_whole(tmp_path, monkeypatch, header):
    facts = [(f" n{n}", "age", n % 7) for n in range(250)]
    pl.DataFrame(facts, header, orient="row").write_parquet(path := tmp_path / "f[1].parquet")
    whole = rows(path)
    monkeypatch.setattr("hoptrail.formats.frames._BATCH_ROWS", 110)
    monkeypatch.delattr("hoptrail.formats.sheet.Sheet.cells")
    assert rows(path) == whole
    assert whole[-1][:3] == ("n249", "age", "4")


@given(st.text("ae\u0301\u0323\xa0\u200b\r\n\u1100\u1161é\u0a0a", max_size=20), st.integers(1, 9))
def test_text_is_made_plain_in_any_block(tmp_path, text, size):
    for encoding in ("utf-8-sig", "utf-16"):
        (path := tmp_path / "f.txt").write_bytes(text.encode(encoding))
        assert in_blocks(size + 3, read_text, path) == plain_text(
            text.replace("\r\n", "\n").replace("\r", "\n")
        )


@pytest.mark.parametrize(
    ("ending", "encoding"), [("Zoë\tlives in\tSão Paulo", "cp1252"), ("李白\t朝代\t唐朝", "gbk")]
)
def test_an_encoding_may_show_only_at_the_end(tmp_path, ending, encoding):
    (path := tmp_path / "f.tsv").write_bytes((text := "a\tr\tb\n" * 99 + ending).encode(encoding))
    assert in_blocks(6, read_text, path) == read_text(path) == text


@pytest.mark.parametrize("count", [1, 2, 30])
@pytest.mark.parametrize(
    ("words", "encoding"),
    [("映衬 差异 虚词 悬臂 北京", "gbk"), ("Íñigo Ibáñez Núñez Größe Conceição Zoë André", "cp1252")],
)
def test_long_english_lines_do_not_hide_an_encoding(tmp_path, words, encoding, count):
    chance = random.Random(count)
    for _ in range(12):
        names = chance.choices(words.split(), k=count)
        text = "".join(
            f"The International Journal of Medical Research,published in,{each}\n" for each in names
        )
        (path := tmp_path / "f.csv").write_bytes(text.encode(encoding))
        found = in_blocks(10**6, read_text, path)
        assert found == text or (count < 30 and "GB18030 or Windows-1252" in found)


def test_a_file_in_two_encodings_is_refused(tmp_path):
    (path := tmp_path / "f.tsv").write_bytes("Zoë\tr\tb\n".encode() * 2000 + "Zoë\tr\tc\n".encode("cp1252"))
    assert "in one encoding" in in_blocks(10**6, read_text, path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(path := tmp_path / "f.tsv")
    threading.Thread(target=path.write_text, args=["".join("\t".join(row) + "\n" for row in FILLER)]).start()
    assert [row[:3] for row in in_blocks(20, rows, path)] == FILLER


@pytest.mark.parametrize("size", [300, 30_000])
def test_texts_are_numbered_as_they_appear(size):
    chance, vocabulary, seen = random.Random(0), Vocabulary(), {}
    for _ in range(4):
        texts = [f"name {chance.randrange(3 * size)}" for _ in range(size)]
        assert vocabulary.numbers(pl.Series(texts)).tolist() == [seen.setdefault(t, len(seen)) for t in texts]
    assert vocabulary.texts().to_list() == list(seen)


ends = st.sampled_from(["Ada King", "Bram Stoker (writer)", "Émile Zola", "x" * 120, "7", "07", "..."])


@settings(max_examples=8)
@given(st.lists(st.tuples(ends, st.sampled_from(["spouse", "age", "likes"]), ends), min_size=1, max_size=25))
def test_slices_make_no_difference_to_a_segment(index, facts):
    def files():
        folder = index([("head", "relation", "tail"), *facts]).graph.segments[0].folder
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    whole = files()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hoptrail.arrays._SLICE", 3)
        assert files() == whole


@pytest.mark.parametrize("edges", [0, 10**6], ids=["sparse", "full"])
def test_overlap_counts_the_nodes_that_offer_both_steps(edges):
    chance, overlap = random.Random(0), Overlap(6, edges)
    nodes = [sorted(chance.choices(range(6), k=chance.randint(1, 5))) for _ in range(40)]
    for some in (nodes[:7], nodes[7:]):
        overlap.add(np.cumsum([0, *map(len, some)]), np.concatenate(some).astype(np.int32))
    expected = Counter(pair for steps in nodes for pair in product(set(steps), repeat=2))
    assert {(step, other): count for step, other, count in overlap.counts().rows()} == expected


def test_too_many_facts_are_refused_before_the_rest_is_read(tmp_path, monkeypatch):
    (path := tmp_path / "f.tsv").write_text("".join("\t".join(row) + "\n" for row in FILLER) + "a\tr\n")
    monkeypatch.setattr("hoptrail.graph.compile.MAX_FACTS", 10)
    assert "at most 10 facts" in in_blocks(20, rows, path)
