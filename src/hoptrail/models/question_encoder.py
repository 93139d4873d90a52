"""The question's two halves, as the paper parts them: its wording (equation 1) and its entities (2)."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hoptrail.arrays import Array
from hoptrail.linking.linker import Proposals
from hoptrail.linking.question import Hypothesis
from hoptrail.models.settings import ATTENTION_HEADS
from hoptrail.retrieval.subgraph import Starts
from hoptrail.words import HAN, MENTION, Wording

HYPOTHESES = 6
PADDING, UNKNOWN = 0, 1
ENTITY = "ENT"

_NAMESAKES = 4
_AS_WELL_SPELLED = 0.5
_WORD_DROPOUT = 0.02


class Query(NamedTuple):
    """A question as both models take it."""

    tokens: list[int]
    starts: Starts

    @property
    def entities(self) -> list[int]:
        return [node for nodes in self.starts for node in nodes]


def tokenise(wording: Wording) -> list[str]:
    """`ENT` for each name, and runs of Chinese characters cut into words by jieba."""
    tokens = []
    for is_chinese, words in groupby(wording, lambda word: bool(HAN.match(word))):
        if is_chinese:
            from hoptrail.synthesis.lexicon import chinese_tagger

            tokens += chinese_tagger().tokenizer.lcut("".join(words))
        else:
            tokens += [ENTITY if word == MENTION else word for word in words]
    return tokens


def starts_of(hypothesis: Hypothesis) -> Starts:
    """Empty unless every mention names a node."""
    starts = [
        [
            node
            for node in sorted(each.nodes, key=each.nodes.__getitem__)
            if each.nodes[node] <= _AS_WELL_SPELLED
        ]
        for each in hypothesis.mentions
    ]
    return [nodes[:_NAMESAKES] for nodes in starts] if all(starts) else []


def first_hypothesis(proposals: Proposals) -> Hypothesis | None:
    return next(filter(starts_of, proposals.hypotheses), None)


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(words, UNKNOWN + 1)}

    def __len__(self) -> int:
        return len(self.words) + UNKNOWN + 1

    def query(self, hypothesis: Hypothesis) -> Query:
        tokens = [self._numbers.get(token, UNKNOWN) for token in tokenise(hypothesis.wording)]
        return Query(tokens, starts_of(hypothesis))


class QuestionEncoder(nn.Module):
    """e_q = Transformer(w_1 .. w_n), as the mean of the last layer's states: queries -> [queries, width]."""

    def __init__(self, words: int, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.words = nn.Embedding(words, width)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, ATTENTION_HEADS, width, dropout, batch_first=True)
            for _ in range(layers)
        )

    def forward(self, queries: Sequence[Query]) -> Tensor:
        tokens = pad_sequence([torch.tensor(query.tokens) for query in queries], True, PADDING)
        is_padding = tokens == PADDING
        if self.training:  # or the vector for unknown words would never be learned
            tokens = tokens.masked_fill(torch.rand(tokens.shape) < _WORD_DROPOUT, UNKNOWN)
        rates = torch.logspace(0, -4, self.words.embedding_dim // 2)
        angles = torch.arange(tokens.shape[1])[:, None] * rates
        states = self.words(tokens) + torch.cat([angles.sin(), angles.cos()], dim=1)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=is_padding)
        weights = (~is_padding).float()[..., None]
        mean: Tensor = (states * weights).sum(dim=1) / weights.sum(dim=1)
        return mean


def entity_vectors(table: Array, queries: Sequence[Query]) -> tuple[Tensor, Tensor]:
    """The query entities' embeddings, [queries, most, width], and each one's share of their mean."""
    vectors = [torch.as_tensor(table[query.entities]) for query in queries]
    shares = [
        torch.tensor([1 / len(nodes) / len(query.starts) for nodes in query.starts for _ in nodes])
        for query in queries
    ]
    return pad_sequence(vectors, True), pad_sequence(shares, True)


def pooled(vectors: Tensor, shares: Tensor, keys: Tensor | None = None) -> Tensor:
    """e_H: the mean, or with `keys` from the question, an attention-weighted one."""
    if keys is not None:
        fits = (vectors * keys[:, None]).sum(dim=2) / math.sqrt(keys.shape[1])
        shares = (fits + shares.log()).softmax(dim=1)
    return (vectors * shares[..., None]).sum(dim=1)
