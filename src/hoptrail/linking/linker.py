"""The entities that a question may name. The linker proposes; the model may reject."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, starmap
from operator import attrgetter

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph import kernels
from hoptrail.linking.index import NameKind
from hoptrail.linking.kernels import EXACT, PLURAL, TYPO
from hoptrail.linking.names import MAX_NAMESAKES, Match, Names
from hoptrail.linking.numbers import find_literals, with_quantity
from hoptrail.linking.phrasing import EDGE, Phrasing
from hoptrail.linking.question import Hypothesis, Mention, Question
from hoptrail.words import MENTION, split_words

MAX_MENTIONS = 4

# Costs are in nats, like the phrasing costs that they are set against.
PART_OF_A_NAME = 2.0
_MATCH_COST = {EXACT: 0.0, PLURAL: 3.0, TYPO: 5.0}
_KIND_COST: dict[int, float] = {
    NameKind.NAME: 0.0,
    NameKind.ID: 1.0,
    NameKind.SHORT: PART_OF_A_NAME,
    NameKind.SURNAME: 3.0,
}
_OTHER_CASE_COST = 0.2
_ADDED_CAPITALS_COST = 1.3
_OTHER_PUNCTUATION_COST = 0.5
_OTHER_WORD_BREAKS_COST = 4.0
_CAPITAL_GAIN = 3.0
_CLASS_GAIN = 6.0
_ENOUGH_FOR_A_CLASS = 1.0
_LEAST_CLASS_MEMBERS = 20
_MOST_CLASSES = 150
_LEAST_GAIN = -9.0
_LEAST_GAIN_BESIDE_A_NAME = -4.0
_LEAST_NUMBER_GAIN = -2.0
_MARGIN = 10.0
# The gains above which a run is looked up, and as a typo too. Only a name as typed can be that of a class.
_WORTH_AN_EFFORT = np.array([_LEAST_GAIN - _CLASS_GAIN, _LEAST_GAIN])
_MAX_CANDIDATES = 12
_CROWD = 100  # bearers of a name
_FIRST = attrgetter("first")

BRACKETED = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])+)\]")
# One letter makes another thing here, not a typo: Henry VII and VIII, vitamin C and D.
_SERIAL = re.compile(r"[b-z]|[ivx]+")


@dataclass(slots=True)
class Proposals:
    hypotheses: list[Hypothesis]
    """Best first. Each has every name that brackets force; if none is forced, one has no mention."""
    unmatched: list[str] = field(default_factory=list)
    """Text in brackets that names nothing."""
    unclear: list[Mention] = field(default_factory=list)
    """Typos that are one edit from several names."""


class Linker:
    """`person_steps` are the steps that mark a node as a person, whom a surname alone may name."""

    def __init__(self, names: Names, phrasing: Phrasing, person_steps: Collection[int]) -> None:
        self._names = names
        self._graph = names.graph
        self._phrasing, self._familiar = phrasing, frozenset(phrasing.familiar)
        self._person_steps = frozenset(person_steps)
        self._node_cost = math.log(names.graph.node_count + 1)

    def propose(self, question: Question, limit: int) -> Proposals:
        proposals = Proposals([])
        if question.is_too_long:
            return proposals
        candidates = self._candidates(question, proposals)
        forced = self._forced(question, candidates, proposals) if "[" in question.text else ()
        splits = [(0.0, forced)]
        for mention in candidates[:_MAX_CANDIDATES]:
            splits += [
                (gain + mention.gain, (*mentions, mention))
                for gain, mentions in splits
                if len(mentions) < MAX_MENTIONS
                and all(mention.end <= other.first or other.end <= mention.first for other in mentions)
            ]
            splits.sort(key=lambda split: -split[0])
            del splits[4 * limit :]
        chosen = [mentions for _, mentions in splits[:limit]]
        chosen += [()] * (all(chosen) and not forced)
        proposals.hypotheses = [question.hypothesis(tuple(sorted(each, key=_FIRST))) for each in chosen]
        return proposals

    def _gains(self, question: Question) -> Array:
        """For each first word and end word, how much likelier the question is with that run as a name."""
        padded, cost = (EDGE, *question.words, EDGE), self._phrasing.cost
        costs = [0.0, *accumulate(starmap(cost, pairwise(padded)))]
        closing = [so_far - cost(MENTION, after) for so_far, after in zip(costs[1:], padded[1:], strict=True)]
        opening = [
            costs[first]
            + cost(padded[first], MENTION)
            - _CAPITAL_GAIN * (is_capital + question.is_acronym(first))
            for first, is_capital in enumerate(question.capitals)
        ]
        return np.array(closing) - (np.array(opening) + self._node_cost)[:, None]  # type: ignore[no-any-return]

    def _candidates(self, question: Question, proposals: Proposals) -> list[Mention]:
        gains = self._gains(question)
        found, cut = self._names.search(question.words, False, _CROWD, _WORTH_AN_EFFORT.searchsorted(gains))
        runs = [(gains.item(run), *run, matches) for run, matches in found.items()]
        mentions: list[Mention] = []
        least = _LEAST_GAIN
        for gain, first, end, matches in sorted(runs, reverse=True):
            if least - _CLASS_GAIN < gain < _ENOUGH_FOR_A_CLASS and self._names_a_class(matches):
                gain = min(gain + _CLASS_GAIN, _ENOUGH_FOR_A_CLASS)
            if gain <= least:
                continue
            if (kind := cut.get((first, end))) is not None:
                is_inside = any(each.first <= first and end <= each.end for each in mentions)
                if kind == NameKind.SURNAME and (gain < 0 or is_inside):  # spare the look at every Smith
                    matches, kind = [each for each in matches if each[0].target(each[1])[1] < kind], None
                else:
                    matches, kind = self._bearers(question.words[first:end])
            if matches and (mention := self._mention(question, first, end, matches, kind, gain, proposals)):
                mentions.append(mention)
                least = max(least, min(mention.gain - _MARGIN, _LEAST_GAIN_BESIDE_A_NAME))
        for quantity in find_literals(question, self._familiar.__contains__):
            gain = max(gains.item(quantity.first, quantity.end), _LEAST_NUMBER_GAIN)
            mentions = with_quantity(self._graph, question, mentions, quantity, gain)
        exact = [mention for mention in mentions if not mention.corrected]
        return sorted(
            (mention for mention in mentions if mention.gain > _LEAST_GAIN and not _restates(mention, exact)),
            key=lambda mention: -mention.gain,
        )

    def _bearers(self, words: list[str]) -> tuple[list[Match], int | None]:
        """What all of `words` match, and the first `NameKind` that has too many bearers to list."""
        found, cut = self._names.search(words, False, MAX_NAMESAKES)
        return found.get((0, len(words)), []), cut.get((0, len(words)))

    def _mention(
        self,
        question: Question,
        first: int,
        end: int,
        matches: list[Match],
        cut_kind: int | None,
        gain: float,
        proposals: Proposals,
    ) -> Mention | None:
        span = question.span(first, end)
        typed, words = question.text[span[0] : span[1]], question.words[first:end]
        closest = min(match for _, _, match in matches)
        nodes: dict[int, float] = {}
        keys, kinds = set(), set()
        for index, name, match in matches:
            node, kind = index.target(name)
            if kind == NameKind.SURNAME and gain < 0:
                continue
            if match != closest or not self._may_name(node, kind, match, typed):
                continue
            spelling = index.spelling(name)
            kinds.add(kind)
            cost = _KIND_COST[kind] + _MATCH_COST[match]
            if match == TYPO:
                spelled = split_words(spelling)
                keys.add("".join(spelled))
                if _serials(spelled) != _serials(words):
                    continue
                cost += _OTHER_WORD_BREAKS_COST * (len(spelled) != len(words))
            elif match == EXACT and spelling != typed:
                cost += _spelling_cost(spelling, question.text, words)
                # Capitals are often left out, but seldom added: "Tom Hardy" is not the tag "tom hardy".
                cost += _ADDED_CAPITALS_COST * (spelling.islower() and any(question.capitals[first:end]))
            nodes[node] = min(cost, nodes.get(node, cost))
        if not nodes:
            return None
        least = min(nodes.values())
        # People ask more about what the graph says much about.
        fame = 0.5 * math.log(1 + kernels.degree(self._graph.adjacency, min(nodes, key=nodes.__getitem__)))
        nodes = {node: cost - least for node, cost in nodes.items()}
        mention = Mention(
            first,
            end,
            span,
            nodes,
            closest == TYPO,
            gain - least + fame,
            any(question.capitals[first:end]) or question.is_acronym(first),
            kinds == {NameKind.SURNAME},
            left_out=math.inf if cut_kind is None else _KIND_COST[cut_kind] + _MATCH_COST[closest] - least,
        )
        if len(keys) > 1:
            proposals.unclear.append(mention)
            return None
        return mention

    def _names_a_class(self, matches: list[Match]) -> bool:
        """Whether it is one of a few nodes that many point to. A genre or a subject is often a plain word."""
        adjacency, counts = self._graph.adjacency, self._graph.schema.step_counts
        nodes = (index.target(name)[0] for index, name, match in matches[:3] if match != TYPO)
        hubs = (node for node in nodes if kernels.degree(adjacency, node) >= _LEAST_CLASS_MEMBERS)
        return any(
            counts[kernels.offered_steps(adjacency, node)].min(initial=_MOST_CLASSES) < _MOST_CLASSES
            for node in hubs
        )

    def _may_name(self, node: int, kind: int, match: int, typed: str) -> bool:
        if kind == NameKind.SURNAME:
            steps = kernels.offered_steps(self._graph.adjacency, node).tolist()
            return match == EXACT and not self._person_steps.isdisjoint(steps)
        # Beside a label, a bare number is too often a quantity to be taken for an id; brackets force it.
        return kind != NameKind.ID or (match == EXACT and not typed.isdigit())

    def _forced(
        self, question: Question, candidates: list[Mention], proposals: Proposals
    ) -> tuple[Mention, ...]:
        forced = []
        for bracket in BRACKETED.finditer(question.text):
            low, high = bracket.span(1)
            within = question.words_within(low, high)
            first, end = within.start, within.stop
            nodes = self._names.nodes(bracket[1].strip())
            literals = (each.literal for each in candidates if (each.first, each.end) == (first, end))
            literal = next((each for each in literals if each and not (each.last and nodes)), None)
            if nodes or literal:
                forced.append(
                    Mention(
                        first,
                        end,
                        (low, high),
                        dict.fromkeys(nodes, 0.0),
                        False,
                        0.0,
                        is_marked=True,
                        literal=literal,
                    )
                )
                continue
            matches, kind = self._bearers(question.words[first:end])
            if matches and (mention := self._mention(question, first, end, matches, kind, 0.0, proposals)):
                forced.append(replace(mention, gain=0.0))
            elif not any(each.span[0] < low - 1 and end <= each.end and each.gain > 0 for each in candidates):
                # Not brackets within a longer name, then.
                proposals.unmatched.append(bracket[1])
        return tuple(forced)


def _spelling_cost(spelling: str, text: str, words: list[str]) -> float:
    if split_words(spelling) != words:
        return _OTHER_WORD_BREAKS_COST
    spelling, text = spelling.replace("_", " "), text.replace("_", " ")
    if spelling in text:
        return 0.0
    return _OTHER_CASE_COST if spelling.casefold() in text.casefold() else _OTHER_PUNCTUATION_COST


def _serials(words: list[str]) -> list[str]:
    return [word for word in words if _SERIAL.fullmatch(word)]


def _restates(mention: Mention, exact: list[Mention]) -> bool:
    """Whether a supposed typo is only a correct name with a stray letter beside it, as in "Mifune's"."""
    return mention.corrected and any(
        mention.first <= other.first
        and other.end <= mention.end
        and (mention.span[1] - mention.span[0]) - (other.span[1] - other.span[0]) <= 3
        and not other.nodes.keys().isdisjoint(mention.nodes)
        for other in exact
    )
