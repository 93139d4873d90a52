"""The likeliest readings of one shape: steps for each mention and operator, by the model and the schema."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import MAX_STEPS, offered_steps
from hoptrail.graph.segment import NodeKind
from hoptrail.linking.question import Mention
from hoptrail.literals import Literal
from hoptrail.retrieval.candidates import best_sequences, step_priors
from hoptrail.retrieval.measures import span_of
from hoptrail.retrieval.reading import (
    NO_NODE,
    NO_STEP,
    Ask,
    Branch,
    Join,
    Link,
    Pick,
    Reading,
    leads_to_values,
)
from hoptrail.runtime.heads import MEASURE_SLOT, PATH_SLOTS, THEN_SLOT, TWIN_SLOT, TYPE_SLOT, Head, Verdict
from hoptrail.runtime.reader import Interpretation
from hoptrail.runtime.shapes import Part, Shape

# Beyond this many relations, some mean the same, so a wording cannot single one out. And that the
# entity has one which suits the wording is then no accident.
_DISTINCT_RELATIONS = 30
_SPELLING_TRUST = 0.27
_LEAST_AGREEMENT = 1e-4
_ODD_COMPARISON = 0.05
_CLEARLY = 0.99  # beside such a path, the rest can only be spares
_CLASS_EXCEPTED = 0.5
# A whole type takes a scan of the graph. A large one is spared that for a wording that will be refused.
_FACTS_QUICKLY_SCANNED = 1_000_000
_WORTH_A_LONG_SCAN = 0.3


class Draft(NamedTuple):
    """A reading whose branches do not yet have their starts."""

    reading: Reading
    owners: tuple[int, ...]
    """The mention of each branch."""
    chance: float
    prior: float
    """How usual its steps are for these entities."""
    agreement: float
    """How far its parts are about one type of node."""

    @property
    def promise(self) -> float:
        return self.agreement * self.chance * self.prior**0.5  # type: ignore[no-any-return]


class _Option(NamedTuple):
    branches: tuple[Branch, ...]
    chance: float
    prior: float


def crowding(graph: Graph) -> float:
    return max(1, len(graph.schema.relations) / _DISTINCT_RELATIONS) ** 1.5  # type: ignore[no-any-return]


class Drafter:
    """For one hypothesis. `breadth` is how many choices are kept for each mention and operator."""

    def __init__(
        self,
        graph: Graph,
        types: Mapping[int, tuple[int, ...]],
        mentions: Sequence[Mention],
        reads: Sequence[Interpretation],
        breadth: int,
    ) -> None:
        self._graph, self._schema, self._types = graph, graph.schema, types
        self._mentions, self._reads, self._breadth = mentions, reads, breadth
        self.offers = [
            {node: offered_steps(graph.adjacency, node) for node in each.nodes} for each in mentions
        ]

    def drafts(self, shape: Shape) -> list[Draft]:
        found = []
        for options in product(*(self._options(place, part) for place, part in enumerate(shape.parts))):
            branches = tuple(branch for option in options for branch in option.branches)
            owners = tuple(place for place, option in enumerate(options) for _ in option.branches)
            ends = [branch.steps[-1] for branch in branches if branch.steps]
            agreement = math.prod(self._agreement(ends[0], end) for end in ends[1:])
            chance, prior = (
                math.prod(each.chance for each in options),
                math.prod(each.prior for each in options),
            )
            found.append(
                Draft(Reading(branches, (), shape.pick, ask=shape.ask), owners, chance, prior, agreement)
            )
        if shape.parts and shape.is_plain:
            return found
        stages = (
            (shape.needs_type, self._with_type),
            (
                shape.pick in (Pick.LARGEST, Pick.SMALLEST) or shape.ask in (Ask.SUM, Ask.AVERAGE),
                self._with_measure,
            ),
            (shape.has_then, self._with_then),
            (True, self._checked),
        )
        for applies, stage in stages:
            if applies:
                best = sorted(found, key=lambda draft: -draft.promise)[: self._breadth**2 // 3]
                found = [longer for draft in best for longer in stage(draft)]
        return found

    def _agreement(self, end: int, other: int) -> float:
        return max(self._schema.share(end ^ 1, other ^ 1), _LEAST_AGREEMENT) ** 0.5  # type: ignore[no-any-return]

    def _offered(self, place: int) -> Array:
        """A number also offers the way back from any relation that could hold it."""
        offers, literal = list(self.offers[place].values()), self._mentions[place].literal
        if literal:
            steps = (2 * number for number, relation in enumerate(self._schema.relations) if relation.kind)
            offers.append(np.array([step ^ 1 for step in steps if self._could_hold(step, literal)], np.int32))
        return offers[0] if len(offers) == 1 else np.concatenate(offers)

    def _could_hold(self, step: int, literal: Literal) -> bool:
        """Whatever the unit: were the relation that is meant left out for that, another would win."""
        return span_of(self._graph, literal._replace(unit=""), step) is not None

    def _options(self, place: int, part: Part) -> list[_Option]:
        mention, read = self._mentions[place], self._reads[place]
        if part.link in (Link.SELF, Link.SUBJECT):
            bound = mention.literal if part.link == Link.SUBJECT and self._is_value(place) else None
            branch = Branch(NO_NODE, (), True, part.link, part.join, bound)
            options = [_Option((branch,), 1, 1)] if mention.nodes or bound else []
            if part.join == Join.NOT:  # "except X" says the same of a film and of a genre
                steps = self._best(read.steps[0], self._priors(self._offered(place)))
                options += [
                    _Option((Branch(NO_NODE, (step,), join=part.join),), _CLASS_EXCEPTED * chance**0.5, prior)
                    for step, chance, prior in steps
                ]
            return options
        if part.link >= Link.MORE:
            return self._comparisons(place, part)
        chances, offered, many = read.steps[:PATH_SLOTS], self._offered(place), crowding(self._graph)
        if many > 1:  # most relations had few lessons, so trust more what the question spells out
            chances = chances * (many ** (_SPELLING_TRUST * read.overlap)).repeat(2)
            chances /= chances.sum(axis=1, keepdims=True)
        lengths, may_return = read.heads[Head.LENGTH, :MAX_STEPS], read.heads.item(Head.RETURN, 1) > 0.5
        found = best_sequences(self._schema.overlap, self._schema.step_counts, offered, chances, lengths)
        found.sort(reverse=True)
        options = []
        for _, chance, prior, *padded in found[: self._breadth // (2 if found[0][0] > _CLEARLY else 1)]:
            branch = Branch(
                NO_NODE, tuple(step for step in padded if step >= 0), may_return, part.link, part.join
            )
            if part.twin is None:
                options.append(_Option((branch,), float(chance), float(prior)))
            elif len(branch.steps) == 1:
                options += [
                    _Option((branch, Branch(NO_NODE, (step,), join=part.twin)), chance * own, prior * usual)
                    for step, own, usual in self._best(read.steps[TWIN_SLOT], self._priors(offered))
                    if (step,) != branch.steps
                ]
        return options

    def _is_value(self, place: int) -> bool:
        """Whether a mention can only be a number or a date, and not also a film called 1984."""
        return all(map(self._graph.kind, self._mentions[place].nodes))

    def _comparisons(self, place: int, part: Part) -> list[_Option]:
        literal, steps = self._mentions[place].literal, np.arange(len(self._schema.step_counts))
        priors = (
            np.ones(len(steps))
            if literal
            else np.where(np.isin(steps ^ 1, self._offered(place)), 1, _ODD_COMPARISON)
        )
        return [
            _Option((Branch(NO_NODE, (step,), True, part.link, part.join, literal),), chance, prior)
            for step, chance, prior in self._best(self._reads[place].steps[0], priors)
            if (self._could_hold(step ^ 1, literal) if literal else leads_to_values(self._graph, step ^ 1))
        ]

    def _priors(self, offered: Array) -> Array:
        return step_priors(self._schema.overlap, self._schema.step_counts, offered)

    def _best(self, chances: Array, priors: Array) -> list[tuple[int, float, float]]:
        best = np.argsort(-chances[: len(priors)] * priors)[: self._breadth // 2].tolist()
        return [(step, chances.item(step), priors.item(step)) for step in best if priors[step]]

    def _slot(self, slot: int) -> Array:
        return np.mean([read.steps[slot] for read in self._reads], axis=0)  # type: ignore[no-any-return]

    def _onward(self, draft: Draft) -> Array:
        """How usual each step is at the nodes that a draft selects."""
        reading = draft.reading
        ends = [*reading.among[:1], *(branch.steps[-1] for branch in reading.branches if branch.steps)]
        return self._priors(np.array([ends[0] ^ 1], np.int32) if ends else self._offered(draft.owners[0]))

    def _with_type(self, draft: Draft) -> Iterator[Draft]:
        readable = max(read.verdicts[Verdict.READABLE] for read in self._reads)
        if self._graph.fact_count > _FACTS_QUICKLY_SCANNED and readable < _WORTH_A_LONG_SCAN:
            return
        is_type = np.zeros(len(self._schema.step_counts))
        is_type[list(self._types)] = 1
        ends = [branch.steps[-1] for branch in draft.reading.branches if branch.steps]
        for step, chance, _ in self._best(self._slot(TYPE_SLOT), is_type):
            yield draft._replace(
                reading=draft.reading._replace(among=self._types[step]),
                chance=draft.chance * chance,
                agreement=draft.agreement * (self._agreement(step, ends[0]) if ends else 1),
            )

    def _with_measure(self, draft: Draft) -> Iterator[Draft]:
        for step, chance, prior in self._best(self._slot(MEASURE_SLOT), self._onward(draft)):
            is_number = (
                leads_to_values(self._graph, step)
                and self._schema.relations[step >> 1].kind == NodeKind.NUMBER
            )
            if draft.reading.pick or is_number:
                reading = draft.reading._replace(measure=step)
                yield draft._replace(reading=reading, chance=draft.chance * chance, prior=draft.prior * prior)

    def _with_then(self, draft: Draft) -> Iterator[Draft]:
        for step, chance, prior in self._best(self._slot(THEN_SLOT), self._onward(draft)):
            reading = draft.reading._replace(then=step)
            yield draft._replace(reading=reading, chance=draft.chance * chance, prior=draft.prior * prior)

    def _is_unspelled_and_single(self, step: int) -> bool:
        """Nobody counts what there is always one of, so "how many goals" does not mean clubs."""
        is_single = self._schema.relations[step >> 1].facts == self._schema.step_counts[step]
        return is_single and not self._reads[0].overlap[step >> 1] > 0.5

    def _checked(self, draft: Draft) -> Iterator[Draft]:
        reading = draft.reading
        if reading.pick == Pick.COMMONEST and len(reading.branches[0].steps) < 2:
            return
        pairs = list(zip(reading.branches, draft.owners, strict=True))
        is_about_a_number = any(branch.link == Link.SUBJECT and branch.bound for branch in reading.branches)
        if is_about_a_number and all(
            each.link > Link.CHAIN or self._is_value(owner) for each, owner in pairs
        ):
            return  # no entity's path leads to it, so this is arithmetic
        steps = [step for branch in reading.branches for step in branch.steps]
        if reading.ask == Ask.COUNT and not reading.among and all(map(self._is_unspelled_and_single, steps)):
            draft = draft._replace(agreement=draft.agreement * _LEAST_AGREEMENT**0.5)
        if (end := reading.arrival) != NO_STEP:
            for branch, owner in pairs:
                if not branch.steps:
                    offered = self._offered(owner).tolist()
                    fit = max((self._agreement(step ^ 1, end) for step in offered), default=_LEAST_AGREEMENT)
                    # Wording cannot tell "except X" of a member from that of a class, so types have to.
                    fit = max(fit**4, _LEAST_AGREEMENT) if branch.join == Join.NOT else fit
                    draft = draft._replace(agreement=draft.agreement * fit)
        yield draft
