"""Every hint that a KB holds for a question's choices."""

from collections.abc import Sequence

import numpy as np

from hoptrail.arrays import Array
from hoptrail.choosing.concepts import Concept, find_concepts
from hoptrail.choosing.hints import Hints
from hoptrail.choosing.links import LinkFinder
from hoptrail.choosing.negation import NEGATION, affirmed
from hoptrail.choosing.sentences import Sentences
from hoptrail.choosing.terms import terms
from hoptrail.linking.names import Names
from hoptrail.words import relation_words, split_words

_QUESTION_CONCEPTS = 48
_CHOICE_CONCEPTS = 12


class Case:
    """A question and its distinct choices, with the nodes that each names."""

    def __init__(self, names: Names, question: str, choices: Sequence[str]) -> None:
        self.question, self.choices = question, choices
        self.words = split_words(question)
        self.terms = dict.fromkeys(terms(self.words))
        self.concepts = find_concepts(names, self.words, _QUESTION_CONCEPTS)
        self.affirmed = affirmed(question, self.concepts)
        """The question without its negation, if it asks which choice something is not true of."""
        self.choice_words = [split_words(choice) for choice in choices]
        self.choice_concepts: list[list[Concept]] = [
            find_concepts(names, words, _CHOICE_CONCEPTS) for words in self.choice_words
        ]


class Gatherer:
    def __init__(self, names: Names, sentences: Sentences | None) -> None:
        self._graph, self._sentences = names.graph, sentences
        self._relations_by_term: dict[str, dict[int, float]] = {}
        for number, relation in enumerate(names.graph.schema.relations):
            for name in relation.names:
                own = set(terms(relation_words(name)))
                for term in own:
                    shares = self._relations_by_term.setdefault(term, {})
                    shares[number] = max(shares.get(number, 0), 1 / len(own))

    def named_relations(self, case: Case) -> Array:
        """For each relation, the share of its name's terms that the question uses."""
        named = np.zeros(len(self._graph.schema.relations))
        for term in case.terms:
            for relation, share in self._relations_by_term.get(term, {}).items():
                named[relation] += share
        return named.clip(max=1)

    def gather(self, case: Case) -> list[list[Hints]]:
        """For each choice. To be related to a negated question is no point in a choice's favour."""
        found: list[list[Hints]] = [[] for _ in case.choices]
        if case.affirmed is not None:
            return found
        if case.concepts:
            finder = LinkFinder(self._graph, case.concepts, self.named_relations(case))
            for hints, concepts in zip(found, case.choice_concepts, strict=True):
                hints += finder.find(concepts)
        if self._sentences:
            asked = self._sentences.spans(case.terms)
            for hints, words, choice in zip(found, case.choice_words, case.choices, strict=True):
                may_deny = bool(NEGATION.search(f"{case.question} {choice}"))
                hints += self._sentences.find(asked, terms(words), may_deny)
        return found
