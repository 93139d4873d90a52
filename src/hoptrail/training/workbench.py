"""What is costly to work out about questions with choices, kept in a folder for the next run."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from hoptrail.arrays import Array
from hoptrail.cache import digest, made_once
from hoptrail.formats.choices import ChoiceExample
from hoptrail.grounding.candidates import Candidates, Seeds, load_candidates, save_candidates
from hoptrail.grounding.grounder import Grounder, PairGraph, prepare
from hoptrail.grounding.settings import GroundingSettings
from hoptrail.linking.names import Names
from hoptrail.models.pair_model import PairModel, PairSet, pair_places
from hoptrail.models.pair_texts import Asked, PairTexts
from hoptrail.models.settings import Gatv2Settings
from hoptrail.progress import track
from hoptrail.training.devices import best_device, making_on, placed
from hoptrail.training.loop import seeded
from hoptrail.training.stopping import LEAST_TO_HOLD_OUT, MOST_WATCHED

_FINDING = ("concepts", "vectors", "relevance_encoder", "t5")
"""How the names begin of the settings that decide which phrases are found."""
_GRAPH_SETS_KEPT = 6


@dataclass(frozen=True, slots=True)
class Split:
    """Some of a pool of questions. Splits of one pool share the work that was done on it."""

    pool: Sequence[ChoiceExample]
    places: Array

    @classmethod
    def whole(cls, pool: Sequence[ChoiceExample]) -> "Split":
        return cls(pool, np.arange(len(pool)))

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, chosen: Array | slice) -> "Split":
        return Split(self.pool, self.places[chosen])

    def examples(self) -> list[ChoiceExample]:
        return [self.pool[place] for place in self.places]

    def answers(self) -> Array:
        return np.array([each.answer for each in self.examples()], np.int64)

    def contents(self) -> tuple[list[Asked], Array]:
        return asked(self.examples()), self.answers()

    def sample(self, count: int, seed: int) -> "Split":
        return self[np.random.default_rng(seed).permutation(len(self))[:count]]

    def with_some_held_out(self, chance: np.random.Generator) -> "tuple[Split, Split]":
        """The rest, and those held out: none, if there are too few to judge a model by."""
        count = min(len(self) // 10, MOST_WATCHED) if len(self) >= LEAST_TO_HOLD_OUT else 0
        mixed = self[chance.permutation(len(self))]
        return mixed[count:], mixed[:count]


class Workbench:
    """Concepts are found with what `corpus`, the training questions, teaches."""

    def __init__(self, folder: Path, names: Names, corpus: Split, encoder: str, seed: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.names, self.encoder = folder, names, encoder
        self._corpus, self._seed = corpus.examples(), seed
        self.recipe = digest([each.folder.name for each in names.graph.segments], asked(self._corpus), seed)
        self._grounder: tuple[list[object], Grounder] | None = None
        self._candidates: dict[Path, list[Candidates]] = {}
        self._tokenised: dict[str, PairTexts | None] = {}
        self._graphs: dict[str, dict[int, list[PairGraph]]] = {}

    def grounding(self, settings: Gatv2Settings) -> Path:
        finding = {name: value for name, value in settings.stamped().items() if name.startswith(_FINDING)}
        return made_once(
            self.folder / f"grounding-{digest(self.recipe, finding)}",
            lambda folder: prepare(self.names, self._corpus, settings, self._seed, folder),
        )

    def grounder(self, settings: Gatv2Settings) -> Grounder:
        if self._grounder is None or self._grounder[0] != _cutting(settings):
            self._grounder = _cutting(settings), Grounder(self.grounding(settings), self.names, settings)
        return self._grounder[1]

    def model(self, settings: Gatv2Settings, seed: int) -> PairModel:
        width = 0 if settings.graph == "none" else self.grounder(settings).vectors.shape[1]
        with seeded(seed):
            return PairModel(self.encoder, width, 2 * len(self.names.graph.schema.relations), settings)

    def candidates(self, split: Split, settings: Gatv2Settings) -> list[Candidates]:
        grounder, questions = self.grounder(settings), asked(split.pool)
        folder = self.folder / f"candidates-{digest(self.grounding(settings).name, questions)}"
        if folder not in self._candidates:
            shown = track(questions, "Finding concepts")
            made_once(folder, lambda draft: save_candidates(draft, grounder.candidates(shown)))
            self._candidates[folder] = load_candidates(folder)
        return [self._candidates[folder][place] for place in split.places]

    def seeds(self, split: Split, settings: Gatv2Settings) -> list[Seeds]:
        return self.grounder(settings).seeds(self.candidates(split, settings))

    def pairs(
        self, split: Split, model: PairModel, settings: Gatv2Settings, hidden: Array | None = None
    ) -> PairSet:
        texts, places = self._texts(split.pool, model, settings), pair_places(asked(split.pool))
        pairs = [places[each] for each in split.places]
        if settings.graph == "none":
            return PairSet(texts, pairs, [], np.empty(0))
        grounder = self.grounder(settings)
        key = digest(_cutting(settings), asked(split.pool), None if hidden is None else np.packbits(hidden))
        graphs = self._graphs[key] = self._graphs.pop(key, {})
        if len(self._graphs) > _GRAPH_SETS_KEPT:
            del self._graphs[next(iter(self._graphs))]
        new = split[~np.isin(split.places, list(graphs))]
        for place, seeds in zip(
            new.places, track(self.seeds(new, settings), "Gathering subgraphs"), strict=True
        ):
            graphs[place] = grounder.subgraphs(seeds, hidden)
        return PairSet(texts, pairs, [graphs[place] for place in split.places], grounder.vectors)

    def _texts(
        self, pool: Sequence[ChoiceExample], model: PairModel, settings: Gatv2Settings
    ) -> PairTexts | None:
        key = digest(asked(pool), settings.text, settings.tokens, settings.tuned_layers)
        if key not in self._tokenised:
            texts, encoder = model.texts(asked(pool)), model.network.text
            if texts and encoder and encoder.frozen_layers:
                with placed(encoder, device := best_device()), making_on(device):
                    texts.remember_frozen(encoder, self.folder)
            self._tokenised[key] = texts
        return self._tokenised[key]


def _cutting(settings: Gatv2Settings) -> list[object]:
    """The settings that decide a pair's subgraph."""
    return [getattr(settings, each.name) for each in fields(GroundingSettings)]


def asked(examples: Sequence[ChoiceExample]) -> list[Asked]:
    return [(each.question, each.choices) for each in examples]
