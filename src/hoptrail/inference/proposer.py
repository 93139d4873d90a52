"""Answers that a KB's graph embeddings propose, where the last fact of a path is missing."""

import logging
from pathlib import Path

import numpy as np

from hoptrail.arrays import Array
from hoptrail.folder import Manifest, card_in, damaged, part_folder
from hoptrail.inference import logistic
from hoptrail.inference.vectors import Vectors, embeddings_name
from hoptrail.models.score_functions import SCORE_FUNCTIONS

log = logging.getLogger(__name__)


class Proposer:
    def __init__(self, vectors: Vectors, calibration: Array) -> None:
        self._vectors, self._calibration = vectors, calibration

    def tails(self, heads: Array, step: int) -> tuple[Array, Array]:
        """For each of `heads`, none of which has a stated tail: a few tails, and the chance of each."""
        tails, odds = self._vectors.proposals(heads, np.full(len(heads), step))
        return tails, logistic.chances(self._calibration, odds[..., None])


def open_proposer(root: Path, manifest: Manifest) -> Proposer | None:
    """From the embeddings that did best on their held-out facts, of those that are up to date."""
    parts = filter(None, (manifest.models.get(embeddings_name(score)) for score in SCORE_FUNCTIONS))
    try:
        folders = [part_folder(root, part) for part in parts]
        cards = {folder: card_in(folder) for folder in folders}
        current = [folder for folder in folders if cards[folder]["segments"] == manifest.segments]
        if folders and not current:
            log.warning(
                "The embeddings are left out, since the facts have changed; "
                "`hoptrail train KB --model embeddings` renews them."
            )
        if not (usable := [folder for folder in current if cards[folder]["calibration"]]):
            return None
        best = max(usable, key=lambda folder: cards[folder]["scores"]["mrr"])
        return Proposer(
            Vectors.open(best, cards[best]["settings"]["score"]), np.array(cards[best]["calibration"])
        )
    except (OSError, ValueError, EOFError, KeyError) as error:
        raise damaged(root, error) from None
