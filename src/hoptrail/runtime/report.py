"""Results in users' terms: ids, names, evidence and reasons."""

from typing import TYPE_CHECKING

from hoptrail.graph.graph import Graph
from hoptrail.linking.question import Mention, Question
from hoptrail.results import Alternative, Answer, Entity, Result
from hoptrail.retrieval.execute import Outcome
from hoptrail.runtime.citing import Finding, cite
from hoptrail.runtime.ranking import Ranking
from hoptrail.runtime.verdict import Verdict

if TYPE_CHECKING:
    from hoptrail.inference.inferrer import Inferrer

_LEAST_CONFIDENCE = 0.4
_ALTERNATIVES = 3
_SUGGESTIONS = 10


class Reporter:
    def __init__(self, graph: Graph, files: list[str], inferrer: "Inferrer | None" = None) -> None:
        self._graph = graph
        self._inferrer = inferrer
        self._files = files

    def unknown_name(self, question: Question, name: str | None, near: list[Mention]) -> Result:
        labels = dict.fromkeys(self._graph.identify(node)[1] for mention in near for node in mention.nodes)
        result = Result(question.text, "unknown", suggestions=list(labels)[:_SUGGESTIONS])
        if name:
            result.reason, result.cause = f'"{name}" is not a name in the graph.', "unknown_name"
        else:
            result.reason, result.cause = (
                "No name in the graph accounts for this question.",
                "no_entity",
            )
        return result

    def refusal(self, question: Question, ranking: Ranking, verdict: Verdict) -> Result:
        result = Result(question.text, "unknown", entities=self._entities(ranking))
        if verdict == Verdict.NO_RELATION:
            result.reason, result.cause = "No relation in the graph matches what was asked.", "no_relation"
        else:
            result.cause = "unsupported"
            result.reason = (
                "Only chains of up to three relations are answered: no counts, comparisons or yes/no."
            )
        return result

    def outcome(self, question: Question, ranking: Ranking, certainty: float, top: int) -> Result:
        best, *others = ranking.candidates
        outcome, confidence = best.outcome, round(certainty * best.weight, 4)
        result = Result(
            question.text, "unknown", entities=self._entities(ranking), truncated=outcome.truncated
        )
        if confidence < _LEAST_CONFIDENCE:
            result.reason, result.cause = "No one reading of the question is likely enough.", "unsure"
            others = ranking.candidates
        else:
            result.reading = outcome.reading.describe(self._graph)
            if best.namesakes:
                result.reason = "Several entities have this name; put the id of one in [brackets]."
                result.cause, result.suggestions = (
                    "ambiguous",
                    [self._graph.identify(node)[0] for node in best.namesakes],
                )
                result.entities = self._entities(ranking, best.namesakes)
            elif (guesses := self._guesses(outcome, confidence)) or len(outcome.nodes):
                result.status, result.total = "answered", len(outcome.nodes) + len(guesses)
                result.answers = self._answers(outcome, confidence, top)
                room = top - len(result.answers) if top else None
                result.answers += cite(self._graph, self._files, guesses[:room])
                result.confidence = result.answers[0].score
            elif outcome.truncated:
                result.reason, result.cause = (
                    "The work limit was reached before any answer was found.",
                    "limit",
                )
            else:
                result.reason, result.cause = "The graph states no facts that answer this reading.", "no_fact"
        result.alternatives = [
            Alternative(other.outcome.reading.describe(self._graph), round(certainty * other.weight, 4))
            for other in others[:_ALTERNATIVES]
        ]
        return result

    def _guesses(self, outcome: Outcome, confidence: float) -> list[Finding]:
        found = self._inferrer.guesses(outcome.reading.branches) if self._inferrer else []
        return [each._replace(score=round(each.score * confidence, 4)) for each in found]

    def _entities(self, ranking: Ranking, namesakes: list[int] | None = None) -> list[Entity]:
        branches = ranking.candidates[0].outcome.reading.branches
        return [
            Entity(*self._graph.identify(node), mention.span, mention.corrected)
            for mention, branch in zip(ranking.hypothesis.mentions, branches, strict=True)
            for node in [node for node in namesakes or () if node in mention.nodes] or [branch.start]
        ]

    def _answers(self, outcome: Outcome, score: float, top: int) -> list[Answer]:
        findings = (
            Finding(outcome.nodes.item(place), score, False, outcome.evidence(place))
            for place in outcome.ranking(top)
        )
        return cite(self._graph, self._files, findings)
