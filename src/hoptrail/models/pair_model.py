"""`gatv2` with its tokenizer, and the questions that it scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from hoptrail.arrays import Array
from hoptrail.grounding.subgraphs import PairGraph
from hoptrail.models.gatv2 import Gatv2
from hoptrail.models.pair_encoder import PairEncoder
from hoptrail.models.pair_graphs import joined
from hoptrail.models.pair_texts import Asked, PairTexts
from hoptrail.models.pretrained import load_encoder
from hoptrail.models.settings import Gatv2Settings

_ENCODER, _WEIGHTS = "encoder", "weights.safetensors"
_PAIRS_AT_ONCE = 64


@dataclass(frozen=True, slots=True)
class PairSet:
    """Questions as a model reads them. A branch that it lacks has no texts, or no graphs."""

    texts: PairTexts | None
    pairs: Sequence[Array]
    """For each question, its places in `texts`."""
    graphs: Sequence[Sequence[PairGraph]]
    vectors: Array

    def lengths(self) -> Array:
        return np.array([self.texts.lengths[own].max() if self.texts else 0 for own in self.pairs])


class PairModel:
    def __init__(self, encoder: str, node_width: int, steps: int, settings: Gatv2Settings) -> None:
        """With the pretrained `encoder`, and all other weights at random."""
        self._tokenizer: Any = None
        text = None
        if settings.text:
            pretrained, self._tokenizer = load_encoder(encoder)
            text = PairEncoder(pretrained, settings.tuned_layers)
            self._pairing = Tokenizer.from_str(self._tokenizer.backend_tokenizer.to_str())
            self._pairing.no_padding()
            self._pairing.enable_truncation(settings.tokens)
            self._pairing.encode_special_tokens = True  # "[SEP]" in a question is text
        self.network = Gatv2(text, node_width, steps, settings).eval()

    @classmethod
    def open(cls, folder: Path, node_width: int, steps: int, settings: Gatv2Settings) -> "PairModel":
        model = cls(str(folder / _ENCODER), node_width, steps, settings)
        weights = safetensors.torch.load_file(folder / _WEIGHTS)
        text = {name: each for name, each in model.network.state_dict().items() if name.startswith("text.")}
        model.network.load_state_dict(weights | text)
        return model

    def save(self, folder: Path) -> None:
        if self.network.text:
            self.network.text.model.save_pretrained(folder / _ENCODER)
            self._tokenizer.save_pretrained(folder / _ENCODER)
        weights = {
            name: each for name, each in self.network.state_dict().items() if not name.startswith("text.")
        }
        safetensors.torch.save_file(weights, folder / _WEIGHTS)

    def texts(self, questions: Sequence[Asked]) -> PairTexts | None:
        return PairTexts(self._pairing, questions) if self.network.text else None

    def logits(self, data: PairSet, questions: Array) -> Tensor:
        """[questions, most choices], with -inf for a choice that is not there."""
        pairs = [data.pairs[each] for each in questions]
        read = self.network.read(data.texts.batch(np.concatenate(pairs)) if data.texts else None)
        graphs = [graph for each in questions for graph in data.graphs[each]] if data.graphs else []
        scores = self.network(read, joined(graphs, data.vectors) if graphs else None)
        return pad_sequence(list(scores.split([len(own) for own in pairs])), True, -torch.inf)

    @torch.no_grad()
    def probabilities(self, data: PairSet) -> list[Array]:
        found: dict[int, Array] = {}
        for questions in _of_like_lengths(data):
            rows = self.logits(data, questions).softmax(dim=1).numpy(force=True)
            found |= {each: row[: len(data.pairs[each])] for each, row in zip(questions, rows, strict=True)}
        return [found[each] for each in range(len(data.pairs))]


def pair_places(questions: Sequence[Asked]) -> list[Array]:
    ends = np.cumsum([len(choices) for _, choices in questions], dtype=np.int64)
    return [np.arange(end - len(choices), end) for end, (_, choices) in zip(ends, questions, strict=True)]


def _of_like_lengths(data: PairSet) -> Iterator[Array]:
    order = np.argsort(data.lengths(), kind="stable")
    rounds = np.cumsum([len(data.pairs[each]) for each in order]) // _PAIRS_AT_ONCE
    yield from filter(len, np.split(order, np.flatnonzero(np.diff(rounds)) + 1))
