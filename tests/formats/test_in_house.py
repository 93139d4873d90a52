import pytest

from hoptrail import HoptrailError
from hoptrail.formats.choices import read_choices
from hoptrail.formats.in_house import in_house_split


def record(name):
    choices = [{"label": "A", "text": "oven"}, {"label": "B", "text": "pond"}]
    return {"id": name, "question": {"question_concept": "bread", "stem": "Where?", "choices": choices}}


def test_listed_questions_train_and_the_rest_test(tmp_path):
    (ids := tmp_path / "ids.txt").write_bytes(b"c3\r\na1 \r\n\r\n")
    train, test = in_house_split(read_choices(map(record, ["a1", "b2", "c3"])), ids)
    assert [each.id for each in train] == ["a1", "c3"]
    assert [(each.id, each.concept) for each in test] == [("b2", "bread")]


@pytest.mark.parametrize(("name", "problem"), [("b2", "none of these ids"), (None, 'no "id"')])
def test_questions_that_the_list_is_not_for(tmp_path, name, problem):
    (ids := tmp_path / "ids.txt").write_text("a1\n")
    with pytest.raises(HoptrailError, match=problem):
        in_house_split(read_choices([record(name)]), ids)
