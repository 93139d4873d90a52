"""The way from a question and its choices to a result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import orjson

from hoptrail.arrays import Array
from hoptrail.choosing.case import Case
from hoptrail.choosing.claims import find_claims
from hoptrail.choosing.extremes import find_extreme
from hoptrail.choosing.hints import Hints
from hoptrail.choosing.limits import checked_choices
from hoptrail.choosing.meaning import open_meaning
from hoptrail.choosing.results import Basis, ChoiceResult, ScoredChoice
from hoptrail.choosing.scoring import Scorer, add_evidence
from hoptrail.choosing.sentences import open_sentences
from hoptrail.choosing.stated import Stated, find_spelled_out, find_stated
from hoptrail.choosing.text_model import text_model_name
from hoptrail.choosing.weights import MODEL, Weights, softmax
from hoptrail.folder import Manifest, card_in, damaged, part_folder
from hoptrail.linking.names import Names

if TYPE_CHECKING:
    from hoptrail.runtime.answerer import Answerer

_LEAST_DOUBT = 0.001
_SURE = 0.7
_MOST_RULED_OUT = 0.9
_COMMON_SHARE = 0.8
_MOST_COMMON_WORDS_READ = 2
_EVERYDAY_WORDS = (
    "find",
    "keep",
    "often",
    "usually",
    "carry",
    "quickly",
    "useful",
    "borrow",
    "polite",
    "tired",
)

_Outcome = tuple[Array, list[ScoredChoice], Basis]


class Chooser:
    def __init__(self, root: Path, manifest: Manifest, names: Names, paths: "Answerer | None") -> None:
        self._names, self._paths = names, paths
        weights, trained_with, meaning = Weights(), None, None
        try:
            if part := manifest.models.get(MODEL):
                card = card_in(part_folder(root, part))
                trained_with = card["choice"]["encoder"]
                weights = Weights(**orjson.loads((part_folder(root, part) / "weights.json").read_bytes()))
                meaning = (
                    open_meaning(part_folder(root, part), manifest.sentences) if weights.meaning else None
                )
            sentences, text_model = open_sentences(root, manifest), text_model_name(trained_with)
            self._scorer = Scorer(names.graph, manifest.files, sentences, weights, text_model, meaning)
        except Exception as error:  # ONNX Runtime and tokenizers raise plain Exception for a bad file
            raise damaged(root, str(error).partition("\n")[0]) from None

    def choose_each(self, questions: Iterable[tuple[str, Sequence[str]]]) -> Iterator[ChoiceResult]:
        return (self.choose(question, choices) for question, choices in questions)

    def choose(self, question: str, choices: Sequence[str]) -> ChoiceResult:
        given = checked_choices(question, choices)
        case = Case(self._names, question, given)
        stated = self._stated(self._paths, case) if self._paths and self._is_query(case) else None
        is_sure = stated and stated.proofs and stated.confidence >= _SURE
        if stated and not is_sure and self._is_common_knowledge(case):
            stated = None
        found = [] if stated and stated.proofs else self._scorer.gather(case)
        if stated is None or stated.is_empty:
            stated = find_spelled_out(self._scorer, self._names, case, found) or stated
        elif stated.confidence >= _SURE:  # of another answer, so links to the choices are beside the point
            found = [[hints for hints in own if not hints.kind.is_link] for own in found]
        if stated and stated.proofs:
            probabilities, distinct, basis = self._by_facts(case, stated)
        else:
            probabilities, distinct, basis = self._by_hints(case, found, stated.confidence if stated else 0.0)
        result = ChoiceResult.of(question, given, distinct, probabilities, basis)
        return replace(result, reading=stated.reading) if stated else result

    def _stated(self, paths: "Answerer", case: Case) -> Stated | None:
        names = self._names
        if self._has_everyday_words:  # too much is true that such a graph does not state
            return find_stated(paths, names, case, may_reread=False)
        return (
            find_claims(paths, names, case)
            or find_extreme(paths, self._scorer, names, case)
            or find_stated(paths, names, case, may_reread=True)
        )

    def _is_query(self, case: Case) -> bool:
        """Where every word is a node, a longer text of such words has countless readings and no sure one."""
        is_wordy = len(case.name_spans) > _MOST_COMMON_WORDS_READ
        return not (is_wordy and self._has_everyday_words and self._is_common_knowledge(case))

    @cached_property
    def _has_everyday_words(self) -> bool:
        """Whether this is a graph of the language itself, and not just one written in lower case."""
        held = sum(bool(self._names.nodes(word)) for word in _EVERYDAY_WORDS)
        return held >= _COMMON_SHARE * len(_EVERYDAY_WORDS)

    def _is_common_knowledge(self, case: Case) -> bool:
        """Whether the question's words are nodes, and none is a proper name.

        No graph lists everything that cuts paper, so the answers that it has rule out no others. And
        where any word may be a name, an unsure reading is often wrong.
        """
        labels = (self._names.graph.identify(concept.node)[1] for concept in case.concepts)
        return self._scorer.coverage(case).share([]) >= _COMMON_SHARE and all(
            label.islower() or label.isdigit() for label in labels
        )

    def _by_facts(self, case: Case, stated: Stated) -> _Outcome:
        """The text model only ranks the stated choices, where there are several."""
        choices = [ScoredChoice(text) for text in case.choices]
        for place, answers in stated.proofs.items():
            add_evidence(choices[place], answers)
        places = sorted(stated.proofs)
        shares = softmax(self._scorer.text(case.question, [case.choices[place] for place in places]))
        doubt = max(1 - stated.confidence, _LEAST_DOUBT)
        probabilities = np.full(len(choices), doubt / len(choices))
        probabilities[places] += (1 - doubt) * shares
        return probabilities, choices, "stated"

    def _by_hints(self, case: Case, found: list[list[Hints]], ruled_out: float) -> _Outcome:
        """`ruled_out` is the confidence that the facts answer the question with none of the choices."""
        parts, choices = self._scorer.score(case, found)
        scores = parts.sum(axis=1)
        best = choices[scores.argmax()]
        basis: Basis = "related" if best.evidence or best.sentences else "text" if np.ptp(scores) else "none"
        even = 0.0 if best.sentences else min(ruled_out, _MOST_RULED_OUT)
        return even / len(choices) + (1 - even) * softmax(scores), choices, basis
