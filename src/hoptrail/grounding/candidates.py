"""A question's phrases with the nodes that they may stand for, and the cut that makes seeds of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from hoptrail.arrays import Array, map_array, save_arrays
from hoptrail.grounding.settings import GroundingSettings
from hoptrail.grounding.text_vectors import unit_rows


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    nodes: list[int]
    cosine: float
    """1 where the phrase or its lemma is the nodes' name."""


@dataclass(frozen=True, slots=True)
class Candidates:
    """No threshold has touched these. Each text's phrases stand in order, the most telling first."""

    question: list[Phrase]
    choices: list[list[Phrase]]
    vectors: Array
    """Of the question and then of each choice, in float16."""


@dataclass(frozen=True, slots=True)
class Seeds:
    question: Array
    choices: list[Array]
    contexts: Array
    """For each choice, the unit vector halfway between its own and the question's."""


def kept_phrases(phrases: Sequence[Phrase], settings: GroundingSettings) -> list[Phrase]:
    count = max(settings.fewest_phrases, math.ceil(round(settings.tfidf * len(phrases), 6)))
    return [phrase for phrase in phrases[:count] if phrase.cosine >= settings.alignment]


def seeds_of(candidates: Candidates, settings: GroundingSettings) -> Seeds:
    def nodes(phrases: list[Phrase]) -> Array:
        kept = kept_phrases(phrases, settings)
        return np.array(list(dict.fromkeys(node for phrase in kept for node in phrase.nodes)), np.int32)

    vectors = candidates.vectors.astype(np.float32)
    choices = [nodes(phrases) for phrases in candidates.choices]
    return Seeds(nodes(candidates.question), choices, unit_rows(vectors[0] + vectors[1:]))


def save_candidates(folder: Path, found: Sequence[Candidates]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    vectors = np.concatenate([each.vectors for each in found]) if found else np.empty((0, 0), np.float16)
    save_arrays(folder, {"candidates": vectors})
    (folder / "candidates.json").write_bytes(orjson.dumps([[each.question, *each.choices] for each in found]))


def load_candidates(folder: Path) -> list[Candidates]:
    vectors, found, first = map_array(folder, "candidates"), [], 0
    for texts in orjson.loads((folder / "candidates.json").read_bytes()):
        question, *choices = ([Phrase(**fields) for fields in phrases] for phrases in texts)
        found.append(Candidates(question, choices, vectors[first : first + len(texts)]))
        first += len(texts)
    return found
