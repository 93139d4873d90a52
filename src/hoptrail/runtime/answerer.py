"""The way from a question to its result: link, read, rank, and answer or say why not."""

import math
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from hoptrail.errors import HoptrailError
from hoptrail.linking.linker import Linker, Proposals
from hoptrail.linking.names import Names
from hoptrail.linking.question import Hypothesis, Question
from hoptrail.linking.strays import StrayFinder
from hoptrail.linking.tops import find_top
from hoptrail.results import Result
from hoptrail.retrieval.reading import Reading
from hoptrail.runtime.calibration import calibrate
from hoptrail.runtime.clauses import has_several_questions
from hoptrail.runtime.heads import Verdict
from hoptrail.runtime.namesakes import run, same_answers
from hoptrail.runtime.quantities import in_asked_unit, unit_clash
from hoptrail.runtime.ranking import Ranking, final_verdict, rank
from hoptrail.runtime.reader import Reader
from hoptrail.runtime.report import Reporter
from hoptrail.runtime.restrictions import dropped_restriction
from hoptrail.runtime.warming import warm_kernels
from hoptrail.words import HAN

if TYPE_CHECKING:
    from hoptrail.inference.inferrer import Inferrer

_HYPOTHESES = 5
# A hypothesis scores by the linker's gain, the model's belief in its mentions, and its fit to the graph.
_LINKER_WEIGHT = 0.6
_FIT_WEIGHT = 0.5
_MISLINKED_FLOOR = 0.02
_REFUSAL_FIT = 0.02
# A hypothesis is read only if it could come this close, in nats, to the best one so far.
_WORTH_READING = 1.5
_SURELY_A_NAME = 4.0


@dataclass(slots=True)
class _Case:
    question: Question
    proposals: Proposals
    rankings: list[tuple[float, Ranking]] = field(default_factory=list)

    def next_hypothesis(self) -> Hypothesis | None:
        if self.proposals.unmatched or len(self.rankings) == len(self.proposals.hypotheses):
            return None
        hypothesis = self.proposals.hypotheses[len(self.rankings)]
        best = max((score for score, _ in self.rankings), default=-math.inf)
        return hypothesis if _LINKER_WEIGHT * hypothesis.gain > best - _WORTH_READING else None

    def best(self) -> tuple[float, Ranking]:
        return max(self.rankings, key=lambda each: each[0])

    def add(self, ranking: Ranking) -> None:
        linked = 1 - ranking.verdicts[Verdict.MISLINKED] + _MISLINKED_FLOOR
        fit = (
            ranking.verdicts[Verdict.READABLE] * ranking.fit
            + (1 - ranking.verdicts[Verdict.READABLE]) * _REFUSAL_FIT
        )
        score = _LINKER_WEIGHT * ranking.hypothesis.gain + math.log(linked) + _FIT_WEIGHT * math.log(fit)
        self.rankings.append((score, ranking))


class Answerer:
    def __init__(self, names: Names, reader: Reader, files: list[str]) -> None:
        self.reader = reader
        self._graph = names.graph
        self._linker = Linker(names, reader.phrasing, reader.person_steps)
        self._strays = StrayFinder(reader.phrasing, names.graph.schema.relations)
        self._taught = frozenset(reader.phrasing.taught)
        self._files = files
        self._reporter = Reporter(names.graph, files)

    def inferring(self, inferrer: "Inferrer") -> "Answerer":
        """The same, but it adds the answers that `inferrer` finds likely."""
        other = copy(self)
        other._reporter = Reporter(self._graph, self._files, inferrer)
        return other

    def warm_up(self) -> None:
        name = self._graph.identify(0)[0]
        self.answer([f"[{name}]", f"[{name} x]"], 1)
        warm_kernels(self._graph, self.reader)

    def answer(self, texts: Sequence[str], top: int) -> list[Result]:
        return [self._decide(case, top) for case in self._weigh(texts)]

    def read(self, text: str) -> tuple[Reading, float] | None:
        """The reading by which a question is answered, and the confidence."""
        (case,) = self._weigh([text])
        if (result := self._decide(case, 1)).status != "answered":
            return None
        return case.best()[1].candidates[0].outcome.reading, result.confidence

    def answer_as(self, text: str, reading: str, top: int = 0) -> Result:
        """The answers to the one of the question's readings that is described as `reading`."""
        (case,) = self._weigh([text])
        for _, ranking in sorted(case.rankings, key=lambda each: -each[0]):
            for candidate in (
                *ranking.candidates,
                *(run(self._graph, each, ranking.starts) for _, each in ranking.spares),
            ):
                if candidate and candidate.outcome.reading.describe(self._graph) == reading:
                    chosen = replace(ranking, candidates=[candidate], spares=[])
                    return self._reporter.outcome(case.question, chosen, 1.0, 1.0, top)
        raise HoptrailError("That is not one of this question's readings; ask it again, and pick from those.")

    def _weigh(self, texts: Sequence[str]) -> list[_Case]:
        return [self._as_a_top(case) or case for case in self._ranked(map(Question, texts))]

    def _as_a_top(self, case: _Case) -> _Case | None:
        """As "the three oldest", unless the number is part of a name or there is no superlative."""
        if not (top := find_top(case.question.words)) or not case.rankings:
            return None
        names = (each for each in case.best()[1].hypothesis.mentions if not each.literal)
        if any(
            each.first < top.words.stop and top.words.start < each.end and each.end - each.first > 1
            for each in names
        ):
            return None
        (other,) = self._ranked([case.question.asking_for(top)])
        candidates = other.best()[1].candidates if other.rankings else []
        return other if candidates and candidates[0].outcome.reading.pick else None

    def _ranked(self, questions: Iterable[Question]) -> list[_Case]:
        waiting = cases = [_Case(each, self._linker.propose(each, _HYPOTHESES)) for each in questions]
        while pairs := [(case, hypothesis) for case in waiting if (hypothesis := case.next_hypothesis())]:
            read = self.reader.read([hypothesis.wording for _, hypothesis in pairs])
            for (case, hypothesis), interpretations in zip(pairs, read, strict=True):
                case.add(rank(self._graph, self.reader.types, hypothesis, interpretations))
            waiting = [case for case, _ in pairs]
        return cases

    def _decide(self, case: _Case, top: int) -> Result:
        question, proposals, report = case.question, case.proposals, self._reporter
        if question.is_too_long:
            return report.too_long(question)
        if not case.rankings:
            return report.unknown_name(question, proposals.unmatched[0], proposals.unclear)
        score, ranking = case.best()
        mentions = ranking.hypothesis.mentions
        if not self.reader.encoder.reads_chinese and any(map(HAN.match, ranking.hypothesis.wording)):
            reason = "This KB's encoder cannot read Chinese; train it with a multilingual --encoder."
            return Result(question.text, "unknown", reason, "unsupported")
        if has_several_questions(self._graph, question, ranking.hypothesis):
            reason = "This is more than one question; ask them one at a time."
            return Result(question.text, "unknown", reason, "unsupported")
        stray = self._strays.find(question, mentions, proposals.unclear)
        is_unsupported = ranking.verdicts[Verdict.UNSUPPORTED] == max(ranking.verdicts)
        if stray and not (stray[0].isdigit() and is_unsupported):
            return report.unknown_name(question, stray, proposals.unclear)
        wording = ranking.hypothesis.wording
        unfamiliar = max(0, self._strays.count_unfamiliar(wording) - ranking.names_new_relation)
        verdict = final_verdict(self._graph, ranking, unfamiliar)
        skips_a_name = not mentions and proposals.hypotheses[0].gain > _SURELY_A_NAME
        if verdict == Verdict.MISLINKED or (verdict and not mentions) or skips_a_name:
            return report.no_entity(question, self._strays.least_usual(question), proposals.unclear)
        if verdict or not ranking.candidates:
            return report.refusal(question, ranking, verdict)
        if clash := unit_clash(self._graph, ranking):
            return replace(
                report.refusal(question, ranking, Verdict.UNSUPPORTED), reason=clash, alternatives=[]
            )
        best = ranking.candidates[0]
        if dropped := dropped_restriction(self._graph, wording, best.outcome.reading, self._taught):
            return replace(report.refusal(question, ranking, Verdict.UNSUPPORTED), reason=dropped)
        rivals = sum(
            math.exp(other_score - score) * other.verdicts[Verdict.READABLE]
            for other_score, other in case.rankings
            if other is not ranking
            and other.candidates
            and not same_answers(other.candidates[0].outcome, best.outcome)
        )
        certainty = ranking.verdicts[Verdict.READABLE] / (1 + rivals)
        has_had_examples = bool(self.reader.card["examples"])
        confidence = calibrate(
            self._graph.schema, ranking, certainty * best.weight, unfamiliar, has_had_examples
        )
        result = report.outcome(question, ranking, certainty, confidence, top)
        if result.status == "answered" and (value := in_asked_unit(self._graph, ranking)) is not None:
            result.value = value
        return result
