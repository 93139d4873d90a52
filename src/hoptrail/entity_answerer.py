"""From questions to results with `question-gcn` or `embedkgqa`."""

from collections.abc import Sequence
from pathlib import Path

from hoptrail.linking.linker import Linker
from hoptrail.linking.names import Names
from hoptrail.linking.question import Hypothesis, Question
from hoptrail.linking.strays import StrayFinder
from hoptrail.models.prediction import Chain, Prediction
from hoptrail.models.question_encoder import HYPOTHESES, UNKNOWN, Query, first_hypothesis
from hoptrail.models.question_models import QuestionModel
from hoptrail.models.settings import QuestionSettings
from hoptrail.results import Entity, Result
from hoptrail.runtime.citing import Finding, cite
from hoptrail.runtime.report import Reporter

_LEAST_CHANCE = 0.1
_ANSWERS_CHECKED = 10


class EntityAnswerer:
    def __init__(self, folder: Path, settings: QuestionSettings, names: Names, files: list[str]) -> None:
        self._graph, self._files = names.graph, files
        self.model = QuestionModel.open(folder, names.graph, settings)
        self._linker = Linker(names, self.model.phrasing, ())
        self._strays = StrayFinder(self.model.phrasing, names.graph.schema.relations)
        self._reporter = Reporter(names.graph, files)

    def answer(self, texts: Sequence[str], top: int) -> list[Result]:
        cases = [self.link(text) for text in texts]
        predictions = self.model.network.predict([case[1] for case in cases if not isinstance(case, Result)])
        return [
            case if isinstance(case, Result) else self.report(text, *case, next(predictions), top)
            for text, case in zip(texts, cases, strict=True)
        ]

    def link(self, text: str) -> tuple[Hypothesis, Query] | Result:
        """The question as the model takes it, or the `unknown` that it gets instead."""
        question = Question(text)
        if question.is_too_long:
            return self._reporter.too_long(question)
        proposals = self._linker.propose(question, HYPOTHESES)
        hypothesis = first_hypothesis(proposals)
        stray = next(iter(proposals.unmatched), None) or self._strays.find(
            question, hypothesis.mentions if hypothesis else (), proposals.unclear
        )
        if stray:
            return self._reporter.unknown_name(question, stray, proposals.unclear)
        if not hypothesis:
            return self._reporter.no_entity(question, self._strays.least_usual(question), proposals.unclear)
        query = self.model.vocabulary.query(hypothesis)
        if 2 * query.tokens.count(UNKNOWN) >= len(query.tokens) - len(query.starts):
            reason = "Too few of this question's words were in the examples that the model learned from."
            return Result(text, "unknown", reason, "unsure")
        return hypothesis, query

    def report(self, text: str, hypothesis: Hypothesis, query: Query, found: Prediction, top: int) -> Result:
        is_likely = found.total and found.chances[0] >= _LEAST_CHANCE
        shown = min(found.total, top or found.total) if is_likely else 0
        nodes = found.nodes[: min(found.total, max(shown, _ANSWERS_CHECKED)) if is_likely else 0].tolist()
        chains = [found.chains(node) for node in nodes]
        used = _entities_used(query, chains[:_ANSWERS_CHECKED])
        result = Result(text, "unknown")
        result.entities = [
            Entity(*self._graph.identify(node), mention.span, mention.corrected)
            for mention, own in zip(hypothesis.mentions, used, strict=True)
            for node in own
        ]
        if not is_likely:
            result.reason, result.cause = "No answer is likely enough.", "unsure"
        elif namesakes := _namesakes(hypothesis, used):
            result.reason = "Several entities have this name; put the id of one in [brackets]."
            result.cause = "ambiguous"
            result.suggestions = [self._graph.identify(node)[0] for node in namesakes]
        else:
            findings = [
                Finding(
                    node,
                    round(chance, 4),
                    len(own) < len(used),
                    [fact for each in own for fact in each.facts],
                )
                for node, chance, own in zip(nodes, found.chances[:shown].tolist(), chains, strict=False)
            ]
            result.status, result.total, result.confidence = "answered", found.total, findings[0].score
            result.answers = cite(self._graph, self._files, findings)
            result.truncated = any(all(each.is_cut for each in own) for own in chains if own)
        return result


def _entities_used(query: Query, chains: list[list[Chain]]) -> list[list[int]]:
    """For each mention, those of its namesakes that the answers come from, or else the first."""
    used = {(each.mention, each.start) for own in chains for each in own}
    return [
        [node for node in nodes if (mention, node) in used] or [nodes[0]]
        for mention, nodes in enumerate(query.starts)
    ]


def _namesakes(hypothesis: Hypothesis, used: list[list[int]]) -> list[int]:
    """Entities of which each has its own answers, and which nothing in their spelling tells apart."""
    return [
        node
        for mention, own in zip(hypothesis.mentions, used, strict=True)
        if len({mention.nodes[node] for node in own}) < len(own)
        for node in own
    ]
