"""Results in users' terms: ids, names, evidence and reasons."""

from hoptrail.graph.graph import Graph
from hoptrail.linking.question import Mention, Question
from hoptrail.results import Alternative, Answer, Entity, Fact, Result
from hoptrail.retrieval.execute import Outcome
from hoptrail.runtime.ranking import Ranking
from hoptrail.runtime.verdict import Verdict

_LEAST_CONFIDENCE = 0.4
_ALTERNATIVES = 3
_SUGGESTIONS = 10


class Reporter:
    def __init__(self, graph: Graph, files: list[str]) -> None:
        self._graph = graph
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
            elif len(outcome.nodes):
                result.status, result.confidence, result.total = "answered", confidence, len(outcome.nodes)
                result.answers = self._answers(outcome, confidence, top)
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

    def _entities(self, ranking: Ranking, namesakes: list[int] | None = None) -> list[Entity]:
        branches = ranking.candidates[0].outcome.reading.branches
        return [
            Entity(*self._graph.identify(node), mention.span, mention.corrected)
            for mention, branch in zip(ranking.hypothesis.mentions, branches, strict=True)
            for node in [node for node in namesakes or () if node in mention.nodes] or [branch.start]
        ]

    def _answers(self, outcome: Outcome, score: float, top: int) -> list[Answer]:
        graph, relations = self._graph, self._graph.schema.relations
        described: dict[int, tuple[Fact, Fact, tuple[str, int]]] = {}  # chains share their first facts
        answers = []
        for place in outcome.ranking(top):
            answer = Answer(*graph.identify(outcome.nodes.item(place)), score, False, [], [], [])
            for head, relation, tail, citation in outcome.evidence(place):
                if citation not in described:
                    (head_id, head_label), (tail_id, tail_label) = graph.identify(head), graph.identify(tail)
                    file, row = graph.source(citation)
                    described[citation] = (
                        (head_id, relations[relation].id, tail_id),
                        (head_label, relations[relation].names[0], tail_label),
                        (self._files[file], row),
                    )
                ids, labels, source = described[citation]
                answer.evidence.append(ids)
                answer.evidence_labels.append(labels)
                answer.sources.append(source)
            answers.append(answer)
        return answers
