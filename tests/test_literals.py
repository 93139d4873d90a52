from datetime import date

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.arrays import packed
from hoptrail.formats.spellings import spellings
from hoptrail.linking.spellings import name_keys
from hoptrail.literals import COULD_BE_LITERAL, EPOCH, parse_literal, readings
from hoptrail.words import split_words

DATE_FORMS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%Y年%m月%d日",
    "%d %B %Y",
    "%d-%b-%Y",
    "%A, %B %d, %Y",
    "%b. %d %Y",
]


def is_sifted_in(text):
    return pl.Series([text]).str.contains(COULD_BE_LITERAL).item()


@given(st.dates(date(1000, 1, 1)), st.sampled_from(DATE_FORMS))
def test_every_spelling_of_a_date(day, form):
    text = day.strftime(form)
    assert parse_literal(text)[1:3] == ((day - EPOCH).days, day.isoformat()) and is_sifted_in(text)


@pytest.mark.parametrize(
    ("text", "value", "plain"),
    [
        ("1,20,000", 120000, "120000"),
        ("1 200,5", 1200.5, "1200.5"),
        ("1'200.50", 1200.5, "1200.50"),
        ("1.234.567", 1234567, "1234567"),
        ("−.5", -0.5, "-0.5"),
        ("1.5E+3", 1500, "1500"),
        ("５２０", 520, "520"),
        ("2e-3", 0.002, "0.002"),
        ("12,5 %", 12.5, "12.5%"),
        ("9,99 €", 9.99, "€9.99"),
        ("USD 1,200", 1200, "1200 USD"),
        ("500万元", 500, "500万元"),
        ("1/13/70 6:00 PM", 12.75, "1970-01-13T18:00:00"),
    ],
)
def test_a_value_and_its_plain_spelling(text, value, plain):
    assert parse_literal(text)[1:3] == parse_literal(plain)[1:3] == (value, plain)
    assert is_sifted_in(text)


@pytest.mark.parametrize(
    "text", ["", ".", "007", "1e5", "1.2.3", "192.168.100.200", "12 Monkeys", "01/02/2024", "$5 kg"]
)
def test_these_are_no_values(text):
    assert parse_literal(text) is None


@given(
    st.lists(st.from_regex(r"-?[0-9]{1,4}([.,-][0-9]{1,3}){0,2}", fullmatch=True), max_size=30, unique=True)
)
def test_a_column_is_read_as_its_cells_are(texts):
    found = spellings(pl.Series(texts, dtype=pl.String))["tail", "usual", "other"].rows()
    each = [(text, *(literal and literal.text for literal in readings(text))) for text in texts]
    assert set(found) == {row for row in each if any(row[1:])}


@given(st.lists(st.text("aZ09 _.,:/'([?!-+é李ß⑴™한٣\u0301\u0345", max_size=8), max_size=50))
def test_the_keys_of_a_column_are_those_of_a_question(names):
    column = pl.Series(names, dtype=pl.String)
    assert name_keys(column, packed(column)[0]).to_list() == ["".join(split_words(name)) for name in names]
