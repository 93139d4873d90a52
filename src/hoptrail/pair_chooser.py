"""Choosing with a KB's `gatv2` model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError

from hoptrail.arrays import Array
from hoptrail.cards import current_card
from hoptrail.choosing.limits import checked_choices, plain, plain_choices
from hoptrail.choosing.results import Basis, ChoiceResult, ScoredChoice
from hoptrail.choosing.scoring import add_evidence
from hoptrail.folder import Manifest, damaged, part_folder
from hoptrail.grounding.grounder import Grounder
from hoptrail.grounding.kernels import CHOICE
from hoptrail.grounding.subgraphs import PairGraph
from hoptrail.linking.names import Names
from hoptrail.models.pair_graphs import joined
from hoptrail.models.pair_model import PairModel
from hoptrail.models.settings import Gatv2Settings
from hoptrail.pair_teaching import GROUNDING
from hoptrail.runtime.citing import Finding, cite
from hoptrail.snapshot import PAIR_MODEL
from hoptrail.training.devices import best_device, making_on

_FACTS_TRIED = 5
_LEAST_EFFECT = 1e-3  # of a logit


class PairChooser:
    def __init__(self, root: Path, manifest: Manifest, names: Names) -> None:
        card = current_card(root, manifest, PAIR_MODEL)
        folder = part_folder(root, manifest.models[PAIR_MODEL])
        self._graph, self._files, self._device = names.graph, manifest.files, best_device()
        try:
            settings = Gatv2Settings(**card["settings"])
            self._grounder = (
                None if settings.graph == "none" else Grounder(folder / GROUNDING, names, settings)
            )
            width = self._grounder.vectors.shape[1] if self._grounder else 0
            self._model = PairModel.open(folder, width, 2 * len(card["relations"]), settings)
        except (OSError, ValueError, EOFError, TypeError, RuntimeError, SafetensorError) as error:
            raise damaged(root, str(error).partition("\n")[0]) from None
        learned = {name: number for number, name in enumerate(card["relations"])}
        self._learned = np.array(
            [learned.get(each.id, -1) for each in names.graph.schema.relations], np.int32
        )
        self._model.network.to(self._device)

    def choose_each(self, questions: Iterable[tuple[str, Sequence[str]]]) -> Iterator[ChoiceResult]:
        return (self.choose(question, choices) for question, choices in questions)

    def choose(self, question: str, choices: Sequence[str]) -> ChoiceResult:
        given = checked_choices(question, choices)
        asked = (plain(question), list(dict.fromkeys(plain_choices(given))))
        scored = [ScoredChoice(text) for text in asked[1]]
        with torch.no_grad(), making_on(self._device):
            texts = self._model.texts([asked])
            read = self._model.network.read(texts.batch(np.arange(len(scored))) if texts else None)
            if self._grounder:
                graphs = self._grounder.subgraphs(self._grounder.concepts([asked])[0])
                scores = self._with_evidence(read, graphs, self._grounder.vectors, scored)
            else:
                scores = self._model.network(read, None)
        chances = scores.double().softmax(dim=0).numpy(force=True)
        best = scored[chances.argmax()]
        basis: Basis = "related" if best.evidence else "text" if np.ptp(chances) > 1e-6 else "none"
        return ChoiceResult.of(question, given, scored, chances, basis)

    def _with_evidence(
        self, read: list[torch.Tensor], graphs: list[PairGraph], vectors: Array, scored: list[ScoredChoice]
    ) -> torch.Tensor:
        """The scores. A fact is evidence for a choice if the score falls when that fact is left out."""
        graphs = [replace(each, facts=each.facts[self._learned[each.facts[:, 1]] >= 0]) for each in graphs]
        trials = [(pair, row) for pair, graph in enumerate(graphs) for row in _likeliest_facts(graph)]
        lesser = [replace(graphs[pair], facts=np.delete(graphs[pair].facts, row, 0)) for pair, row in trials]
        pairs = torch.tensor([*range(len(graphs)), *(pair for pair, _ in trials)])
        batch = joined([self._as_learned(each) for each in graphs + lesser], vectors)
        scores: torch.Tensor = self._model.network([each[pairs] for each in read], batch)
        effects = (scores[pairs] - scores)[len(graphs) :].tolist()
        for effect, (pair, row) in sorted(zip(effects, trials, strict=True), reverse=True):
            if effect >= _LEAST_EFFECT:
                nodes, (head, relation, tail, citation) = graphs[pair].nodes, graphs[pair].facts[row].tolist()
                fact = (nodes.item(head), relation, nodes.item(tail), citation)
                add_evidence(
                    scored[pair], cite(self._graph, self._files, [Finding(fact[0], 0, False, [fact])])
                )
        return scores[: len(graphs)]

    def _as_learned(self, graph: PairGraph) -> PairGraph:
        """A later `build` may have numbered the relations in another order."""
        facts = graph.facts.copy()
        facts[:, 1] = self._learned[facts[:, 1]]
        return replace(graph, facts=facts)


def _likeliest_facts(graph: PairGraph) -> list[int]:
    """Those at the choice's concepts: first if they reach the question's, and then by relevance."""
    ends = graph.facts[:, [0, 2]]
    roles = np.bitwise_or.reduce(graph.roles[ends], axis=1)
    order = np.lexsort((-graph.relevance[ends].sum(axis=1), roles == CHOICE))
    return order[roles[order] & CHOICE > 0][:_FACTS_TRIED].tolist()  # type: ignore[no-any-return]
