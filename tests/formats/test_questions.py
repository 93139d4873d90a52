import polars as pl
import pytest

from hoptrail import HoptrailError
from hoptrail.formats.questions import Example, read_examples, read_questions

EXPECTED = [Example("so, who wrote [Emma]?", ("Jane Austen", "1815"))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.txt", "so, who wrote [Emma]?\tJane Austen|1815\n"),
        ("q.jsonl", '{"question": "so, who wrote [Emma]?", "answers": ["Jane Austen", 1815]}\n'),
        ("q.csv", 'Answers,note,Question\nJane Austen | 1815,x,"so, who wrote [Emma]?"\n'),
        ("q.csv", "Quiz;\n\nquestion;answer\nso, who wrote [Emma]?;Jane Austen|1815\n"),
        ("q.csv", '"so, who wrote [Emma]?",Jane Austen|1815\n'),
    ],
)
def test_every_form_gives_the_same_examples(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_examples(tmp_path / name) == EXPECTED


def test_records_serve_as_files_do():
    assert (
        read_examples([{"question": "so, who wrote [Emma]?", "answers": ["Jane Austen", 1815]}]) == EXPECTED
    )


def test_plain_lines_keep_their_commas_and_have_no_answers(tmp_path):
    path = tmp_path / "q.txt"
    path.write_text("\nwell, who?\none more question, please\n")
    assert [example.question for example in read_questions(path)] == [
        "well, who?",
        "one more question, please",
    ]
    with pytest.raises(HoptrailError, match=r'q\.txt, line 2: this question has no "answers"'):
        read_examples(path)


def test_questions_in_a_workbook_and_in_parquet(tmp_path):
    frame = pl.DataFrame({"Answers": [["Jane Austen", "1815"]], "Question": [EXPECTED[0].question]})
    frame.write_parquet(tmp_path / "q.parquet")
    frame.with_columns(pl.col("Answers").list.join("|")).write_excel(tmp_path / "q.xlsx", position="B3")
    assert read_examples([tmp_path / "q.parquet", tmp_path / "q.xlsx"]) == EXPECTED * 2
