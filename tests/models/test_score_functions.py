import numpy as np
import pytest
import torch
from torch.nn import functional

from hoptrail.models.embeddings import Embeddings, LinkBatch
from hoptrail.models.score_functions import DISTANCES, SCORE_FUNCTIONS, compare, query, tail_bias


def scores(library, score, heads, steps, tails):
    queries = query(library, score, heads, steps)
    found = compare(score, queries, tails, tail_bias(score, tails))
    return found - (queries * queries).sum(1)[:, None] if score in DISTANCES else found


@pytest.mark.parametrize("score", SCORE_FUNCTIONS)
def test_a_score_function_matches_pykeens(score):
    modules = pytest.importorskip("pykeen.nn.modules", reason="PyKEEN is a development dependency")
    heads, steps, tails = torch.randn(3, 5, 8, generator=torch.Generator().manual_seed(0))
    given = [heads, steps, tails]
    if score in ("complex", "rotate"):
        given = [torch.complex(*each.chunk(2, dim=1)) for each in given]
    if score == "rotate":
        given[1] = torch.polar(torch.ones(5, 4), steps[:, :4])
    interaction = {
        "transe": modules.TransEInteraction(p=2),
        "distmult": modules.DistMultInteraction(),
        "complex": modules.ComplExInteraction(),
        "rotate": modules.RotatEInteraction(),
    }[score]
    expected = interaction(given[0][:, None], given[1][:, None], given[2][None])
    expected = -expected.square() if score in DISTANCES else expected  # ours is the squared distance
    assert scores(torch, score, heads, steps, tails) == pytest.approx(expected, abs=1e-4)
    assert scores(np, score, heads.numpy(), steps.numpy(), tails.numpy()) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("is_sampled", [False, True])
@pytest.mark.parametrize("score", SCORE_FUNCTIONS)
def test_the_written_out_gradient_is_that_of_cross_entropy_with_n3(score, is_sampled):
    torch.manual_seed(0)
    model = Embeddings(score, 6, 4, 8)
    torch.nn.init.normal_(model.nodes)
    heads, steps, rows, columns = map(torch.tensor, ([0, 0, 3], [1, 2, 1], [0, 0, 1, 2], [1, 2, 1, 3]))
    candidates = torch.tensor([0, 2, 4, 5]) if is_sampled else torch.arange(6)
    log_chances = -torch.rand(len(candidates)) * is_sampled
    sampling = (candidates, log_chances) if is_sampled else (None, None)
    model.loss(LinkBatch(heads, steps, *sampling, rows, columns), n3=0.1, dropout=0).backward()

    used = [model.nodes[heads[rows]], model.steps[steps[rows]], model.nodes[candidates[columns]]]
    logits = scores(torch, score, used[0], used[1], model.nodes[candidates]) - log_chances
    penalty = sum(each.abs().pow(3).sum() for each in (used[::2] if score == "rotate" else used))
    loss = functional.cross_entropy(logits, columns, reduction="sum") + 0.1 * penalty
    for table, expected in zip(
        model.parameters(), torch.autograd.grad(loss, list(model.parameters())), strict=True
    ):
        torch.testing.assert_close(table.grad.to_dense(), expected, atol=1e-4, rtol=1e-4)
