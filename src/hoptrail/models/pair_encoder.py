"""The text branch of `gatv2`: the [CLS] state of `[CLS] question [SEP] choice [SEP]`."""

from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn

from hoptrail.errors import HoptrailError
from hoptrail.models.dropout import dropped

_BERT_KIND = ("bert", "roberta", "xlm-roberta", "camembert")
_TOKENS_A_BLOCK = 64


@dataclass(slots=True)
class TextBatch:
    """Each is [pairs, tokens]."""

    ids: Tensor
    types: Tensor
    mask: Tensor
    states: Tensor | None = None
    """[pairs, tokens, width]: what the frozen layers give, if that is known already."""


class PairEncoder(nn.Module):
    """Any Hugging Face encoder. In one of BERT's kind, all but the top `tuned_layers` may be frozen."""

    def __init__(self, model: Any, tuned_layers: int) -> None:
        super().__init__()
        self.model, self.width = model, int(model.config.hidden_size)
        self._is_bert = model.config.model_type in _BERT_KIND
        if tuned_layers and not self._is_bert:
            raise HoptrailError(
                f"tuned_layers needs an encoder of one of these kinds: {', '.join(_BERT_KIND)}."
            )
        self.frozen_layers = max(0, model.config.num_hidden_layers - tuned_layers) if tuned_layers else 0
        if self._is_bert:
            model.pooler = None
        for module in self._frozen():
            module.requires_grad_(False)

    def _frozen(self) -> list[nn.Module]:
        if not self.frozen_layers:
            return []
        return [self.model.embeddings, *self.model.encoder.layer[: self.frozen_layers]]

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for module in self._frozen():  # no dropout, so their states can be computed once
            module.eval()
        return self

    def lower_states(self, batch: TextBatch) -> Tensor:
        states: Tensor = self.model.embeddings(input_ids=batch.ids, token_type_ids=batch.types)
        return _through(self.model.encoder.layer[: self.frozen_layers], states, batch.mask)

    def forward(self, batch: TextBatch) -> Tensor:
        """[pairs, width]"""
        if not self._is_bert:
            types = {"token_type_ids": batch.types} if batch.types.any() else {}
            output = self.model(input_ids=batch.ids, attention_mask=batch.mask.long(), **types)
            return torch.as_tensor(output.last_hidden_state[:, 0])
        states = self.lower_states(batch) if batch.states is None else batch.states.float()
        *middle, last = self.model.encoder.layer[self.frozen_layers :]
        return _first_token(last, _through(middle, states, batch.mask), batch.mask)


def _through(layers: Any, states: Tensor, mask: Tensor) -> Tensor:
    """What `layers` give. Only attention sees padding, which would be a tenth of the other work."""
    real, places = mask.flatten().nonzero()[:, 0], mask.flatten().cumsum(0) - 1
    # In bfloat16, a CPU builds and keeps a routine for each new size of matrix, so sizes are made few.
    real = nn.functional.pad(real, (0, -len(real) % _TOKENS_A_BLOCK))

    def padded(tokens: Tensor) -> Tensor:
        return tokens.index_select(0, places).view(*mask.shape, -1)

    tokens: Tensor = states.flatten(0, 1).index_select(0, real)
    for layer in layers:
        attention = layer.attention.self
        queries, keys, values = (
            padded(project(tokens)).unflatten(2, (attention.num_attention_heads, -1)).transpose(1, 2)
            for project in (attention.query, attention.key, attention.value)
        )
        scores = queries @ keys.transpose(2, 3) * attention.attention_head_size**-0.5
        gathered = _attended(attention, scores, mask[:, None, None]) @ values
        gathered = gathered.transpose(1, 2).reshape(len(places), -1).index_select(0, real)
        tokens = _rest(layer, gathered, tokens)
    return padded(tokens)


def _attended(attention: Any, scores: Tensor, mask: Tensor) -> Tensor:
    return dropped(
        scores.masked_fill(~mask, -torch.inf).softmax(-1), attention.dropout.p * attention.training
    )


def _rest(layer: Any, gathered: Tensor, tokens: Tensor) -> Tensor:
    """What follows attention."""

    def added(output: Any, update: Tensor, before: Tensor) -> Tensor:
        return torch.as_tensor(
            output.LayerNorm(before + dropped(output.dense(update), output.dropout.p * layer.training))
        )

    tokens = added(layer.attention.output, gathered, tokens)
    return added(layer.output, layer.intermediate(tokens), tokens)


def _first_token(layer: Any, states: Tensor, mask: Tensor) -> Tensor:
    """What `layer` gives for the first token, at the cost of one token and not of all.

    With one query q, q·(W_k x) = (W_kᵀ q)·x and Σ a (W_v x) = W_v (Σ a x), so no other token is projected.
    """
    attention, first = layer.attention.self, states[:, 0]
    heads = (attention.num_attention_heads, attention.attention_head_size)
    queries = attention.query(first).unflatten(1, heads) * heads[1] ** -0.5
    sought = torch.einsum("phs,hsw->phw", queries, attention.key.weight.unflatten(0, heads))
    gathered = _attended(attention, sought @ states.transpose(1, 2), mask[:, None]) @ states
    values = torch.einsum("phw,hsw->phs", gathered, attention.value.weight.unflatten(0, heads))
    return _rest(layer, values.flatten(1) + attention.value.bias, first)
