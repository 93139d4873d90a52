"""Entities by a part of their name, and the completion of a half-typed question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from hoptrail.arrays import Array
from hoptrail.browsing.prefixes import PrefixOrder
from hoptrail.graph import kernels
from hoptrail.graph.segment import NodeKind
from hoptrail.linking.index import NameIndex, NameKind
from hoptrail.linking.kernels import EXACT
from hoptrail.linking.names import Names
from hoptrail.words import HAN, locate_words, split_words

_NAMES_WEIGHED = 4000
_NAMES_READ = 200
_BYTES_SCANNED = 8 << 20
_WORDS_COMPLETED = 12
_LEAST_LETTERS = 3
_RELATIONS_SHOWN = 3

# How a name matches, best first.
_WHOLE, _START, _INSIDE, _MISTYPED = range(4)


@dataclass(slots=True)
class Found:
    id: str
    label: str
    name: str
    """The name that matched: the label, an alias or the id."""
    relations: list[str]
    """A few of its relations, to tell namesakes apart."""


@dataclass(slots=True)
class Matches:
    entities: list[Found]


@dataclass(slots=True)
class Completion:
    text: str
    """What was typed, with its last words replaced by the entity's name."""
    entity: Found


@dataclass(slots=True)
class Completions:
    completions: list[Completion]


class Search:
    def __init__(self, names: Names, earlier: "Search | None" = None) -> None:
        """The order of a segment that `earlier` knew is kept."""
        self._names, self._graph = names, names.graph
        known = earlier._orders if earlier else {}
        self._orders: dict[Path, PrefixOrder] = {
            segment.folder: known.get(segment.folder) or PrefixOrder(*index.table[:2])
            for segment, index in zip(names.graph.segments, names.indexes, strict=True)
        }

    def find(self, text: str, limit: int) -> Matches:
        """Whole names first, then beginnings, later words and typos; among equals, the best connected."""
        words = split_words(text)
        ranked = [(_WHOLE, node, text) for node in self._names.nodes(text)[:_NAMES_READ]]
        if words:
            ranked += self._beginning(words)
            if len({node for _, node, _ in ranked}) < limit:
                ranked += [*self._containing(words), *self._mistyped(words)]
        return Matches(self._best(ranked, limit))

    def complete(self, text: str, limit: int) -> Completions:
        """The longest run of last words that begins a name decides."""
        words, spans = locate_words(text)
        if not words or text[spans[-1][1] :].strip():
            return Completions([])
        for first in range(max(0, len(words) - _WORDS_COMPLETED), len(words)):
            run, before = words[first:], text[: spans[first][0]]
            opens_name = before.endswith(("[", "《")) or (first == 0 and HAN.match(run[0]))
            if not opens_name and len("".join(run)) < (2 if HAN.match(run[0]) else _LEAST_LETTERS):
                continue
            if found := self._best(list(self._beginning(run, has_ended=text[-1].isspace())), limit):
                return Completions([Completion(self._written(before, each), each) for each in found])
        return Completions([])

    def _written(self, before: str, entity: Found) -> str:
        has_namesakes = len(self._names.nodes(entity.label)) > 1
        if has_namesakes or before.endswith("["):
            return f"{before.removesuffix('[')}[{entity.id if has_namesakes else entity.label}]"
        return before + entity.label + "》" * before.endswith("《")

    def _beginning(self, words: list[str], has_ended: bool = False) -> Iterator[tuple[int, int, str]]:
        key = "".join(words).encode()
        for order, index in zip(self._orders.values(), self._names.indexes, strict=True):
            names = self._likeliest(index, order.starting_with(key, _NAMES_WEIGHED), len(key))
            for node, kind, spelling in self._current(index, names):
                spelled = split_words(spelling)
                # Keys have no spaces, so "is the" would begin "Isthmus" too.
                if not f"{' '.join(spelled)} ".startswith(" ".join(words) + " " * has_ended):
                    continue
                if kind == NameKind.SURNAME:
                    yield _START if spelled == words else _INSIDE, node, self._graph.identify(node)[1]
                else:
                    yield _WHOLE if spelled == words else _START, node, spelling

    def _current(self, index: NameIndex, names: list[int]) -> Iterator[tuple[int, int, str]]:
        """The node, kind and spelling of those that no update has withdrawn."""
        hidden = self._names.hidden[self._names.indexes.index(index)]
        for name in names:
            node, kind = index.target(name)
            if node not in hidden:
                yield node, kind, index.spelling(name)

    def _likeliest(self, index: NameIndex, names: Array, length: int) -> list[int]:
        if len(names) > _NAMES_READ:
            offsets, bounds = self._graph.segments[0].offsets, index.table[1]
            nodes = index.target_array[names, 0]
            degrees = offsets.take(nodes + 1, mode="clip") - offsets.take(nodes, mode="clip")
            is_longer = bounds[names + 1] - bounds[names] > length
            names = names[np.lexsort((-degrees, is_longer))[:_NAMES_READ]]
        return names.tolist()  # type: ignore[no-any-return]

    def _containing(self, words: list[str]) -> Iterator[tuple[int, int, str]]:
        pattern, wanted = re.compile(re.escape("".join(words).encode())), f" {' '.join(words)}"
        for index in self._names.indexes:
            text, bounds = index.table[:2]
            places = [
                hit.start() for hit in islice(pattern.finditer(text.data, 0, _BYTES_SCANNED), _NAMES_READ)
            ]
            names = (np.searchsorted(bounds, places, side="right") - 1).tolist()
            for node, kind, spelling in self._current(index, names):
                if kind == NameKind.NAME and wanted in " ".join(split_words(spelling)):
                    yield _INSIDE, node, spelling

    def _mistyped(self, words: list[str]) -> Iterator[tuple[int, int, str]]:
        for matches in self._names.matches(words, whole=True, limit=_NAMES_READ).values():
            for index, name, match in matches:
                yield _WHOLE if match == EXACT else _MISTYPED, index.target(name)[0], index.spelling(name)

    def _best(self, ranked: list[tuple[int, int, str]], limit: int) -> list[Found]:
        graph = self._graph
        found: dict[int, Found] = {}
        for _, node, name in sorted(
            ranked, key=lambda each: (each[0], -kernels.degree(graph.adjacency, each[1]))
        ):
            if len(found) == limit:
                break
            if node not in found and graph.kind(node) == NodeKind.ENTITY:
                steps = kernels.offered_steps(graph.adjacency, node).tolist()
                relations = list(dict.fromkeys(graph.schema.relations[step >> 1].names[0] for step in steps))
                found[node] = Found(*graph.identify(node), name, relations[:_RELATIONS_SHOWN])
        return list(found.values())
