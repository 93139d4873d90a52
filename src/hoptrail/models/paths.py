r"""`paths`: from a question's token states to the steps and operators that go with one of its mentions.

A bidirectional LSTM reads the tokens, told which mention is in focus. For each slot `i` (a place in a
path, or an operator's step), attention pools them into a query, and step `s` of relation `r` scores

    q_i . key_s  +  a_i . name_r  +  g_i * overlap_r

where `name_r` is the encoder's vector for the relation's name, `key_s` is computed from it, `a_i` is the
pooled encoder state and `overlap_r` is the share of the name that the question spells out.
There are no weights for single entities or relations.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hoptrail.runtime.heads import HEAD_SIZES, SLOTS

_FARTHEST = 8  # distances from the mention beyond this are alike


class StepKeys(nn.Module):
    """Name vectors [relations, states] to centred names, and to keys [2 * relations, width]."""

    centre: Tensor

    def __init__(self, states: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.register_buffer("centre", torch.zeros(states))
        self.keys = nn.Linear(states, 2 * width)

    def forward(self, names: Tensor) -> tuple[Tensor, Tensor]:
        names = functional.normalize(names - self.centre, dim=-1)
        return names, self.keys(names * 10).reshape(-1, self.width)


class PathsModel(nn.Module):
    unused: Tensor

    def __init__(self, states: int, width: int) -> None:
        super().__init__()
        self.step_keys = StepKeys(states, width)
        self.project = nn.Sequential(nn.Linear(states, width), nn.LayerNorm(width))
        self.distance = nn.Embedding(2 * _FARTHEST + 1, width)
        nn.init.normal_(self.distance.weight, std=0.5)
        self.onward = nn.LSTM(width, width, batch_first=True)
        self.backward = nn.LSTM(width, width, batch_first=True)
        self.mix = nn.Sequential(nn.Linear(3 * width, width), nn.LayerNorm(width))
        self.context = nn.Sequential(nn.Linear(3 * width, width), nn.LayerNorm(width))
        self.attention = nn.Linear(width, SLOTS)
        self.queries = nn.Linear(2 * width, width + 1)
        self.place = nn.Parameter(torch.zeros(SLOTS, width))
        self.likeness = nn.Parameter(torch.ones(states))
        self.heads = nn.Linear(3 * width, len(HEAD_SIZES) * max(HEAD_SIZES))
        is_unused = torch.arange(max(HEAD_SIZES)) >= torch.tensor(HEAD_SIZES)[:, None]
        self.register_buffer("unused", is_unused * -1e4)

    def forward(
        self,
        states: Tensor,
        focus: Tensor,
        names: Tensor,
        keys: Tensor,
        overlap: Tensor,
        lengths: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Log probabilities: steps [B, SLOTS, S], and each `Head`'s choices [B, heads, choices].

        `states` [B, T, D] is padded beyond `lengths`; `focus` [B] is the mention's token, or 0;
        `overlap` is [B, R].
        """
        places = torch.arange(states.shape[1], device=states.device)[None]
        distance = (places - focus[:, None]).clamp(-_FARTHEST, _FARTHEST)
        states = states - self.step_keys.centre
        words = self.project(states)
        tokens = words + self.distance(distance + _FARTHEST)

        def mirror(values: Tensor) -> Tensor:
            if lengths is None:
                return values.flip(1)
            order = (lengths[:, None] - 1 - places) % places.shape[1]
            return values.gather(1, order[..., None].expand_as(values))

        read = torch.cat([words, self.onward(tokens)[0], mirror(self.backward(mirror(tokens))[0])], dim=-1)
        padding = 0 if lengths is None else (places >= lengths[:, None])[..., None] * -1e4
        is_mention = (distance == 0)[..., None]
        at_mention = (is_mention * read[..., words.shape[2] :]).sum(dim=1)
        mixed = self.mix(read)
        context = self.context(torch.cat([at_mention, (mixed + padding).amax(dim=1)], dim=-1))
        tokens = functional.gelu(mixed + context[:, None])
        weights = (self.attention(tokens) * 3 + padding).softmax(dim=1).transpose(1, 2)
        pooled = torch.cat([weights @ tokens + self.place, weights @ words], dim=-1)
        queries = self.queries(pooled)
        by_name = ((weights @ states) * self.likeness) @ names.T * 0.5 + (queries[..., -1:] + 2) * overlap[
            :, None
        ]
        # Stacked, since ONNX Runtime is slow to broadcast over an axis of two.
        steps = queries[..., :-1] @ keys.T + torch.stack([by_name] * 2, dim=-1).flatten(2)
        whole = [(tokens + padding).amax(dim=1), functional.gelu(context), (is_mention * tokens).sum(dim=1)]
        heads = self.heads(torch.cat(whole, dim=-1)).reshape(-1, *self.unused.shape) + self.unused
        return steps.log_softmax(-1), heads.log_softmax(-1)
