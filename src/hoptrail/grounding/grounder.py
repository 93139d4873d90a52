"""Concepts and subgraphs for questions with choices: preparing what that needs, and using it."""

import shutil
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from hoptrail.arrays import Array
from hoptrail.errors import HoptrailError
from hoptrail.formats.choices import ChoiceExample
from hoptrail.grounding import parser
from hoptrail.grounding.candidates import Candidates, Seeds, seeds_of
from hoptrail.grounding.finder import Finder, Generate
from hoptrail.grounding.rarity import Rarity
from hoptrail.grounding.relations import allowed_relations
from hoptrail.grounding.settings import DEFAULT_ENCODER, GroundingSettings
from hoptrail.grounding.space import Space, prepare_space
from hoptrail.grounding.subgraphs import Extractor, PairGraph
from hoptrail.grounding.text_vectors import is_word_file
from hoptrail.linking.names import Names
from hoptrail.parallel import chunks

__all__ = ["Candidates", "Grounder", "PairGraph", "Seeds", "prepare"]

_VECTORS, _RELEVANCE, _T5 = "vectors", "relevance", "t5"
_QUESTIONS_AT_ONCE = 2048


def prepare(
    names: Names, examples: Sequence[ChoiceExample], settings: GroundingSettings, seed: int, folder: Path
) -> None:
    """Write into `folder` all that a `Grounder` needs. `examples` are the training questions."""
    concepts = _method(settings, has_t5=parser.is_installed())
    allowed_relations(names.graph.schema, settings.relations)  # a misspelt name fails before the long work
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in (_VECTORS, _RELEVANCE, _T5):
        shutil.rmtree(folder / earlier, ignore_errors=True)
    rarity = Rarity.of([" ".join((each.question, *each.choices)) for each in examples])
    rarity.save(folder)
    vectors = settings.vectors or DEFAULT_ENCODER
    prepare_space(vectors, names.graph, folder / _VECTORS, is_searched=concepts != "dictionary")
    encoder = settings.relevance_encoder or (DEFAULT_ENCODER if is_word_file(vectors) else vectors)
    if encoder != vectors:
        prepare_space(encoder, names.graph, folder / _RELEVANCE, is_searched=False)
    if concepts == "t5":
        from hoptrail.grounding.t5_training import prepare_t5

        finder = Finder(names, rarity, Space(folder / _VECTORS, names.graph), None)
        prepare_t5(examples, finder, settings, seed, folder / _T5)


class Grounder:
    """`settings` may differ from those of `prepare`, but its vectors and its T5 stay as they were."""

    def __init__(self, folder: Path, names: Names, settings: GroundingSettings) -> None:
        self._folder, self._names, self._settings = folder, names, settings
        self._space = self._relevance = Space(folder / _VECTORS, names.graph)
        if (folder / _RELEVANCE).exists():
            self._relevance = Space(folder / _RELEVANCE, names.graph)
        self._extractor = Extractor(names.graph, self._space.codes, self._relevance.codes, settings)
        self.vectors: Array = self._space.vectors
        """A unit row for each node, in float16; zeros where Numberbatch has no word of its name."""
        self.fact_numbers = self._extractor.fact_numbers
        """The length of `hidden`: removed facts keep their numbers."""

    def concepts(self, questions: Sequence[tuple[str, Sequence[str]]]) -> list[Seeds]:
        return self.seeds(self.candidates(questions))

    def candidates(self, questions: Iterable[tuple[str, Sequence[str]]]) -> list[Candidates]:
        """The costly step, which no threshold changes."""
        found = []
        for chunk in chunks(questions, _QUESTIONS_AT_ONCE):
            stems = list(dict.fromkeys(question for question, _ in chunk))
            options = list(dict.fromkeys(choice for _, choices in chunk for choice in choices))
            in_stem = dict(zip(stems, self._finder.in_questions(stems), strict=True))
            in_option = dict(zip(options, self._finder.in_choices(options), strict=True))
            texts = [*stems, *options]
            vectors = dict(zip(texts, self._relevance.embed(texts).astype(np.float16), strict=True))
            for question, choices in chunk:
                own = np.array([vectors[text] for text in (question, *choices)])
                found.append(Candidates(in_stem[question], [in_option[each] for each in choices], own))
        return found

    def seeds(self, candidates: Sequence[Candidates]) -> list[Seeds]:
        return [seeds_of(each, self._settings) for each in candidates]

    def subgraphs(self, seeds: Seeds, hidden: Array | None = None) -> list[PairGraph]:
        """One for each choice. `hidden` has a flag for each fact number; flagged facts do not exist."""
        return self._extractor.subgraphs(seeds, hidden)

    @cached_property
    def _finder(self) -> Finder:
        concepts = _method(self._settings, has_t5=(self._folder / _T5).exists())
        generate: Generate | None = None
        if concepts == "t5":
            if not (self._folder / _T5).exists():
                raise HoptrailError("This model was trained without T5; train it again with concepts=t5.")
            from hoptrail.grounding.t5 import ConceptWriter

            generate = ConceptWriter(self._folder / _T5, self._settings.t5_beams).write
        space = None if concepts == "dictionary" else self._space
        return Finder(self._names, Rarity.load(self._folder), space, generate)


def _method(settings: GroundingSettings, has_t5: bool) -> str:
    concepts = settings.concepts if settings.concepts != "auto" else "t5" if has_t5 else "dictionary"
    if concepts != "dictionary":
        parser.check_installed(concepts)
    return concepts
