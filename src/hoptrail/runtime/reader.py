"""The exported `paths` model: what a wording asks, with no look at the graph's facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from hoptrail.arrays import Array, map_array
from hoptrail.folder import card_in
from hoptrail.graph.schema import Schema
from hoptrail.linking.phrasing import Phrasing
from hoptrail.runtime.encoder import Encoder, even_batches
from hoptrail.runtime.heads import Head, Verdict
from hoptrail.runtime.new_relations import STAND_IN, NewRelations
from hoptrail.runtime.relation_names import NameOverlap, name_vectors
from hoptrail.runtime.sessions import open_session
from hoptrail.words import Wording

_SURELY = 0.98


@dataclass(slots=True)
class Interpretation:
    """Probabilities for one mention of a wording, or for a wording with none."""

    steps: Array
    """[slot, step]"""
    heads: Array
    """[head, choice]"""
    is_plain: bool
    """Whether it surely has no operator."""
    verdicts: list[float]
    overlap: Array
    """For each relation, how much of its name the wording spells out."""
    new_step: int | None
    """A step of the relation, added since training, that the wording names."""


class Exported:
    """What `train` wrote. It serves the graph through any update."""

    def __init__(self, folder: Path) -> None:
        self.encoder = Encoder(folder)
        self.card = card_in(folder)
        self.phrasing = Phrasing(**orjson.loads((folder / "phrasing.json").read_bytes()))
        self.session = open_session((folder / "paths.onnx").read_bytes())
        self.step_keys = open_session((folder / "step_keys.onnx").read_bytes())
        relations = orjson.loads((folder / "names.json").read_bytes())
        self.relation_ids = set(relations)
        self.name_vectors = dict(zip(relations.values(), map_array(folder, "names"), strict=True))


class Reader:
    def __init__(self, exported: Exported, schema: Schema) -> None:
        self.encoder, self.card, self.phrasing = exported.encoder, exported.card, exported.phrasing
        self._session = exported.session
        relations = [*schema.relations, STAND_IN]
        self._new = NewRelations(schema.relations, exported.relation_ids)
        self._overlap = NameOverlap(relations)
        vectors = name_vectors(self.encoder, relations, exported.name_vectors)
        self._names, self._keys = exported.step_keys.run(None, {"vectors": vectors})
        self._keys[self._new.steps] = self._names[np.array(self._new.steps, int) >> 1] = 0
        numbers = {relation.id: number for number, relation in enumerate(schema.relations)}

        def steps(saved: list[tuple[str, int]]) -> tuple[int, ...]:
            return tuple(2 * numbers[name] + back for name, back in saved if name in numbers)

        self.person_steps = steps(self.card["person_steps"])
        self.types = {own[0]: own for own in map(steps, self.card["types"]) if own}
        """For a step that names a type, all the steps that arrive at that type."""

    def read(self, wordings: Sequence[Wording]) -> list[list[Interpretation]]:
        """For each wording, one interpretation a mention, or one if it has none."""
        swaps = [self._new.swap(wording) for wording in wordings]
        tokens = [self.encoder.tokenize(wording) for wording, _ in swaps]
        read: list[list[Interpretation]] = [[] for _ in wordings]
        for batch in even_batches(tokens):
            ids = np.array([tokens[place] for place in batch], np.int64)
            rows, focus = foci(ids == self.encoder.mask_id)
            states = self.encoder.run(ids)
            overlap = self._overlap([swaps[place][0] for place in batch])
            feed = {
                "states": states if len(rows) == len(batch) else states[rows],
                "focus": focus,
                "names": self._names,
                "keys": self._keys,
                "overlap": overlap[rows],
            }
            steps, heads = (np.exp(each, dtype=float) for each in self._session.run(None, feed))
            are_plain = (heads[:, Head.LINK :, 0].min(axis=1) > _SURELY).tolist()
            verdicts = heads[:, Head.VERDICT, : len(Verdict)].tolist()
            for row, *fields in zip(rows.tolist(), steps, heads, are_plain, verdicts, strict=True):
                new_step = swaps[batch[row]][1]
                self._new.restore(fields[0], new_step)
                if new_step is not None:
                    overlap[row, new_step >> 1] = 1
                read[batch[row]].append(Interpretation(*fields, overlap[row], new_step))  # type: ignore[call-arg]
        return read


def foci(is_mention: Array) -> tuple[Array, ...]:
    """The wording and the token of each mention. A wording with none has its first token in focus."""
    is_mention[:, 0] = ~is_mention.any(axis=1)
    return np.nonzero(is_mention)
