from itertools import product

import pytest
import torch

from hoptrail.models.attention_layer import AttentionLayer, Edges

TRIPLES = [(0, 0, 1), (0, 2, 1), (2, 1, 1), (1, 3, 2), (0, 1, 2), (3, 0, 4), (5, 2, 4)]
OWNERS = [0, 0, 0, 1, 1, 1]


def feed_forward(scorer, context, node):
    matrix = torch.cat([scorer.context.weight, scorer.node.weight], dim=1)
    return scorer.out((matrix @ torch.cat([context, node]) + scorer.context.bias).relu())[0]


@pytest.mark.parametrize(("by_question", "by_entities"), list(product([True, False], repeat=2)))
def test_the_layer_follows_equations_4_to_8(by_question, by_entities):
    torch.manual_seed(0)
    layer = AttentionLayer(4, 6, 0.5, by_question, by_entities).eval()
    h, e_q, e_h = 3 * torch.randn(6, 6), torch.randn(2, 6), torch.randn(2, 6)
    sources, steps, targets = torch.tensor(TRIPLES).T
    senders, places = sources.unique(return_inverse=True)
    found, attention = layer(
        h, Edges(senders, torch.tensor(OWNERS)[senders], places, steps, targets), e_q, e_h
    )

    ff1 = torch.cat([layer.of_source.weight, layer.of_step.weight, layer.of_target.weight], dim=1)
    for v, question in enumerate(OWNERS):
        neighbours = [(u, r) for u, r, target in TRIPLES if target == v]
        scores = torch.zeros(len(neighbours))
        for place, (u, _) in enumerate(neighbours):
            scores[place] += feed_forward(layer.by_question, e_q[question], h[u]) if by_question else 0
            scores[place] += feed_forward(layer.by_entities, e_h[question], h[u]) if by_entities else 0
        expected = layer.own.weight @ h[v]
        for a, (u, r) in zip(scores.softmax(dim=0), neighbours, strict=True):
            message = (ff1 @ torch.cat([h[u], layer.steps.weight[r], h[v]]) + layer.of_step.bias).relu()
            expected = expected + a * layer.neighbours.weight @ message
        torch.testing.assert_close(found[v], expected)
        torch.testing.assert_close(attention[targets == v], scores.softmax(dim=0))
