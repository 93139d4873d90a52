"""How much of a question a link accounts for.

Any fact about Ada links her to something. But "where was Ada born?" has a word that is no node, and a link
accounts for that word only if its relation is named so. In a graph of common words, all are nodes.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from hoptrail.choosing.case import Case
from hoptrail.choosing.terms import terms
from hoptrail.graph.schema import Relation
from hoptrail.words import relation_words

RelationTerms = dict[str, dict[int, float]]
"""For each term, the relations whose names have it, and its share of that name."""


def index_relations(relations: Sequence[Relation]) -> RelationTerms:
    index: RelationTerms = {}
    for number, relation in enumerate(relations):
        for name in relation.names:
            own = set(terms(relation_words(name)))
            for term in own:
                shares = index.setdefault(term, {})
                shares[number] = max(shares.get(number, 0), 1 / len(own))
    return index


class Coverage:
    def __init__(self, case: Case, index: RelationTerms) -> None:
        self.names = len(case.name_spans)
        other_words = list(case.words)
        for first, end in case.name_spans:
            # A function word, which also parts Chinese pairs.
            other_words[first:end] = ["the"] * (end - first)
        self._others = set(terms(other_words))
        # In "which team", the choices are the teams.
        kinds = (after for word, after in pairwise(other_words) if word in ("which", "what"))
        self._kinds = {term for word in kinds for term in terms([word])}
        self._named: dict[int, dict[str, float]] = {}
        for term in case.terms:
            for relation, share in index.get(term, {}).items():
                self._named.setdefault(relation, {})[term] = share

    def naming(self, relation: int) -> float:
        """The share of the relation's name that the question uses."""
        return min(1.0, sum(self._named.get(relation, {}).values()))

    def share(self, relations: Iterable[int]) -> float:
        """Of the question's names and other terms, those that a link over these relations accounts for."""
        used = {term for relation in relations for term in self._named.get(relation, ())}
        missed = self._others - used - self._kinds if used - self._kinds else self._others - used
        return 1 - len(missed) / max(1, len(self._others) + self.names)

    def is_spelled_out(self, relation: int) -> bool:
        """Whether the question is one name and this relation's, and nothing else."""
        is_named = not self._others.isdisjoint(self._named.get(relation, ()))
        return self.names == 1 and is_named and self.naming(relation) >= 0.5 and self.share([relation]) == 1
