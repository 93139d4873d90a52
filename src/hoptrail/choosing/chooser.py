"""The way from a question and its choices to a result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import orjson

from hoptrail.arrays import Array
from hoptrail.choosing.gathering import Case, Gatherer
from hoptrail.choosing.hints import Hints, Kind
from hoptrail.choosing.limits import checked_choices, plain
from hoptrail.choosing.results import ChoiceResult, ChoiceScores, ScoredChoice
from hoptrail.choosing.sentences import Sentences
from hoptrail.choosing.stated import Stated, find_stated
from hoptrail.choosing.text_model import text_model_name, text_scores
from hoptrail.choosing.weights import Weights, strengths
from hoptrail.folder import Manifest, damaged, part_folder
from hoptrail.linking.names import Names
from hoptrail.results import Answer
from hoptrail.runtime.citing import Finding, cite

if TYPE_CHECKING:
    from hoptrail.runtime.answerer import Answerer

MODEL = "fused"

_HINTS_SHOWN = 3
_LEAST_GAIN_SHOWN = 0.02  # nats
_LEAST_DOUBT = 0.001


class Chooser:
    def __init__(self, root: Path, manifest: Manifest, names: Names, paths: "Answerer | None") -> None:
        self._names, self._paths, self._files = names, paths, manifest.files
        self._weights, trained_with = Weights(), None
        try:
            if part := manifest.models.get(MODEL):
                card = orjson.loads((part_folder(root, part) / "model.json").read_bytes())
                self._weights, trained_with = Weights(**card["weights"]), card["choice"]["encoder"]
            self._step_table = self._weights.step_table(names.graph.schema)
            self._sentences = Sentences(part_folder(root, manifest.sentences)) if manifest.sentences else None
        except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
            raise damaged(root, error) from None
        self._text_model = text_model_name(trained_with)
        self._gatherer = Gatherer(names, self._sentences)

    def choose_each(self, questions: Iterable[tuple[str, Sequence[str]]]) -> Iterator[ChoiceResult]:
        return (self.choose(question, choices) for question, choices in questions)

    def evaluate(self, sources: Iterable[object]) -> ChoiceScores:
        from hoptrail.choosing.examples import read_checked, score

        examples = read_checked(sources, need_answers=True)
        return score(examples, self.choose_each((each.question, each.choices) for each in examples))

    def choose(self, question: str, choices: Sequence[str]) -> ChoiceResult:
        """A choice that is given twice is scored once, and each copy shows that one probability."""
        given = checked_choices(question, choices)
        distinct = list(dict.fromkeys(map(plain, given)))
        result = self._choose(Case(self._names, plain(question), distinct))
        scored = [replace(result.choices[distinct.index(plain(text))], text=text) for text in given]
        index = max(range(len(given)), key=lambda place: scored[place].probability)
        return replace(result, question=question, answer=given[index], index=index, choices=scored)

    def _choose(self, case: Case) -> ChoiceResult:
        result = ChoiceResult(case.question, "", 0, [ScoredChoice(choice) for choice in case.choices])
        stated = find_stated(self._paths, self._names, case) if self._paths else None
        if stated and stated.proofs:
            probabilities = self._by_facts(case, stated, result)
        else:
            probabilities = self._by_hints(case, stated is None, result)
        for choice, probability in zip(result.choices, probabilities.tolist(), strict=True):
            choice.probability = round(probability, 6)
        return result

    def _by_facts(self, case: Case, stated: Stated, result: ChoiceResult) -> Array:
        """The text model only ranks the stated choices, where there are several."""
        result.basis, result.reading = "stated", stated.reading
        for place, answers in stated.proofs.items():
            _add_evidence(result.choices[place], answers)
        places = list(stated.proofs)
        logits = self._text_logits(case.question, [case.choices[place] for place in places])
        doubt = max(1 - stated.confidence, _LEAST_DOUBT)
        probabilities = np.full(len(case.choices), doubt / len(case.choices))
        probabilities[places] += (1 - doubt) * _softmax(np.zeros(len(places)) if logits is None else logits)
        return probabilities

    def _by_hints(self, case: Case, may_link: bool, result: ChoiceResult) -> Array:
        logits = self._text_logits(case.question, case.choices)
        scores = np.zeros(len(case.choices)) if logits is None else logits
        for place, found in enumerate(self._gatherer.gather(case)):
            for hints in found:
                if may_link or hints.kind == Kind.SENTENCE:
                    scores[place] += self._use(hints, result.choices[place])
        best = result.choices[scores.argmax()]
        result.basis = "related" if best.evidence or best.sentences else "none" if logits is None else "text"
        return _softmax(scores)

    def _text_logits(self, question: str, choices: Sequence[str]) -> Array | None:
        logits = text_scores(self._text_model, question, choices) if len(choices) > 1 else None
        return None if logits is None else self._weights.text * logits

    def _use(self, hints: Hints, choice: ScoredChoice) -> float:
        """What the best hints add to the score. Exactly those become the choice's evidence."""
        own, cap = strengths(self._weights, self._step_table, hints), self._weights.caps[hints.kind]
        gain, total = 0.0, 0.0
        for place in np.argsort(-own, kind="stable")[:_HINTS_SHOWN].tolist():
            total += own.item(place)
            if cap * total / (1 + total) - gain < _LEAST_GAIN_SHOWN:
                break
            gain, item = cap * total / (1 + total), hints.items[place].tolist()
            if self._sentences and hints.kind == Kind.SENTENCE:
                choice.sentences.append(self._sentences.texts[item])
                choice.sentence_sources.append(self._sentences.source(item))
            else:
                _add_evidence(choice, cite(self._names.graph, self._files, [Finding(0, 0.0, False, item)]))
        return gain


def _add_evidence(choice: ScoredChoice, answers: Iterable[Answer]) -> None:
    for answer in answers:
        for fact, labels, source in zip(answer.evidence, answer.evidence_labels, answer.sources, strict=True):
            if fact not in choice.evidence:
                choice.evidence.append(fact)
                choice.evidence_labels.append(labels)
                choice.sources.append(source)


def _softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())
