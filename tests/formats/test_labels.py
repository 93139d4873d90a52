import polars as pl
import pytest

from hoptrail import HoptrailError
from hoptrail.formats.labels import read_labels


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.tsv", "007\tBond, James\tJB\nP106\toccupation\n"),
        ("l.csv", 'id,name,aliases\r\n007,"Bond, James",JB\r\nP106,occupation,\r\n'),
        ("l.csv", "alias;checked;name;id\nJB;yes;Bond,\xa0James;007\n;no;occupation;P106\n"),
        ("l.tsv", "007\tBond, James\nP106\toccupation\n007\tJB\n"),
        ("l.jsonl", '{"id":"007","name":"Bond, James","aliases":["JB"]}\n{"id":"P106","label":"occupation"}'),
    ],
)
def test_labels_and_aliases(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_labels([tmp_path / name]) == {"007": ["Bond, James", "JB"], "P106": ["occupation"]}


def test_an_id_without_a_name_is_an_error(tmp_path):
    (tmp_path / "l.tsv").write_text("a\tAda\nb\n")
    with pytest.raises(HoptrailError, match="line 2"):
        read_labels([tmp_path / "l.tsv"])


def test_labels_in_a_workbook_a_frame_and_a_dict(tmp_path):
    frame = pl.DataFrame({"Aliases": ["JB; Jim"], "ID": [7.0], "Name": ["Bond"]})
    frame.write_excel(tmp_path / "l.xlsx")
    for source in (tmp_path / "l.xlsx", frame, {7: ["Bond", "JB", "Jim"]}):
        assert read_labels(source) == {"7": ["Bond", "JB", "Jim"]}
