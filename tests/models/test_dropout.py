import pytest
import torch

from hoptrail.models.dropout import dropped
from hoptrail.training.loop import seeded


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9])
def test_it_drops_its_share_everywhere_and_keeps_the_mean(share):
    with seeded(0):
        kept = dropped(torch.ones(100_001, 3), share)
    assert (kept == 0).float().mean(dim=0).tolist() == pytest.approx([share] * 3, abs=0.01)
    assert kept.mean().item() == pytest.approx(1, abs=0.03)
    assert kept.max().item() == pytest.approx(1 / (1 - share))
