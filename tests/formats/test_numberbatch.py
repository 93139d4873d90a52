import gzip

import numpy as np
import pytest

from hoptrail import HoptrailError
from hoptrail.formats.numberbatch import read_numberbatch

ENGLISH = "3 2\n## 0.5 -1\nice_cream 0.25 2\n42 3 4\n"
MULTILINGUAL = "3 2\n/c/de/eis 1 2\n/c/en/ice_cream 0.25 2\n/c/eng/ice 5 6\n"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("v.txt", ENGLISH.encode()),
        ("v.txt.gz", gzip.compress(ENGLISH.encode())),
        ("v.txt", ENGLISH.replace("\n", " \r\n\r\n").encode("utf-8-sig")),
        ("v.txt", ENGLISH.partition("\n")[2].encode()),
    ],
)
def test_english_format(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    terms, vectors = read_numberbatch(tmp_path / name)
    assert terms == ["##", "ice_cream", "42"]
    assert vectors.dtype == np.float32
    assert vectors.tolist() == [[0.5, -1], [0.25, 2], [3, 4]]


def test_a_language_and_some_terms_are_picked(tmp_path):
    (path := tmp_path / "v.txt").write_text(MULTILINGUAL)
    assert read_numberbatch(path)[0] == ["ice_cream"]
    assert read_numberbatch(path, "de", wanted=["eis", "absent"])[1].tolist() == [[1, 2]]
    assert read_numberbatch(path, wanted=[])[1].shape == (0, 2)
    with pytest.raises(HoptrailError, match='language "fr"'):
        read_numberbatch(path, "fr")


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"a 1 2\nb 1\n", "line 2: expected a term and 2 numbers"),
        (b"a 1 nan\n", "line 1"),
        (b"a 1 x\n", "line 1"),
        (b"a\tb\n", "line 1"),
        (b"3 2\na 1 2\n", "cut short"),
        (b"\xff\xfe", "UTF-8"),
        (b"", "no vectors"),
    ],
)
def test_bad_files(tmp_path, data, problem):
    (path := tmp_path / "v.txt").write_bytes(data)
    with pytest.raises(HoptrailError, match=problem):
        read_numberbatch(path)
