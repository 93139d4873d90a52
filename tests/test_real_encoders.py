"""The real encoders, which are downloaded on first use."""

import shutil

import pytest

import hoptrail
from hoptrail.demo import FACTS, QUESTIONS

pytestmark = pytest.mark.xdist_group("real encoders")


def labels(result):
    return sorted(answer.label for answer in result.answers)


def test_the_demo_questions(demo):
    assert [labels(demo.ask(question)) for question in QUESTIONS] == [
        ["Mary Shelley"],
        ["Aracataca"],
        ["Pride and Prejudice", "Sense and Sensibility"],
        ["Russia"],
        ["A Tale of Two Cities", "Great Expectations", "Oliver Twist"],
        ["Nineteen Eighty-Four"],
        ["Mansfield Park", "Pride and Prejudice"],
        [],
    ]


def test_evidence_is_stated_where_it_says(demo):
    lines = FACTS.read_text("utf-8").splitlines()
    answers = [answer for result in demo.ask_many(QUESTIONS) for answer in result.answers]
    cited = [pair for answer in answers for pair in zip(answer.evidence, answer.sources, strict=True)]
    assert len(cited) > 10
    assert all("\t".join(fact) == lines[row - 1] for fact, (_, row) in cited)


@pytest.mark.parametrize(
    "question",
    [
        "who wrote The Zorblax Chronicles?",
        "what did Sebastian Orwell write?",
        "who wrote Animal Farm 2?",
        "where did Tolstoy die?",
        "what is the weight of Mansfield Park?",
        "who is Jane Austen married to?",
        "which novels by Jane Austen won a prize?",
        "what was the second novel by Leo Tolstoy?",
        "what is the longest river?",
        "why did Mary Shelley write Frankenstein?",
        "where was Mark Twain born?",
        "did Jane Austen write only Mansfield Park?",
        "who are the female characters of Mansfield Park?",
    ],
)
def test_what_the_graph_cannot_answer(demo, question):
    assert demo.ask(question).status == "unknown"


@pytest.mark.parametrize(
    ("question", "value", "expected"),
    [
        ("did Jane Austen write Mansfield Park?", True, ["Mansfield Park"]),
        ("did Leo Tolstoy write Mansfield Park?", False, []),
        (
            "which novels did Charles Dickens write after 1850?",
            None,
            ["A Tale of Two Cities"],
        ),
        (
            "how many novels did Jane Austen publish in the 1810s?",
            3,
            ["Mansfield Park", "Pride and Prejudice", "Sense and Sensibility"],
        ),
        ("what was the first novel by Jane Austen?", None, ["Sense and Sensibility"]),
        (
            "what were the first two novels by Jane Austen?",
            None,
            ["Pride and Prejudice", "Sense and Sensibility"],
        ),
        (
            "novels by Jane Austen except Mansfield Park",
            None,
            ["Pride and Prejudice", "Sense and Sensibility"],
        ),
    ],
)
def test_other_kinds_of_question(demo, question, value, expected):
    result = demo.ask(question)
    assert (result.status, result.value, labels(result)) == ("answered", value, expected)


@pytest.mark.parametrize(
    ("question", "choices"),
    [
        (
            "Which of these novels was published first?",
            ["Mansfield Park", "Sense and Sensibility", "Jane Eyre"],
        ),
        (
            "Which statement is true?",
            ["Leo Tolstoy wrote Mansfield Park", "Jane Austen wrote Mansfield Park"],
        ),
        ("Jane Austen was born in Aracataca.", ["True", "False"]),
    ],
)
def test_quiz_forms(demo, question, choices, monkeypatch):
    monkeypatch.setenv("HOPTRAIL_TEXT_MODEL", "none")
    result = demo.choose(question, choices)
    assert (result.index, result.basis) == (1, "stated")


def test_a_new_relation_works_from_its_name(demo, tmp_path):
    kb = hoptrail.open(shutil.copytree(demo.path, tmp_path / "kb"))
    kb.add(
        [
            ("Jane Austen", "admired_by", "Mark Twain"),
            ("Leo Tolstoy", "admired_by", "Jane Austen"),
            ("Jane Eyre", "price", "9"),
        ]
    )
    questions = ["who admired Jane Austen?", "who did Jane Austen admire?", "what is the price of Jane Eyre?"]
    assert list(map(labels, kb.ask_many(questions))) == [["Mark Twain"], ["Leo Tolstoy"], ["9"]]
    assert kb.ask("what is the price of Frankenstein?").cause == "no_fact"


def test_a_chinese_graph_gets_a_multilingual_encoder(tmp_path):
    poems = {"静夜思": "李白", "将进酒": "李白", "春望": "杜甫", "水调歌头": "苏轼", "声声慢": "李清照"}
    dynasties = {"李白": "唐朝", "杜甫": "唐朝", "苏轼": "宋朝", "李清照": "宋朝"}
    rows = [f"{poem},作者,{poet}" for poem, poet in poems.items()]
    rows += [f"{poet},朝代,{dynasty}" for poet, dynasty in dynasties.items()]
    (tmp_path / "诗.csv").write_text("\n".join(rows), "utf-8")
    kb = hoptrail.build(tmp_path / "诗.csv", tmp_path / "kb", settings={"practice": 12_000})
    assert "multilingual" in kb.info()["models"]["paths"]["encoder"]
    questions = ["《静夜思》的作者是谁？", "水调歌头的作者是哪个朝代的？", "李白写了什么"]
    assert list(map(labels, kb.ask_many(questions))) == [["李白"], ["宋朝"], ["将进酒", "静夜思"]]
    assert [kb.ask(text).value for text in ("李白写了几首诗？", "春望的作者是李白吗？")] == [2, False]
