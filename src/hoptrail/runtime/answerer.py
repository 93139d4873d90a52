"""The way from a question to its result: link, read, rank, and answer or say why not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from hoptrail.linking.linker import Linker, Proposals
from hoptrail.linking.names import Names
from hoptrail.linking.question import Hypothesis, Question
from hoptrail.results import Result
from hoptrail.runtime.ranking import Ranking, rank
from hoptrail.runtime.reader import Reader
from hoptrail.runtime.report import Reporter
from hoptrail.runtime.verdict import Verdict
from hoptrail.words import HAN

MAX_QUESTION_CHARACTERS = 500

_HYPOTHESES = 5
_LINKER_WEIGHT = 0.6
_FIT_WEIGHT = 0.5
_MISLINKED_FLOOR = 0.02
_REFUSAL_FIT = 0.02
# A hypothesis is read only if it could come this close, in nats, to the best one so far.
_WORTH_READING = 1.5
_LEAST_CONFIDENCE = 0.4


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

    def add(self, ranking: Ranking) -> None:
        linked = 1 - ranking.verdicts[Verdict.MISLINKED] + _MISLINKED_FLOOR
        fit = (
            ranking.verdicts[Verdict.PATH] * ranking.fit + (1 - ranking.verdicts[Verdict.PATH]) * _REFUSAL_FIT
        )
        score = _LINKER_WEIGHT * ranking.hypothesis.gain + math.log(linked) + _FIT_WEIGHT * math.log(fit)
        self.rankings.append((score, ranking))


class Answerer:
    def __init__(self, names: Names, reader: Reader, files: list[str]) -> None:
        self.reader = reader
        self._graph = names.graph
        self._linker = Linker(names, reader.phrasing, reader.person_steps)
        self._reporter = Reporter(names.graph, files)

    def answer(self, questions: Sequence[str], top: int) -> list[Result]:
        refusals = [self._refuse_unread(text) for text in questions]
        cases = []
        for text, refusal in zip(questions, refusals, strict=True):
            if not refusal:
                question = Question(text)
                cases.append(_Case(question, self._linker.propose(question, _HYPOTHESES)))
        waiting = cases
        while pairs := [(case, hypothesis) for case in waiting if (hypothesis := case.next_hypothesis())]:
            read = self.reader.read([hypothesis.wording for _, hypothesis in pairs])
            for (case, hypothesis), interpretations in zip(pairs, read, strict=True):
                case.add(rank(self._graph, hypothesis, interpretations))
            waiting = [case for case, _ in pairs]
        decided = (self._decide(case, top) for case in cases)
        return [refusal or next(decided) for refusal in refusals]

    def _refuse_unread(self, text: str) -> Result | None:
        if len(text) > MAX_QUESTION_CHARACTERS:
            return Result(
                text, "unknown", f"The question is over {MAX_QUESTION_CHARACTERS} characters long.", "limit"
            )
        return None

    def _decide(self, case: _Case, top: int) -> Result:
        question, proposals, report = case.question, case.proposals, self._reporter
        if proposals.unmatched:
            return report.unknown_name(question, proposals.unmatched[0], proposals)
        if not case.rankings:
            return report.unknown_name(question, self._stray_name(question, None), proposals)
        score, ranking = max(case.rankings, key=lambda each: each[0])
        if stray := self._stray_name(question, ranking.hypothesis):
            return report.unknown_name(question, stray, proposals)
        if not self.reader.encoder.reads_chinese and any(map(HAN.match, ranking.hypothesis.wording)):
            reason = "This KB's encoder cannot read Chinese; train it with a multilingual --encoder."
            return Result(question.text, "unknown", reason, "unsupported")
        verdict = max(Verdict, key=ranking.verdicts.__getitem__)
        if verdict == Verdict.MISLINKED:
            return report.unknown_name(question, None, proposals)
        if verdict != Verdict.PATH:
            return report.refusal(question, ranking, verdict)
        starts = ranking.candidates[0].outcome.reading
        rivals = sum(
            math.exp(other_score - score) * other.verdicts[Verdict.PATH]
            for other_score, other in case.rankings
            if other.candidates[0].outcome.reading != starts
        )
        certainty = ranking.verdicts[Verdict.PATH] / (1 + rivals)
        return report.outcome(question, ranking, certainty, _LEAST_CONFIDENCE, top)

    def _stray_name(self, question: Question, hypothesis: Hypothesis | None) -> str | None:
        """Capitalised words or numbers that no mention covers. To answer would be to ignore them."""
        covered = {
            place
            for each in (hypothesis.mentions if hypothesis else ())
            for place in range(each.first, each.end)
        }
        for words in question.quoted():
            if words and covered.isdisjoint(words) == (hypothesis is None) and not covered.issuperset(words):
                return question.text[slice(*question.span(words.start, words.stop))]
        stray = [
            place
            for place, word in enumerate(question.words)
            if (question.capitals[place] or word[0].isdigit())
            and place not in covered
            and not self.reader.phrasing.has_met(word)
        ]
        if not stray:
            return None
        first = end = stray[0]
        while first and question.capitals[first - 1]:
            first -= 1
        while end + 1 < len(question.words) and (question.capitals[end + 1] or end + 1 in stray):
            end += 1
        low, high = question.span(first, end + 1)
        return question.text[low:high]
