"""Weighing the readings of one hypothesis: the model's scores, the schema, and what the graph holds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.linking.question import Hypothesis
from hoptrail.retrieval.reading import Ask, Reading
from hoptrail.runtime.clauses import drops_a_conjunct
from hoptrail.runtime.drafting import Draft, Drafter, crowding
from hoptrail.runtime.heads import Verdict
from hoptrail.runtime.namesakes import Candidate, Starts, run, same_answers
from hoptrail.runtime.qualifiers import drops_a_qualifier
from hoptrail.runtime.reader import Interpretation
from hoptrail.runtime.shapes import likely_shapes
from hoptrail.runtime.sought import as_sought, gives_a_value_for_a_thing

_BREADTH = 6
_SHAPES = 3
_READINGS_RUN = 6
_NEGLIGIBLE = 0.01
_PLAIN_NAME_GAIN = 3.0
_CHANCE_FIT = 0.1
_USUAL = 0.3
# People mostly ask what has an answer, so an empty reading is less likely, but far from ruled out.
_EMPTY_PRIOR = 0.5
# However odd a reading is for its entity, a clear wording must outweigh that.
_LEAST_USUAL = 0.04
# Operators that make no sense together were misread, and what was meant is likely among the rest.
_SENSELESS_PRIOR = 0.2


@dataclass(slots=True)
class Ranking:
    hypothesis: Hypothesis
    verdicts: list[float]
    candidates: list[Candidate]
    """Best first; the weights sum to 1 at most. There may be none."""
    fit: float
    """How well the wording suits these entities: the candidates' weight before it was scaled."""
    spares: list[tuple[float, Draft]]
    """Too unlikely to be run, but for someone to pick if the best is wrong."""
    starts: Starts
    overlap: Array
    """For each relation, how much of its name the wording spells out."""
    names_new_relation: bool


def rank(
    graph: Graph, types: Mapping[int, tuple[int, ...]], hypothesis: Hypothesis, reads: list[Interpretation]
) -> Ranking:
    mentions, many = hypothesis.mentions, crowding(graph)
    drafter = Drafter(graph, types, mentions, reads, _BREADTH)
    shapes = likely_shapes(reads, len(mentions))[:_SHAPES]
    drafts = [(share, draft) for share, shape in shapes for draft in drafter.drafts(shape)]
    if not all(shape.is_plain for _, shape in shapes):
        drafts = [
            (share, draft._replace(reading=_as_worded(graph, hypothesis, draft.reading)))
            for share, draft in drafts
        ]
    if (named := reads[0].new_step) is not None:
        drafts = [(share, draft) for share, draft in drafts if draft.reading.uses(named >> 1)]
    drafts.sort(key=lambda each: -each[0] * each[1].promise)
    candidates: list[Candidate] = []
    spares = []
    best, unweighed, starts = 0.0, 1.0, Starts(mentions, drafter.offers)
    for share, draft in drafts[:_READINGS_RUN]:
        chance = share * draft.chance
        if chance < _NEGLIGIBLE * best:
            if draft.agreement * draft.prior > _USUAL:
                spares.append((chance, draft))
            continue
        if not (candidate := run(graph, draft, starts)):
            continue
        unweighed -= chance
        if any(branch.join for branch in draft.reading.branches) and len(candidate.outcome.nodes):
            # Answers are no sign that "or" and "not" were read well: a misread branch just changes nothing.
            chance *= max(draft.agreement * draft.prior, _NEGLIGIBLE)
        elif not len(candidate.outcome.nodes):
            expected = 1 if draft.reading.ask == Ask.WHETHER else _EMPTY_PRIOR
            chance *= expected * max(draft.agreement * draft.prior, _LEAST_USUAL) / many
        candidate.weight *= chance
        best = max(best, candidate.weight)
        candidates.append(candidate)
        if candidate.outcome.truncated:  # the work for one question has been spent
            break
    fit = sum(candidate.weight for candidate in candidates) + 1e-300
    fit += _SENSELESS_PRIOR * max(0, 1 - sum(share for share, _ in shapes)) / many
    if len(mentions) <= 1:
        # What the wording suits may have been too odd for this entity to be tried at all.
        fit += max(0, unweighed) * (_EMPTY_PRIOR * _LEAST_USUAL / many if mentions else 1)
    merged = _merge_equals(candidates)
    for candidate in merged:
        candidate.weight /= fit
    do_fit = len(mentions) > 1 and bool(merged) and merged[0].draft.agreement * merged[0].draft.prior > _USUAL
    return Ranking(
        hypothesis,
        _verdicts(hypothesis, reads, max(1, fit * many), do_fit),
        merged,
        fit,
        spares,
        starts,
        reads[0].overlap,
        named is not None,
    )


def _as_worded(graph: Graph, hypothesis: Hypothesis, reading: Reading) -> Reading:
    reading = as_sought(graph, hypothesis.wording, reading)
    return reading._replace(top=hypothesis.top) if reading.pick else reading


def final_verdict(graph: Graph, ranking: Ranking, unfamiliar_words: int) -> Verdict:
    """The likeliest verdict, unless the wording plainly speaks against the best reading."""
    verdict = max(Verdict, key=ranking.verdicts.__getitem__)
    if verdict or not ranking.candidates:
        return verdict
    reading, wording = ranking.candidates[0].outcome.reading, ranking.hypothesis.wording
    # With no path to bear a reading out, its words have to be ones that the model knows.
    if reading.among and (unfamiliar_words or not any(word.isalpha() for word in wording)):
        return Verdict.NO_RELATION
    if reading.ask == Ask.FACTS and unfamiliar_words > 1:
        return Verdict.NO_RELATION
    if reading.ask == Ask.FACTS and ranking.hypothesis.gain < 0:  # "goodbye" is not the film
        return Verdict.MISLINKED
    if gives_a_value_for_a_thing(graph, wording, reading):
        return Verdict.NO_RELATION
    drops_words = drops_a_conjunct(graph, wording, reading) or drops_a_qualifier(graph, wording, reading)
    return Verdict.UNSUPPORTED if drops_words else verdict


def _verdicts(
    hypothesis: Hypothesis, reads: list[Interpretation], readable_odds: float, do_fit: bool
) -> list[float]:
    """The model's verdicts, weighed by what it cannot see: the graph and the spelling."""
    verdicts = [sum(chances) for chances in zip(*(read.verdicts for read in reads), strict=True)]
    if hypothesis.mentions:
        verdicts[Verdict.READABLE] *= readable_odds
    if len(hypothesis.mentions) > 1 or any(mention.is_marked for mention in hypothesis.mentions):
        # Where every mention is plainly a name, none is an ordinary word.
        least_gain = min(mention.gain for mention in hypothesis.mentions)
        doubt = math.exp(min(0, 1 - least_gain / _PLAIN_NAME_GAIN))
        verdicts[Verdict.MISLINKED] *= doubt
    if do_fit and min(mention.gain for mention in hypothesis.mentions) > 0:
        # An ordinary word would hardly name a thing of just the right type.
        verdicts[Verdict.MISLINKED] *= _CHANCE_FIT
    total = sum(verdicts) + 1e-300
    return [chance / total for chance in verdicts]


def _merge_equals(candidates: list[Candidate]) -> list[Candidate]:
    """Readings that give the same answers are no rivals: the best of them takes their weight."""
    if len(candidates) < 2:
        return candidates
    merged: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.weight):
        equal = next((kept for kept in merged if same_answers(kept.outcome, candidate.outcome)), None)
        if equal:
            equal.weight += candidate.weight
        else:
            merged.append(candidate)
    return sorted(merged, key=lambda candidate: -candidate.weight)
