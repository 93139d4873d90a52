"""From examples to the `fused` model's weights."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hoptrail.choosing.case import Case
from hoptrail.choosing.fitting import Lesson, blended, fit_blend, fit_weights
from hoptrail.choosing.meaning import Meaning, choice_features
from hoptrail.choosing.precedents import Precedents
from hoptrail.choosing.scoring import Scorer
from hoptrail.choosing.sentences import open_sentences
from hoptrail.choosing.vectors import Vectors, embed_many, unit
from hoptrail.choosing.weights import Weights
from hoptrail.folder import Writer
from hoptrail.formats.choices import ChoiceExample
from hoptrail.graph.graph import Graph
from hoptrail.linking.names import Names
from hoptrail.progress import track
from hoptrail.runtime.encoder import Encoder
from hoptrail.settings import within
from hoptrail.words import split_words

_HELD_OUT_SHARE = 0.25
_FEWEST_TO_BLEND = 10
_MOST_SENTENCES_EMBEDDED = 50_000


@dataclass(frozen=True, slots=True)
class Settings:
    prior: float = within(3.0, 0.001, 10**6)
    """How firmly weights keep to those installed."""
    held_out: int = within(400, 1, 10**6)
    """The most examples that stand in for a missing `dev`."""
    meaning: bool = True
    """Whether to use a sentence encoder."""

    def check_count(self, examples: int, dev: int) -> int:
        """How many questions the parts are blended on; none if they would be too few to go by."""
        count = dev or min(self.held_out, int(_HELD_OUT_SHARE * examples))
        return count if count >= _FEWEST_TO_BLEND else 0


class Teacher:
    def __init__(self, writer: Writer, text_model: str, settings: Settings, encoder: Encoder | None) -> None:
        self._names = Names(Graph(writer.manifest.segment_folders(writer.root)))
        self._files, self._sentences = writer.manifest.files, open_sentences(writer.root, writer.manifest)
        self._text_model, self._settings, self._encoder = text_model, settings, encoder
        self._sentence_vectors = None
        if encoder and self._sentences and len(texts := self._sentences.texts) <= _MOST_SENTENCES_EMBEDDED:
            words = [split_words(texts[number]) for number in range(len(texts))]
            self._sentence_vectors = unit(embed_many(encoder, words, "Reading sentences"))

    def teach(
        self, examples: Sequence[ChoiceExample], dev: Sequence[ChoiceExample], seed: int
    ) -> tuple[Weights, Meaning | None]:
        lessons = self._lessons([*examples, *dev])
        lessons, checks = lessons[: len(examples)], lessons[len(examples) :]
        weights, meaning = on_trial = self._fit(lessons)
        if not (count := self._settings.check_count(len(examples), len(dev))):
            return replace(weights, wording={}), meaning
        if not dev:
            random.Random(seed).shuffle(lessons)
            checks, on_trial = lessons[:count], self._fit(lessons[count:])
        trial = self._scorer(*on_trial)
        parts = [trial.score(each.case, each.hints)[0] for each in track(checks, "Blending", len(checks))]
        # A text model may have met the training questions in its own training, and seem better than it is.
        factors = fit_blend(checks, np.concatenate(parts), may_trust_text_more=bool(dev))
        return blended(weights, factors), meaning

    def _scorer(self, weights: Weights, meaning: Meaning | None) -> Scorer:
        return Scorer(self._names.graph, self._files, self._sentences, weights, self._text_model, meaning)

    def _lessons(self, examples: Sequence[ChoiceExample]) -> list[Lesson]:
        cases = [Case(self._names, each.question, each.choices) for each in track(examples, "Matching")]
        if self._encoder:
            rows = embed_many(self._encoder, [text for case in cases for text in case.texts()], "Reading")
            bounds = np.cumsum([len(case.texts()) for case in cases])
            for case, own in zip(cases, np.split(rows, bounds[:-1]), strict=True):
                case.vectors = Vectors.of(own)
        lessons = [
            Lesson(case, [], case.places[each.answer or 0])
            for case, each in zip(cases, examples, strict=True)
        ]
        scorer = self._scorer(Weights(), self._meaning(lessons[:1]))  # hints use no precedents
        return [each._replace(hints=scorer.gather(each.case)) for each in track(lessons, "Linking")]

    def _meaning(self, lessons: Sequence[Lesson]) -> Meaning | None:
        if not self._encoder:
            return None
        precedents = Precedents.of(_vectors(lessons), [lesson.answer for lesson in lessons])
        return Meaning(self._encoder, precedents, self._sentence_vectors)

    def _fit(self, lessons: Sequence[Lesson]) -> tuple[Weights, Meaning | None]:
        rows = None
        if meaning := self._meaning(lessons):
            vectors = _vectors(lessons)
            rows = np.concatenate(
                [*map(choice_features, vectors, meaning.precedents.votes_of_others(vectors))]
            )
        return fit_weights(lessons, self._names.graph.schema, self._settings.prior, rows), meaning


def _vectors(lessons: Sequence[Lesson]) -> list[Vectors]:
    return [lesson.case.vectors for lesson in lessons if lesson.case.vectors]
