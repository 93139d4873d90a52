import numpy as np
import pytest
import torch

from hoptrail.models.question_encoder import Query, QuestionEncoder, entity_vectors, pooled, tokenise
from hoptrail.words import MENTION


def test_names_become_ent_and_chinese_is_cut_into_words():
    assert tokenise((MENTION, *"属于哪个领域", "in", MENTION)) == ["ENT", "属于", "哪个", "领域", "in", "ENT"]


def test_mentions_weigh_alike_in_the_mean_and_attention_shifts_it():
    vectors, shares = entity_vectors(
        np.eye(3, dtype=np.float32), [Query([], [[0], [1, 2]]), Query([], [[1]])]
    )
    assert pooled(vectors, shares).tolist() == [[0.5, 0.25, 0.25], [0, 1, 0]]
    attended = pooled(vectors, shares, torch.tensor([[0, 0, 99.0], [0, -99.0, 0]]))
    assert attended.numpy() == pytest.approx(np.array([[0, 0, 1], [0, 1, 0]]), abs=1e-6)


def test_a_wording_depends_on_its_order_and_not_on_its_batch():
    torch.manual_seed(0)
    encoder = QuestionEncoder(9, 8, 2, 0.1).eval()
    together = encoder([Query([2, 3], []), Query([3, 2], []), Query([4, 5, 6, 7], [])])
    torch.testing.assert_close(together[0], encoder([Query([2, 3], [])])[0])
    assert not torch.allclose(together[0], together[1], atol=1e-3)
