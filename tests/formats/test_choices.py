import json

import pytest

from hoptrail import HoptrailError
from hoptrail.formats.choices import has_choices, read_choices
from hoptrail.formats.sentences import read_sentences

QUESTION = "What cuts, of these?"
LABELLED = [{"label": "A", "text": "jam"}, {"label": "B", "text": "saw"}]
RECORDS = [
    {"question": QUESTION, "choices": ["jam", "saw"], "answer": "saw"},
    {"Question": QUESTION, "options": ["jam", "saw"], "answer": "b"},
    {"question": QUESTION, "choices": ["jam", "saw"], "answers": ["Saw"]},
    {"question": QUESTION, "choices": ["jam", "saw"], "index": 1},
    {"question": QUESTION, "choices": {"x": "jam", "y": "saw"}, "answer": "y"},
    {
        "answerKey": "B",
        "id": "1",
        "question": {"question_concept": "c", "choices": LABELLED, "stem": QUESTION},
    },
    {"question_stem": QUESTION, "choices": {"text": ["jam", "saw"], "label": ["1", "2"]}, "answerKey": "2"},
]
TABLES = [
    f"answer;B;A;question\nB;saw;jam;{QUESTION}",
    f'question,choices,answer\n"{QUESTION}",jam | saw,saw\n',
    f"My quiz\n\nQuestion;A;B;C;Correct answer\r\n{QUESTION};jam;saw;;(B)\r\n;;;;\r\n",
    f"id\tquestion\tOption 1\tOption 2\tanswer\n7\t{QUESTION}\tjam\tsaw\t2\n",
    f'题目,选项A,选项B,答案\n"{QUESTION}",jam,saw,B\n',
]


def written(tmp_path, text):
    (tmp_path / "quiz").write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path / "quiz"


@pytest.mark.parametrize("source", [*RECORDS, *map(json.dumps, RECORDS), *TABLES])
def test_every_form_gives_the_same_question(tmp_path, source):
    sources = [written(tmp_path, source) if isinstance(source, str) else source]
    assert has_choices(sources)
    (example,) = read_choices(sources, need_answers=True)
    assert (example.question, example.choices, example.answer) == (QUESTION, ("jam", "saw"), 1)


@pytest.mark.parametrize(
    "text",
    [
        '{"question": "what are the choices?", "answers": ["choices"]}',
        "question,answers\nwho?,Ada",
        "question,answer 1,answer 2\nwho?,Ada,Bram",
        "who?\tAda",
        "{broken",
        "",
        b"PK\x03\x04\x00\x00\xff",
    ],
)
def test_other_files_have_no_choices(tmp_path, text):
    assert not has_choices([written(tmp_path, text)])
    assert not has_choices([tmp_path / "missing"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"question": "q", "choices": ["a", "b"]}', 'line 1: this question has no "answer"'),
        ('{"question": "q", "choices": ["x", "y"], "answer": 1}', 'the answer "1" is none of the choices'),
        ('{"question": "q", "choices": ["x", null], "answer": "x"}', "a list of texts"),
        ("question,A,B,answer\n\nq, r,x,y,A", "line 3: found 5 columns"),
        ('question,A,B,answer\n"q,x,y,A', "line 2: a quoted cell"),
        ("question,A,B,answer\nq,x,,B", "none of the choices"),
        ("question,A,B,answer\n", "no questions"),
        ("question,A,B,answer\nq,B,A,A", "both a choice and"),
    ],
)
def test_faults_name_their_cause(tmp_path, text, message):
    with pytest.raises(HoptrailError, match=message):
        read_choices([written(tmp_path, text)], need_answers=True)


def test_sentences_are_lines_or_parts_of_paragraphs(tmp_path):
    long = "Dr. Lund met J. Ochoa" + " again" * 40 + "."
    path = written(tmp_path, f'"a ""b"" c"\n\n---\n"a" is "b"\n{long} It rained.')
    assert read_sentences(path) == [(1, 'a "b" c'), (4, '"a" is "b"'), (5, long), (5, "It rained.")]
    with pytest.raises(HoptrailError, match="line 1: a sentence is over"):
        read_sentences(written(tmp_path, "word " * 500))
