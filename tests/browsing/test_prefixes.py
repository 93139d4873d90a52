from itertools import accumulate

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.browsing import prefixes
from hoptrail.browsing.prefixes import PrefixOrder

TEXTS = st.text("a李", max_size=7).map(str.encode)


def order_of(keys):
    return PrefixOrder(np.frombuffer(b"".join(keys), np.uint8), np.array([0, *accumulate(map(len, keys))]))


@given(st.lists(TEXTS, max_size=40), st.lists(TEXTS.filter(bool), min_size=1, max_size=8))
def test_look_ups_in_any_order_agree_with_a_scan(monkeypatch, keys, wanted):
    monkeypatch.setattr(prefixes, "_WORTH_REMEMBERING", 3)
    monkeypatch.setattr(prefixes, "_KEYS_AT_ONCE", 5)
    order = order_of(keys)
    for prefix in wanted:
        expected = {place for place, key in enumerate(keys) if key.startswith(prefix)}
        assert sorted(order.starting_with(prefix, 100)) == sorted(expected)
        few = order.starting_with(prefix, 4).tolist()
        assert set(few) <= expected
        assert min(len(expected), 3) <= len(set(few)) == len(few) <= 4
        assert (prefix in keys) == (prefix in [keys[place] for place in few])
