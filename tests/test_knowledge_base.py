"""The Python API, end to end, on the tiny encoder."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hoptrail
from hoptrail import HoptrailError

QUESTIONS = ["who works in Heron?", "who does Dev Patel report to?", "how old is Bram Stone", "hello", ""]


@pytest.fixture
def copy(staff, tmp_path):
    return hoptrail.open(shutil.copytree(staff.path, tmp_path / "copy.kb"))


def labels(result):
    return sorted(answer.label for answer in result.answers)


def test_a_result_has_the_documented_fields(staff):
    result = staff.ask("who does Dev Patel report to?").to_dict()
    confidence = result.pop("confidence")
    del result["alternatives"]
    fact = [["Dev Patel", "reports_to", "Bram Stone"]]
    answer = {"id": "Bram Stone", "label": "Bram Stone", "score": confidence, "inferred": False}
    assert 0.5 < confidence <= 1
    assert result == {
        "question": "who does Dev Patel report to?",
        "status": "answered",
        "reason": None,
        "cause": None,
        "entities": [{"id": "Dev Patel", "label": "Dev Patel", "span": [9, 18], "corrected": False}],
        "reading": "Dev Patel -reports_to-> ?",
        "suggestions": [],
        "value": None,
        "total": 1,
        "truncated": False,
        "answers": [answer | {"evidence": fact, "evidence_labels": fact, "sources": [["staff.tsv", 15]]}],
    }


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("who reports to Bram Stone?", ["Dev Patel", "Edda Lund", "Finn Ochoa"]),
        ("what is the age of the manager of Hana Mori?", ["31"]),
        ("who works in Heron and reports to Ada Byron?", ["Bram Stone"]),
        ("who has the same age as Ada Byron?", ["Bram Stone"]),
        ("where is [T2] based?", ["Oslo"]),
        ("who works in Merlin?", ["Ivo \x1b[2JKnox"]),
    ],
)
def test_answers_with_no_examples(staff, question, expected):
    assert labels(staff.ask(question)) == expected


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("what is the age of Hana Mori?", "no_fact"),
        ("who does Ada Byron report to?", "no_fact"),
        ("who does Zed Quimby report to?", "unknown_name"),
        ("who does [nobody] report to?", "unknown_name"),
        ("good morning", "no_entity"),
        ("who is the second oldest person in Heron?", "unsupported"),
        ("is Hana Mori older than 30?", "no_fact"),
        ("Heron的经理是谁", "unsupported"),
        ("who " * 200, "limit"),
        ("Heron " + "ﷺ" * 400, "limit"),
        ("who works in Heron 2?", "unknown_name"),
    ],
)
def test_unknown_and_why(staff, question, cause):
    result = staff.ask(question)
    assert (result.status, result.cause, result.answers) == ("unknown", cause, [])
    assert result.reason


@pytest.mark.parametrize(
    ("question", "value", "expected"),
    [
        ("how many people work in Heron?", 2, ["Bram Stone", "Finn Ochoa"]),
        ("does Ada Byron work in Falcon?", True, ["Falcon"]),
        ("does Ada Byron work in Heron?", False, []),
        ("who works in Heron or Kestrel?", None, ["Bram Stone", "Dev Patel", "Finn Ochoa", "Hana Mori"]),
        ("tell me about Hana Mori", None, ["Cleo Marsh", "Kestrel"]),
        ("how are Hana Mori and Oslo related?", None, ["Oslo"]),
    ],
)
def test_operators_with_no_examples(staff, question, value, expected):
    result = staff.ask(question)
    assert (result.status, result.value, labels(result)) == ("answered", value, expected)


def test_a_near_name_is_suggested(staff):
    result = staff.ask("who does Hannah Morri report to?")
    assert (result.cause, result.suggestions) == ("unknown_name", ["Hana Mori"])


def test_a_correction_is_saved_and_examples_teach_an_operator(copy):
    result = copy.ask("how many people work in Heron?")
    copy.correct(result.question, result.reading)
    with pytest.raises(HoptrailError, match="not one of"):
        copy.correct(result.question, "made up")
    sizes = {"Ada Byron": 2, "Bram Stone": 3, "Cleo Marsh": 2}
    copy.train(
        [{"question": f"crew reporting to {name}", "value": size} for name, size in sizes.items()],
        settings={"example_steps": 100},
    )
    assert copy.info()["models"]["paths"]["examples"] == 4
    assert copy.ask("crew reporting to Bram Stone").value == 3


def test_namesakes_that_the_question_cannot_tell_apart_are_listed(staff):
    result = staff.ask("where is Merlin based?")
    assert (result.cause, result.suggestions) == ("ambiguous", ["T1", "T2"])
    assert [entity.id for entity in result.entities] == ["T1", "T2"]


def test_top_limits_the_answers_but_not_the_total(staff):
    results = [staff.ask("who reports to Bram Stone?", top=top) for top in (1, 0)]
    assert [(len(result.answers), result.total) for result in results] == [(1, 3), (3, 3)]


def test_batches_and_threads_change_nothing(staff):
    alone = [staff.ask(question) for question in QUESTIONS] * 120
    assert staff.ask_many(QUESTIONS * 120) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(staff.ask, QUESTIONS * 120)) == alone


pieces = st.sampled_from(
    ["who", "Heron", "Merlin", "[", "]", "[]", "[MASK]", "30", "Stone", "\ufffc", "\ud800", "的"]
)


@given(st.lists(pieces | st.text(max_size=4), max_size=30).map(" ".join))
def test_any_text_gets_a_well_formed_result(staff, question):
    result = staff.ask(question)
    assert (result.status == "answered") == bool(result.answers or result.value is not None)
    assert (result.reason is None) == (result.status == "answered" and result.value is not False)
    assert result.to_dict()["status"] == result.status


def test_examples_teach_a_wording_and_are_kept(copy, staff_file):
    taught = {"Ada Byron": "Lisbon", "Bram Stone": "Oslo", "Cleo Marsh": "Lisbon", "Dev Patel": "Oslo"}
    question = "budget river {}".format
    assert labels(copy.ask(question("Finn Ochoa"))) != ["Oslo"]
    reader = hoptrail.open(copy.path)
    examples = [{"question": question(name), "answers": [city]} for name, city in taught.items()]
    copy.train(examples, settings={"example_steps": 120})
    assert copy.ask(question("Finn Ochoa")).reading == "Finn Ochoa -works_in-> * -based_in-> ?"
    assert labels(reader.ask("who works in Heron?")) == labels(copy.ask("who works in Heron?")) != []

    rebuilt = hoptrail.build(staff_file, copy.path, labels=staff_file.with_name("labels.tsv"))
    assert labels(rebuilt.ask(question("Finn Ochoa"))) == ["Oslo"]
    rebuilt.train(forget=True)
    assert rebuilt.info()["models"]["paths"]["examples"] == 0


def test_new_entities_need_no_training(copy, staff_file, tmp_path):
    (tmp_path / "new.tsv").write_text("Zed Quimby\tenjoys\tchess\nZed Quimby\treports_to\tHana Mori\n")
    kb = hoptrail.build([tmp_path / "new.tsv", staff_file], copy.path, train=False)
    assert kb.ask("who does Zed Quimby report to?").answers[0].sources == [("new.tsv", 2)]


def test_useless_examples_are_refused_and_the_model_stays(copy):
    before = copy.info()
    with pytest.raises(HoptrailError, match="nothing to learn"):
        copy.train([{"question": "who is Zed?", "answers": ["Nobody"]}])
    assert hoptrail.open(copy.path).info() == before


def test_a_seed_fixes_the_model(staff_file, tmp_path, quick):
    kbs = [
        hoptrail.build(staff_file, tmp_path / str(place), seed=seed, **quick)
        for place, seed in enumerate((1, 1, 2))
    ]
    one, again, other = (next(kb.path.rglob("paths.safetensors")).read_bytes() for kb in kbs)
    assert one == again != other


@pytest.mark.parametrize(
    "rows",
    [
        "a\tr\ta",
        "1\t2\t3",
        "a\t???\tb",
        "a\t{x}\tb\nb\tof\tc\nc\tby\ta",
        "甲\t的\t乙",
        "a\t/x/y./z\tb\nb\thttp://e.org/p#q\tc",
    ],
)
def test_any_graph_can_be_taught(tmp_path, quick, rows):
    (tmp_path / "f.tsv").write_text(rows, "utf-8")
    kb = hoptrail.build(tmp_path / "f.tsv", tmp_path / "kb", **quick)
    assert kb.ask(f"what about [{rows[0]}]?").cause not in ("unknown_name", "limit")


def test_saved_examples_that_no_longer_fit_do_not_block_a_build(staff_file, tmp_path, quick, caplog):
    example = {"question": "where is Heron?", "answers": ["Oslo"]}
    hoptrail.build(staff_file, tmp_path / "kb", questions=example, **quick)
    (tmp_path / "other.tsv").write_text("a\tr\tb\n")
    assert hoptrail.build(tmp_path / "other.tsv", tmp_path / "kb").info()["models"]["paths"]["examples"] == 1
    assert "1 of 1 examples are unused" in caplog.text


def test_a_namesake_never_stands_in_for_the_entity_named(copy, staff_file, tmp_path):
    rows = ["Ada Byron (senior)\tworks_in\tHeron", "Hana Mori (senior)\tage\t80", "Anna Karlsson\tage\t20"]
    (tmp_path / "more.tsv").write_text("\n".join([*rows, "Anne Karlsson\tage\t21", "Karlsson\tage\t22"]))
    kb = hoptrail.build([staff_file, tmp_path / "more.tsv"], copy.path, train=False)
    assert kb.ask("what is the age of Hana Mori?").cause == "no_fact"
    mistyped = kb.ask("what is the age of anni karlsson?")
    assert (mistyped.cause, sorted(mistyped.suggestions)) == (
        "unknown_name",
        ["Anna Karlsson", "Anne Karlsson"],
    )


@pytest.mark.parametrize("question", ["=1+1", "is 5 more than 3?"])
def test_arithmetic_is_not_answered(staff, question):
    assert staff.ask(question).status == "unknown"


def test_an_encoder_folder_is_found_again_from_another_directory(staff_file, quick, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(quick["encoder"]).parent)
    kb = hoptrail.build(staff_file, tmp_path / "kb", **quick | {"encoder": Path(quick["encoder"]).name})
    monkeypatch.chdir(tmp_path)
    kb.train([{"question": "where is T1 based?", "answers": ["Lisbon"]}])
    assert kb.info()["models"]["paths"]["examples"] == 1
