from collections import Counter
from itertools import product

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from hoptrail.grounding.subgraphs import PairGraph
from hoptrail.models.gatv2 import Gatv2
from hoptrail.models.pair_encoder import PairEncoder, TextBatch
from hoptrail.models.pair_graphs import joined
from hoptrail.models.pair_texts import PairTexts
from hoptrail.models.path_counts import PathCounts
from hoptrail.models.settings import Gatv2Settings
from hoptrail.training.devices import making_on

RELATIONS = 3
VECTORS = np.random.default_rng(0).normal(size=(6, 8)).astype(np.float16)


@st.composite
def graphs(draw):
    size = draw(st.integers(0, 6))
    place = st.integers(0, max(size - 1, 0))
    facts = draw(st.sets(st.tuples(place, st.integers(0, RELATIONS - 1), place), max_size=2 * size))
    return PairGraph(
        np.arange(size, dtype=np.int32),
        np.array(draw(st.lists(st.integers(0, 3), min_size=size, max_size=size)), np.uint8),
        np.linspace(0, 1, size, dtype=np.float32),
        np.array([(*fact, 0) for fact in sorted(facts)], np.int32).reshape(-1, 4),
    )


def encoder(kind, vocabulary=50):
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.AutoConfig.for_model(kind, vocab_size=vocabulary, initializer_range=0.5, **shape)
    return transformers.AutoModel.from_config(config).eval()


@pytest.mark.parametrize(("kind", "tuned"), [("bert", 0), ("bert", 1), ("roberta", 2), ("mpnet", 0)])
def test_the_text_branch_gives_the_encoders_own_first_state(kind, tuned):
    model, ids = encoder(kind), torch.randint(2, 50, (3, 7))
    mask = torch.arange(7) < torch.tensor([[7], [3], [5]])
    expected = model(input_ids=ids, attention_mask=mask.long()).last_hidden_state[:, 0]
    found = PairEncoder(model, tuned).eval()(TextBatch(ids, torch.zeros_like(ids), mask))
    assert torch.allclose(found, expected, atol=1e-4)
    learning = [
        each for name, each in model.named_parameters() if each.requires_grad and "pooler" not in name
    ]
    gradients = [
        torch.autograd.grad(each[:, 0].sum(), learning, materialize_grads=True) for each in (found, expected)
    ]
    assert all(torch.allclose(ours, theirs, atol=1e-3) for ours, theirs in zip(*gradients, strict=True))


def test_remembered_states_survive_an_interruption(tiny_encoder, tmp_path):
    tokenizer = Tokenizer.from_file(f"{tiny_encoder}/tokenizer.json")
    text = PairEncoder(encoder("bert", tokenizer.get_vocab_size()), 1).eval()
    questions, pairs = (
        [("who works in the team", ["a", "the river crew"]), ("what", ["b c", "d"])],
        np.arange(4),
    )
    expected = text(PairTexts(tokenizer, questions).batch(pairs))
    for _ in range(2):
        texts = PairTexts(tokenizer, questions)
        texts.remember_frozen(text, tmp_path)
        assert texts.batch(pairs).states is not None
        assert torch.allclose(text(texts.batch(pairs)), expected, atol=0.02)
        (file,) = tmp_path.iterdir()
        file.write_bytes(file.read_bytes()[:301])


@given(st.lists(graphs(), min_size=1, max_size=4), st.sampled_from(["gatv2", "gat", "counts"]))
def test_a_pairs_score_does_not_depend_on_its_batch(batch, graph):
    torch.manual_seed(0)
    network = Gatv2(None, 8, 2 * RELATIONS, Gatv2Settings(text=False, graph=graph, width=8)).eval()
    alone = torch.cat([network([], joined([each], VECTORS)) for each in batch])
    assert torch.allclose(network([], joined(batch, VECTORS)), alone, atol=1e-5)


@given(graphs())
def test_paths_are_counted_as_a_plain_loop_counts_them(graph):
    steps, roles, facts = 2 * RELATIONS, graph.roles, graph.facts.tolist()
    edges = [(head, 2 * kind, tail) for head, kind, tail, _ in facts]
    edges += [(tail, step + 1, head) for head, step, tail in edges]
    expected = Counter(step for start, step, end in edges if roles[start] & 1 and roles[end] & 2)
    for (start, first, middle), (other, last, end) in product(edges, edges):
        if middle == other and start != end and roles[start] & 1 and roles[end] & 2:
            expected[(first + 1) * steps + last] += 1
    _, kinds, counts = PathCounts(steps, 4).counted(joined([graph], VECTORS))
    assert dict(zip(kinds.tolist(), counts.tolist(), strict=True)) == expected


def test_every_tensor_follows_the_model_to_another_device(monkeypatch):
    monkeypatch.setattr("torch.fx.experimental._config.meta_nonzero_assume_all_nonzero", True)
    network = Gatv2(PairEncoder(encoder("bert"), 2), 8, 2 * RELATIONS, Gatv2Settings(width=8)).to("meta")
    graph = PairGraph(np.arange(2), np.array([1, 2]), np.ones(2, np.float32), np.array([[0, 1, 1, 0]]))
    with making_on(torch.device("meta")):
        ids = torch.as_tensor(np.ones((1, 4), np.int64))
        scores = network(network.read(TextBatch(ids, ids, ids > 0)), joined([graph], VECTORS))
    assert (scores.is_meta, scores.shape) == (True, (1,))
