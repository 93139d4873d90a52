"""Relations that were added after training.

The model has practised on a stand-in word. Where a wording spells a new relation's name, that word takes
its place, and what the model then gives to the stand-in's steps goes to the new relation's.
"""

from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from hoptrail.arrays import Array
from hoptrail.graph.schema import Relation
from hoptrail.runtime.relation_names import stem
from hoptrail.words import HAN, NEW_RELATION, Wording, relation_words

STAND_IN = Relation("", ["_"], 0, 0, False)
"""Its tail is the one who does it, or is it: the director, as opposed to the film."""

_PREPOSITIONS = {"about", "at", "for", "from", "in", "of", "on", "to", "under", "with"}
_SMALL_WORDS = {*_PREPOSITIONS, "a", "an", "by", "has", "have", "id", "is", "the", "was"}
_VAGUE_WORDS = {"date", "name", "number", "place", "time", "year"}
# Grammar tells the direction only roughly, so the graph gets a say.
_OTHER_WAY = 0.1


class NewRelations:
    def __init__(self, relations: Sequence[Relation], trained: Collection[str]) -> None:
        new = [number for number, each in enumerate(relations) if each.id not in trained]
        self.steps = [2 * number + back for number in new for back in (0, 1)]
        old = (name for each in relations if new and each.id in trained for name in each.names)
        taken = {stem(word) for name in old for word in relation_words(name)} | set(map(stem, _VAGUE_WORDS))
        self._names = []
        for number in new:
            for words in filter(None, map(relation_words, relations[number].names)):
                stems = {stem(word) for word in words if word not in _SMALL_WORDS}
                self._names.append((stems, stems - taken, 2 * number + _head_acts(words)))

    def swap(self, wording: Wording) -> tuple[Wording, int | None]:
        """The wording with the stand-in for the new name that it spells best, and that name's step."""
        if not self._names:
            return wording, None
        spelled = [stem(word) for word in wording]
        best: tuple[int, float, set[str], int | None] = (0, 0, set(), None)
        for stems, own, step in self._names:
            met = stems.intersection(spelled)
            is_named = met == stems or (met & own and 2 * len(met) >= len(stems))
            if is_named and any(map(HAN.match, met)) and len(stems) > 1:  # one character may be chance
                is_named = any(a in met and b in met for a, b in pairwise(spelled))
            if is_named and met and (len(met), len(met) / len(stems)) > best[:2]:
                best = len(met), len(met) / len(stems), met, step
        runs = groupby(zip(wording, spelled, strict=True), lambda pair: pair[1] in best[2])
        swapped = (
            word for is_name, run in runs for word in ([NEW_RELATION] if is_name else [w for w, _ in run])
        )
        return tuple(swapped), best[3]

    def restore(self, chances: Array, step: int | None) -> None:
        """Move the stand-in's chances, the last two of each slot, to `step` and its way back."""
        if self.steps:
            chances[:, self.steps] = 0
            chances /= chances.sum(axis=1, keepdims=True) + 1e-300
        if step is not None:
            there, back = chances[:, -2], chances[:, -1]
            chances[:, step] = (1 - _OTHER_WAY) * there + _OTHER_WAY * back
            chances[:, step ^ 1] = (1 - _OTHER_WAY) * back + _OTHER_WAY * there


def _head_acts(words: list[str]) -> bool:
    """As in `mentors`, `mentor_of` and `works_with`, but not `mentor`, `has_mentor` or `mentored_by`."""
    if "by" in words or words[0] in ("has", "have"):
        return False
    return (
        not _PREPOSITIONS.isdisjoint(words[:2] + words[-1:])
        or words[0].endswith(("s", "ed"))
        or words[-1] == "于"
    )
