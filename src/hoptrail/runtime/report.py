"""Results in users' terms: ids, names, evidence and reasons."""

from itertools import chain, islice
from typing import TYPE_CHECKING

from hoptrail.graph.graph import Graph
from hoptrail.linking.question import MAX_CHARACTERS, Mention, Question
from hoptrail.linking.suggestions import NearNames
from hoptrail.results import Alternative, Answer, Entity, Result
from hoptrail.retrieval.execute import Outcome
from hoptrail.retrieval.reading import NO_NODE, Link
from hoptrail.runtime.citing import Finding, cite
from hoptrail.runtime.heads import Verdict
from hoptrail.runtime.namesakes import Candidate
from hoptrail.runtime.ranking import Ranking

if TYPE_CHECKING:
    from hoptrail.inference.inferrer import Inferrer

LEAST_CONFIDENCE = 0.75
_ALTERNATIVES = 3
_SPARES = 2
_SUGGESTIONS = 10
# A misread question mostly comes out as "no" or 0, or excludes nothing, so those must suit their entities.
_LEAST_AGREEMENT = 0.1


class Reporter:
    def __init__(self, graph: Graph, files: list[str], inferrer: "Inferrer | None" = None) -> None:
        self._graph = graph
        self._inferrer = inferrer
        self._files = files
        self._near = NearNames(graph)

    def too_long(self, question: Question) -> Result:
        return Result(
            question.text, "unknown", f"The question is over {MAX_CHARACTERS} characters long.", "limit"
        )

    def unknown_name(self, question: Question, name: str, typos: list[Mention]) -> Result:
        result = self.no_entity(question, name, typos)
        result.reason, result.cause = f'"{name}" is not a name in the graph.', "unknown_name"
        return result

    def no_entity(self, question: Question, perhaps_a_name: str, typos: list[Mention]) -> Result:
        near = [node for mention in typos for node in mention.nodes] or self._near.find(perhaps_a_name)
        labels = list(dict.fromkeys(self._graph.identify(node)[1] for node in near[:_SUGGESTIONS]))
        reason = "No name in the graph accounts for this question."
        return Result(question.text, "unknown", reason, "no_entity", suggestions=labels)

    def refusal(self, question: Question, ranking: Ranking, verdict: Verdict) -> Result:
        result = Result(question.text, "unknown", entities=self._entities(ranking))
        if verdict == Verdict.NO_RELATION:
            result.reason, result.cause = "No relation in the graph matches what was asked.", "no_relation"
        else:
            result.reason = "A part of the question cannot be put to the graph, and will not be ignored."
            result.cause = "unsupported"
        result.alternatives = self._alternatives(
            ranking, ranking.candidates, ranking.verdicts[Verdict.READABLE]
        )
        return result

    def outcome(
        self, question: Question, ranking: Ranking, certainty: float, confidence: float, top: int
    ) -> Result:
        """`certainty` is the model's belief that some candidate is right."""
        best, *others = ranking.candidates
        outcome, confidence = best.outcome, round(confidence, 4)
        result = Result(
            question.text, "unknown", entities=self._entities(ranking), truncated=outcome.truncated
        )
        if confidence < LEAST_CONFIDENCE:
            result.reason, result.cause = "No one reading of the question is likely enough.", "unsure"
            result.alternatives = self._alternatives(ranking, ranking.candidates, certainty)
            return result
        result.reading, result.alternatives = (
            outcome.reading.describe(self._graph),
            self._alternatives(
                ranking, others, certainty * (1 - confidence) / max(1 - certainty * best.weight, 1e-4)
            ),
        )
        has_value = outcome.value is not None
        is_odd = best.draft.agreement < _LEAST_AGREEMENT
        if best.namesakes:
            result.reason, result.cause = (
                "Several entities have this name; put the id of one in [brackets].",
                "ambiguous",
            )
            result.suggestions = [self._graph.identify(node)[0] for node in best.namesakes]
            result.entities = self._entities(ranking, best.namesakes)
        elif is_odd and (has_value or any(each.join for each in outcome.reading.branches)):
            result.reason, result.cause = (
                "This reading does not suit the entities that it names.",
                "unsure",
            )
        elif (guesses := self._guesses(outcome, confidence)) or len(outcome.nodes) or has_value:
            result.status, result.total, result.value = (
                "answered",
                len(outcome.nodes) + len(guesses),
                outcome.value,
            )
            result.answers = self._answers(outcome, confidence, top)
            if guesses:
                room = top - len(result.answers) if top else None
                result.answers += cite(self._graph, self._files, guesses[:room])
            result.confidence = result.answers[0].score if result.answers else confidence
            if outcome.value is False:
                result.reason = "The graph does not state it."
        elif outcome.truncated:
            result.reason, result.cause = "The work limit was reached before the answer was found.", "limit"
        elif stray := _absent_number(ranking):
            return self.unknown_name(question, question.text[slice(*stray.span)], [])
        else:
            result.reason, result.cause = "The graph states no facts that answer this reading.", "no_fact"
        return result

    def _alternatives(self, ranking: Ranking, candidates: list[Candidate], scale: float) -> list[Alternative]:
        answered = (each for each in candidates if len(each.outcome.nodes) or each.outcome.value is not None)
        spares = (
            (chance, reading)
            for chance, draft in ranking.spares[:_SPARES]
            for reading in islice(ranking.starts.readings(self._graph, draft), 1)
        )
        found = islice(
            chain(((each.weight, each.outcome.reading) for each in answered), spares), _ALTERNATIVES
        )
        return [
            Alternative(reading.describe(self._graph), round(min(1, scale * weight), 4))
            for weight, reading in found
        ]

    def _guesses(self, outcome: Outcome, confidence: float) -> list[Finding]:
        found = (
            self._inferrer.guesses(outcome.reading.branches)
            if self._inferrer and outcome.reading.is_plain
            else []
        )
        return [each._replace(score=round(each.score * confidence, 4)) for each in found]

    def _entities(self, ranking: Ranking, namesakes: list[int] | None = None) -> list[Entity]:
        starts = {}
        if ranking.candidates:
            best = ranking.candidates[0]
            starts = {
                owner: each.start
                for owner, each in zip(best.draft.owners, best.outcome.reading.branches, strict=True)
            }
        return [
            Entity(*self._graph.identify(node), mention.span, mention.corrected)
            for place, mention in enumerate(ranking.hypothesis.mentions)
            for node in [node for node in namesakes or () if node in mention.nodes]
            or [starts.get(place, next(iter(mention.nodes), NO_NODE))]
            if node != NO_NODE
        ]

    def _answers(self, outcome: Outcome, score: float, top: int) -> list[Answer]:
        findings = (
            Finding(outcome.nodes.item(place), score, False, outcome.evidence(place))
            for place in outcome.ranking(top)
        )
        return cite(self._graph, self._files, findings)


def _absent_number(ranking: Ranking) -> Mention | None:
    """A number that the best reading looked up, and that the graph has nowhere."""
    best, mentions = ranking.candidates[0], ranking.hypothesis.mentions
    pairs = zip(best.outcome.reading.branches, best.draft.owners, strict=True)
    return next(
        (mentions[owner] for each, owner in pairs if each.link == Link.EQUAL and not mentions[owner].nodes),
        None,
    )
