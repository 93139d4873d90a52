"""Teaching `question-gcn` and `embedkgqa` from questions with answers."""

import logging
import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from hoptrail.arrays import Array
from hoptrail.errors import HoptrailError
from hoptrail.formats.questions import Example
from hoptrail.graph.kernels import MAX_STEPS
from hoptrail.linking.linker import Linker
from hoptrail.linking.names import Names
from hoptrail.linking.question import Question
from hoptrail.models.question_encoder import (
    HYPOTHESES,
    Query,
    Vocabulary,
    first_hypothesis,
    starts_of,
    tokenise,
)
from hoptrail.models.question_gcn import QuestionGcn
from hoptrail.models.question_models import QuestionModel
from hoptrail.models.settings import GCN_HOPS, GcnSettings, QuestionSettings
from hoptrail.progress import track
from hoptrail.retrieval.subgraph import Subgraph, extract
from hoptrail.training.loop import fit, seeded, shuffled
from hoptrail.training.mentions import OUT_OF_REACH, answer_nodes, link_examples
from hoptrail.training.stopping import LEAST_TO_HOLD_OUT, MOST_WATCHED, EarlyStopping

log = logging.getLogger(__name__)

_LEAST_BATCHES_AN_EPOCH = 10
_SHARE_WITHIN_HOPS = 0.98


class Teacher:
    """Studies the examples at once, so that a fault in them shows before any embeddings are trained."""

    def __init__(
        self,
        names: Names,
        examples: Sequence[Example],
        dev: Sequence[Example],
        settings: QuestionSettings,
        seed: int,
    ) -> None:
        self._names, self._seed, self._chance = names, seed, np.random.default_rng(seed)
        examples = self._shuffled([each for each in examples if each.answers])
        self._card: dict[str, Any] = {"examples": len(examples), "scores": {}}
        if not dev and len(examples) >= LEAST_TO_HOLD_OUT:
            held = min(len(examples) // 10, MOST_WATCHED)
            dev, examples = examples[:held], examples[held:]
        self._dev = self._shuffled([each for each in dev if each.answers])[:MOST_WATCHED]
        self._phrasing, self._linked = link_examples(names, examples)
        distances = [each.distance for each in self._linked if each.distance < OUT_OF_REACH] or [MAX_STEPS]
        needed = int(np.quantile(distances, _SHARE_WITHIN_HOPS, method="higher"))
        most = GCN_HOPS if isinstance(settings, GcnSettings) else MAX_STEPS
        self._settings = settings = replace(settings, hops=settings.hops or min(needed, most))
        self._subgraphs: list[Subgraph] = []
        problem = "no name in the question, or no answer, is in the graph"
        if isinstance(settings, GcnSettings):
            self._keep_those_within_reach(settings)
            problem = f"no answer is in the {settings.hops}-hop subgraph of a name in the question"
        if not self._linked:
            raise HoptrailError(f"There is nothing to learn from: in every example, {problem}.")
        if unused := len(examples) - len(self._linked):
            log.warning("%d of %d examples are unused, since %s.", unused, len(examples), problem)

    def _shuffled(self, examples: list[Example]) -> list[Example]:
        return [examples[place] for place in self._chance.permutation(len(examples))]

    def _keep_those_within_reach(self, settings: GcnSettings) -> None:
        kept = []
        for each in track(self._linked, "Gathering subgraphs"):
            subgraph = extract(self._names.graph, starts_of(each.hypothesis), settings.hops, settings.cap)
            if np.isin(each.answers, subgraph.nodes).any():
                kept.append(each)
                self._subgraphs.append(subgraph.thinned(each.answers, settings.training_cap, self._chance))
        self._card["scores"]["answer_in_subgraph"] = len(kept) / max(1, len(self._linked))
        self._linked = kept

    def teach(self, folder: Path) -> dict[str, Any]:
        """Write a model into `folder`, which holds the graph embeddings, and give its card."""
        settings, linked = self._settings, self._linked
        wordings = {each.hypothesis.wording for each in linked}
        vocabulary = Vocabulary(sorted({token for wording in wordings for token in tokenise(wording)}))
        queries = [vocabulary.query(each.hypothesis) for each in linked]
        epoch = max(math.ceil(len(linked) / settings.batch_size), _LEAST_BATCHES_AN_EPOCH)

        def loss_of(batch: Array) -> torch.Tensor:
            asked, answers = [queries[each] for each in batch], [linked[each].answers for each in batch]
            if isinstance(model.network, QuestionGcn):
                return model.network.loss(asked, answers, [self._subgraphs[each] for each in batch])
            return model.network.loss(asked, answers)

        with seeded(self._seed):
            model = QuestionModel.untrained(folder, self._names.graph, settings, vocabulary, self._phrasing)
            stopping = self._stopping(model, epoch)
            fit(
                model.network,
                loss_of,
                shuffled(len(linked), settings.batch_size, self._chance),
                settings.epochs * epoch,
                settings.learning_rate,
                "Learning from the examples",
                optimizer=torch.optim.Adam(model.network.parameters(), fused=True),
                stopping=stopping,
            )
        model.save(folder)
        if stopping:
            self._card["scores"]["dev_acc"] = stopping.best
        return self._card | {"settings": asdict(settings)}

    def _stopping(self, model: QuestionModel, epoch: int) -> EarlyStopping | None:
        """By ACC on the dev questions, which are linked without their answers, as any question is."""
        linker = Linker(self._names, model.phrasing, ())
        queries: list[Query] = []
        answers = []
        for example in self._dev:
            if hypothesis := first_hypothesis(linker.propose(Question(example.question), HYPOTHESES)):
                queries.append(model.vocabulary.query(hypothesis))
                answers.append(answer_nodes(self._names, example))

        def acc() -> float:
            pairs = zip(model.network.predict(queries), answers, strict=True)
            return sum(int(np.isin(found.nodes[:1], own).any()) for found, own in pairs) / len(self._dev)

        return EarlyStopping(acc, epoch, self._settings.patience) if queries else None
