import pytest

from hoptrail.synthesis.english_names import read_name
from hoptrail.synthesis.language import Side
from hoptrail.synthesis.phrasebook import spoken_words


def spoken(side):
    return {*side.nouns, *(" ".join(predicate).strip() for predicate in side.predicates)}


@pytest.mark.parametrize(
    ("name", "of_head", "of_tail"),
    [
        ("edited_by", {"be edited by"}, {"edit", "editor"}),
        ("SUPPLIES", {"supply"}, {"be supplied by"}),
        ("isCapitalOf", {"capital", "be the capital of"}, set()),
        ("parents", {"child"}, {"parent"}),
        ("reports_to", {"report to"}, {"manager"}),
        ("/org/company/owner_id", {"be owned by"}, {"owner", "own"}),
        ("shares border with", {"share a border with"}, set()),
    ],
)
def test_each_end_gets_its_own_words(name, of_head, of_tail):
    head, tail = Side(category="person"), Side(category="person")
    read_name(spoken_words(name), head, tail, True)
    assert of_head <= spoken(head) - spoken(tail)
    assert of_tail <= spoken(tail) - spoken(head)
