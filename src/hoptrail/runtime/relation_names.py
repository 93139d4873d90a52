"""Relations as the model sees them: through their names alone."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.schema import Relation
from hoptrail.runtime.encoder import Encoder
from hoptrail.words import Wording, relation_words

_STEM_LETTERS = 5


def name_key(relation: Relation) -> str:
    return "\n".join(relation.names)


def name_vectors(encoder: Encoder, relations: Sequence[Relation], known: Mapping[str, Array]) -> Array:
    """The mean vector of each relation's names. `known` holds those already encoded, by `name_key`."""
    new = list(
        dict.fromkeys(name for each in relations if name_key(each) not in known for name in each.names)
    )
    vectors = dict(
        zip(new, encoder.embed([tuple(dict.fromkeys(relation_words(name))) for name in new]), strict=True)
    )
    return np.array(
        [
            known[key]
            if (key := name_key(each)) in known
            else np.mean([vectors[name] for name in each.names], axis=0)
            for each in relations
        ],
        np.float32,
    )


def stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM_LETTERS]


class NameOverlap:
    """How much of each relation's name a question spells out; rare words and characters count for more."""

    def __init__(self, relations: Sequence[Relation]) -> None:
        self._count = len(relations)
        stems = [{stem(word) for word in relation_words(relation.names[0])} for relation in relations]
        users: dict[str, list[int]] = {}
        for relation, own in enumerate(stems):
            for each in sorted(own):
                users.setdefault(each, []).append(relation)
        weight = {
            stem: math.log(1 + self._count / len(using)) * (0.2 if stem.isascii() and len(stem) < 3 else 1)
            for stem, using in users.items()
        }
        totals = np.array([math.fsum(weight[stem] for stem in own) for own in stems])
        self._shares = {
            stem: (np.array(using), weight[stem] / totals[using]) for stem, using in users.items()
        }

    def __call__(self, wordings: Sequence[Wording]) -> Array:
        """[wordings, relations], from 0 to 1."""
        overlap = np.zeros((len(wordings), self._count), np.float32)
        for row, wording in zip(overlap, wordings, strict=True):
            for each in dict.fromkeys(map(stem, wording)):
                if each in self._shares:
                    relations, shares = self._shares[each]
                    row[relations] += shares
        return overlap
