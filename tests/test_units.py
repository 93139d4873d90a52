import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.graph.schema import Relation
from hoptrail.units import convert, from_unit_of, into_unit_of


def relation(name, unit=""):
    return Relation(name, [name], 1, 1, False, unit=unit)


@pytest.mark.parametrize(
    ("name", "own", "value", "unit", "expected"),
    [
        ("height", "cm", 1.8, "metres", 180),
        ("height", "cm", 180, "", 180),
        ("height", "cm", 6, "feet", 182.88),
        ("height", "cm", 2, "kg", None),
        ("height", "cm", 2, "cubits", None),
        ("height", "", 2, "metres", None),
        ("height_cm", "", 2, "m", 200),
        ("elevationInMetres", "", 3, "km", 3000),
        ("身高（厘米）", "", 2, "米", 200),
        ("hours_worked", "", 90, "minutes", 1.5),
        ("weight", "kg", 1, "pound", 0.45359237),
        ("high", "°C", 212, "° f", 100),
        ("min_age", "", 18, "months", 1.5),
        ("单元", "", 3, "米", None),
        ("born", "", 1990, "年", 1990),
        ("price", "£", 5, "pounds", 5),
        ("price", "$", 50, "cents", 0.5),
        ("price", "€", 5, "$", None),
        ("price", "", 5, "$", 5),
        ("price", "", 50, "cents", None),
        ("price_per_kg", "", 5, "dollars", 5),
        ("营收", "万元", 30_000, "元", 3),
        ("营收", "万元", 50, "", 50),
        ("sales_millions", "", 500_000, "ones", 0.5),
        ("population", "million", 2e6, "", 2),
        ("score", "point", 7, "points", 7),
        ("reports", "", 3, "chaps", 3),
    ],
)
def test_a_quantity_as_its_relation_would_state_it(name, own, value, unit, expected):
    assert into_unit_of(relation(name, own), value, unit) == expected


def test_a_number_in_the_unit_that_was_asked_for():
    assert from_unit_of(relation("warranty", "年"), 2, "个月") == 24
    assert from_unit_of(relation("height"), 180, "m") is None


kinds = [["mm", "ft", "英里"], ["g", "lbs", "斤"], ["sec", "个月", "weeks"], ["celsius", "fahrenheit"]]


@given(st.sampled_from(kinds).flatmap(st.permutations), st.floats(-1e9, 1e9))
def test_there_and_back(units, value):
    one, other = units[:2]
    assert convert(convert(value, one, other), other, one) == pytest.approx(value, rel=1e-12, abs=1e-9)
