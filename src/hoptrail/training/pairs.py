"""Teaching `gatv2` from questions with choices."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch

from hoptrail.arrays import Array
from hoptrail.choosing.examples import credit
from hoptrail.models.pair_model import PairModel, PairSet
from hoptrail.models.settings import Gatv2Settings
from hoptrail.training.loop import fit, seeded
from hoptrail.training.stopping import EarlyStopping

Answered = tuple[PairSet, Array]

_RATE_OF_A_WHOLE_ENCODER, _RATE_OF_ONE_LAYER = 3e-5, 6e-4
_LENGTH_NOISE = 3  # tokens: little padding, and yet other neighbours in each epoch


def teach(
    model: PairModel,
    train: Answered,
    dev: Answered | None,
    settings: Gatv2Settings,
    seed: int,
    checkpoint: Path | None,
) -> dict[str, Any]:
    """Train end to end until the accuracy on `dev` stops rising, and give the scores of each epoch."""
    (data, answers), network = train, model.network
    epoch = math.ceil(len(answers) / settings.batch_size)

    def loss_of(batch: Array) -> torch.Tensor:
        return torch.nn.functional.cross_entropy(model.logits(data, batch), torch.as_tensor(answers[batch]))

    stopping = None
    if dev:
        stopping = EarlyStopping(
            lambda: accuracy(model.probabilities(dev[0]), dev[1]), epoch, settings.patience
        )
    with seeded(seed):
        losses = fit(
            network,
            loss_of,
            _batches(data.lengths(), epoch, np.random.default_rng(seed)),
            settings.epochs * epoch,
            settings.learning_rate,
            "Learning from the examples",
            optimizer=_optimizer(model, settings),
            stopping=stopping,
            bfloat16=True,
            checkpoint=checkpoint,
        )
    scores: dict[str, Any] = {
        "losses": [fmean(losses[at : at + epoch]) for at in range(0, len(losses), epoch)]
    }
    return scores | ({"dev_accuracies": stopping.scores} if stopping else {})


def credits(probabilities: Sequence[Array], answers: Array) -> Array:
    return np.array([credit(own, answer) for own, answer in zip(probabilities, answers, strict=True)])


def accuracy(probabilities: Sequence[Array], answers: Array) -> float:
    return float(credits(probabilities, answers).mean())


def _optimizer(model: PairModel, settings: Gatv2Settings) -> torch.optim.Optimizer:
    text = model.network.text
    usual = (
        _RATE_OF_ONE_LAYER / settings.tuned_layers
        if text and text.frozen_layers
        else _RATE_OF_A_WHOLE_ENCODER
    )
    trained = {name: each for name, each in model.network.named_parameters() if each.requires_grad}
    groups = [
        {
            "params": [each for name, each in trained.items() if name.startswith("text.") == is_text],
            "pace": pace,
        }
        for is_text, pace in ((True, (settings.encoder_rate or usual) / settings.learning_rate), (False, 1))
    ]
    return torch.optim.AdamW(groups, weight_decay=0.01, fused=True)


def _batches(lengths: Array, count: int, chance: np.random.Generator) -> Iterator[Array]:
    while True:
        batches = np.array_split(np.argsort(lengths + _LENGTH_NOISE * chance.random(len(lengths))), count)
        yield from (batches[place] for place in chance.permutation(count))
