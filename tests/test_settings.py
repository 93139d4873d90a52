from dataclasses import MISSING, fields

import pytest

from hoptrail import HoptrailError
from hoptrail.models.settings import EmbeddingSettings, Gatv2Settings, GcnSettings, QuestionSettings
from hoptrail.settings import parse
from hoptrail.training.settings import Settings


@pytest.mark.parametrize("kind", [Settings, EmbeddingSettings, QuestionSettings, GcnSettings, Gatv2Settings])
def test_every_default_can_be_typed_in(kind):
    typed = {each.name: str(each.default) for each in fields(kind) if each.default is not MISSING}
    assert parse(kind, typed) == kind()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"layers": "2.5"}, "whole number from 1 to 6"),
        ({"dropout": "nan"}, "number from 0 to 0.9"),
        ({"text": "maybe"}, "one of true"),
        ({"graph": "gcn"}, "one of gatv2, gat"),
        ({"heads": 3}, "multiple of heads"),
        ({"graph": "none", "text": "off"}, "nothing to learn"),
    ],
)
def test_a_bad_value_is_named(values, message):
    with pytest.raises(HoptrailError, match=message):
        parse(Gatv2Settings, values)
