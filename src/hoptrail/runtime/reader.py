"""The exported `paths` model: what a wording asks, with no look at the graph's facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from hoptrail.arrays import Array, map_array
from hoptrail.graph.schema import Schema
from hoptrail.linking.phrasing import Phrasing
from hoptrail.runtime.encoder import Encoder, even_batches, open_session
from hoptrail.runtime.relation_names import NameOverlap, name_vectors
from hoptrail.words import Wording


@dataclass(slots=True)
class Interpretation:
    """Probabilities for one mention of a wording."""

    steps: Array
    """[slot, step]"""
    lengths: Array
    comes_back: float
    verdicts: list[float]
    overlap: Array
    """For each relation, how much of its name the wording spells out."""


class Exported:
    """What `train` wrote. It serves the graph through any update."""

    def __init__(self, folder: Path) -> None:
        self.encoder = Encoder(folder)
        self.card = orjson.loads((folder / "model.json").read_bytes())
        self.phrasing = Phrasing(**orjson.loads((folder / "phrasing.json").read_bytes()))
        self.session = open_session(folder / "paths.onnx")
        self.step_keys = open_session(folder / "step_keys.onnx")
        keys = orjson.loads((folder / "names.json").read_bytes())
        self.name_vectors = dict(zip(keys, map_array(folder, "names"), strict=True))


class Reader:
    def __init__(self, exported: Exported, schema: Schema) -> None:
        self.encoder, self.card, self.phrasing = exported.encoder, exported.card, exported.phrasing
        self._session = exported.session
        self._overlap = NameOverlap(schema.relations)
        vectors = name_vectors(self.encoder, schema.relations, exported.name_vectors)
        self._names, self._keys = exported.step_keys.run(None, {"vectors": vectors})
        numbers = {relation.id: number for number, relation in enumerate(schema.relations)}
        self.person_steps = [
            2 * numbers[name] + back for name, back in self.card["person_steps"] if name in numbers
        ]

    def read(self, wordings: Sequence[Wording]) -> list[list[Interpretation]]:
        """For each wording, one interpretation a mention."""
        tokens = [self.encoder.tokenize(wording) for wording in wordings]
        read: list[list[Interpretation]] = [[] for _ in wordings]
        for batch in even_batches(tokens):
            ids = np.array([tokens[place] for place in batch], np.int64)
            rows, focus = np.nonzero(ids == self.encoder.mask_id)
            states = self.encoder.run(ids)
            overlap = self._overlap([wordings[place] for place in batch])
            feed = {
                "states": states if len(rows) == len(batch) else states[rows],
                "focus": focus,
                "names": self._names,
                "keys": self._keys,
                "overlap": overlap[rows],
            }
            steps, lengths, comes_back, verdicts = (
                np.exp(each, dtype=float) for each in self._session.run(None, feed)
            )
            fields = zip(
                rows.tolist(), steps, lengths, comes_back[:, 1].tolist(), verdicts.tolist(), strict=True
            )
            for row, step, length, back, verdict in fields:
                read[batch[row]].append(Interpretation(step, length, back, verdict, overlap[row]))
        return read
