import numpy as np
import pytest

from hoptrail.evaluation.link_prediction import filtered_ranks, link_scores
from hoptrail.inference.vectors import Vectors


def test_other_known_tails_are_filtered_and_a_tie_is_half_a_place():
    nodes = np.array([[1.0], [5.0], [4.0], [3.0], [3.0]])
    vectors = Vectors("distmult", nodes, np.array([[1.0], [-1.0]]))
    asked = np.array([[0, 0, 2], [0, 0, 3], [2, 1, 0], [1, 0, 2]])
    ranks = filtered_ranks(vectors, asked, np.concatenate([asked, [[0, 0, 1]]]))
    assert ranks.tolist() == [1, 1.5, 1, 2]
    assert link_scores(ranks) == pytest.approx(
        {"mrr": 19 / 24, "hits_at_1": 0.5, "hits_at_3": 1, "hits_at_10": 1}
    )
