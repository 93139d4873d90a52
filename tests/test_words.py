import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.words import MENTION, locate_words, relation_words, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Gert_Fröbe's", ["gert", "frobe", "s"]),
        ("C# 1,200.5 -3 x-4", ["c", "#", "1200.5", "-3", "x", "4"]),
        ("谁写了Ｅｍｍａ？", ["谁", "写", "了", "emma"]),
    ],
)
def test_words(text, words):
    assert split_words(text) == split_words(unicodedata.normalize("NFD", text)) == words


def test_relation_names():
    assert relation_words("placeOfBirth") == relation_words("PLACE_OF_BIRTH") == ["place", "of", "birth"]


@given(st.text() | st.text(MENTION + "a <>"))
def test_spans_are_ordered_and_no_text_poses_as_a_mention(text):
    words, spans = locate_words(text)
    assert spans == sorted(spans)
    assert len(words) == len(spans)
    assert MENTION not in "".join(words)
