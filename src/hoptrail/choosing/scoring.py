"""Scores for a question that no stated fact answers, and the evidence that they rest on."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import product

import numpy as np

from hoptrail.arrays import Array
from hoptrail.choosing.case import Case
from hoptrail.choosing.coverage import Coverage, index_relations
from hoptrail.choosing.hints import Hints, Kind
from hoptrail.choosing.links import LinkFinder
from hoptrail.choosing.meaning import Meaning
from hoptrail.choosing.negation import NEGATION
from hoptrail.choosing.results import ScoredChoice
from hoptrail.choosing.sentences import Sentences
from hoptrail.choosing.terms import terms
from hoptrail.choosing.text_model import text_scores
from hoptrail.choosing.weights import Weights, softmax, strengths, wording_features
from hoptrail.graph.graph import Graph
from hoptrail.results import Answer
from hoptrail.retrieval.execute import CitedFact
from hoptrail.runtime.citing import Finding, cite

_HINTS_USED = 8
_LEAST_SHARE_OF_BEST = 0.3
_LEAST_GAIN = 0.05  # nats
_LEAST_RISE = 0.02  # of a probability


class Part(IntEnum):
    """What a score is the sum of: the gain of each `Kind` of hint, and then these."""

    TEXT = len(Kind)
    WORDING = TEXT + 1
    MEANING = TEXT + 2


PARTS = len(Kind) + len(Part)


class Scorer:
    def __init__(
        self,
        graph: Graph,
        files: Sequence[str],
        sentences: Sentences | None,
        weights: Weights,
        text_model: str,
        meaning: Meaning | None = None,
    ) -> None:
        self.graph, self._files, self._sentences = graph, files, sentences
        self._weights, self._text_model, self._meaning = weights, text_model, meaning
        self._step_table = weights.step_table(graph.schema)
        self._relation_terms = index_relations(graph.schema.relations)

    def coverage(self, case: Case) -> Coverage:
        return Coverage(case, self._relation_terms)

    def gather(self, case: Case) -> list[list[Hints]]:
        """For each choice. To be related to a negated question is no point in a choice's favour."""
        found: list[list[Hints]] = [[] for _ in case.choices]
        if case.affirmed is not None:
            return found
        if case.concepts:
            found = LinkFinder(self.graph, case.concepts, self.coverage(case)).find(case.choice_concepts)
        if sentences := self._sentences:
            asked = sentences.spans(case.terms)
            may_deny = [bool(NEGATION.search(f"{case.question} {choice}")) for choice in case.choices]
            for place, words in enumerate(case.choice_words):
                found[place] += sentences.find(asked, terms(words), may_deny[place])
            if self._meaning:
                similar = self._meaning.hints(
                    case, lambda at, each: may_deny[at] or not sentences.denies(each)
                )
                found = [own + more for own, more in zip(found, similar, strict=True)]
        return found

    def score(self, case: Case, found: list[list[Hints]]) -> tuple[Array, list[ScoredChoice]]:
        """[choices, parts], and each choice with the evidence that its score used."""
        choices = [ScoredChoice(text) for text in case.choices]
        parts = np.zeros((len(choices), PARTS))
        for own, choice, words, all_hints in zip(parts, choices, case.choice_words, found, strict=True):
            for hints in all_hints:
                own[hints.kind] = self._use(hints, choice)
            features = wording_features(words).items()
            own[Part.WORDING] = sum(self._weights.wording.get(name, 0) * value for name, value in features)
        if self._meaning:
            parts[:, Part.MEANING] = self._meaning.features(case) @ self._weights.meaning
        parts[:, Part.TEXT] = self._read(case, choices)
        return parts, choices

    def text(self, question: str, choices: Sequence[str], context: str = "") -> Array:
        """Zeros where there is no text model that can read this."""
        return self._weights.text * text_scores(self._text_model, question, choices, context)

    def _read(self, case: Case, choices: list[ScoredChoice]) -> Array:
        """The text model reads again with the KB's sentences: evidence for the choices that then rise.

        Those found by their words and those found by their meaning are read apart, and the scores averaged.
        """
        alone = self.text(case.question, case.choices)
        if not self._sentences or not alone.any():
            return alone
        contexts = [self._sentences.context(case.terms, map(terms, case.choice_words))]
        if self._meaning:
            contexts.append(self._sentences.readable(self._meaning.context(case)))
        readings = []
        for numbers in {frozenset(each): each for each in contexts if each}.values():
            context = " ".join(_as_prose(self._sentences.texts[number]) for number in reversed(numbers))
            readings.append((numbers, self.text(case.question, case.choices, context)))
        if not readings:
            return alone
        informed = np.asarray(np.mean([scores for _, scores in readings], axis=0))
        for numbers, scores in readings:
            rises = np.minimum(softmax(scores), softmax(informed)) - softmax(alone)
            for place, number in product(np.flatnonzero(rises >= _LEAST_RISE), numbers):
                self._add_sentence(choices[place], number)
        return informed

    def _use(self, hints: Hints, choice: ScoredChoice) -> float:
        """What the best hints add to the score. Exactly those become the choice's evidence."""
        own, cap = strengths(self._weights, self._step_table, hints), self._weights.caps[hints.kind]
        alone = cap * hints.reach * own / (1 + own)
        # Not by what each adds to the others: a hint that could take their place must be shown with them.
        best = np.argsort(-alone, kind="stable")[:_HINTS_USED]
        best = best[alone[best] >= max(_LEAST_GAIN, _LEAST_SHARE_OF_BEST * alone.max())]
        for place in best.tolist():
            if hints.kind.is_link:
                add_evidence(choice, [self.cited(hints.items[place].tolist())])
            else:
                self._add_sentence(choice, hints.items.item(place))
        total = own[best].sum()
        return float(cap * hints.reach[best].max(initial=0) * total / (1 + total))

    def cited(self, facts: Sequence[CitedFact]) -> Answer:
        return cite(self.graph, self._files, [Finding(facts[0][0], 0.0, False, facts)])[0]

    def _add_sentence(self, choice: ScoredChoice, number: int) -> None:
        if self._sentences and (text := self._sentences.texts[number]) not in choice.sentences:
            choice.sentences.append(text)
            choice.sentence_sources.append(self._sentences.source(number))


def add_evidence(choice: ScoredChoice, answers: Iterable[Answer]) -> None:
    for answer in answers:
        for fact, labels, source in zip(answer.evidence, answer.evidence_labels, answer.sources, strict=True):
            if fact not in choice.evidence:
                choice.evidence.append(fact)
                choice.evidence_labels.append(labels)
                choice.sources.append(source)


def _as_prose(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:] + "." * sentence[-1].isalnum()
