"""What question writing needs from a language."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

if TYPE_CHECKING:
    from hoptrail.synthesis.grammar import Grammar

Item = TypeVar("Item")

Predicate = tuple[str, str]
"""A verb and what stands between it and its object: ("work", "at"), ("be", "owned by")."""
Category = Literal["person", "place", "time", "number", "thing"]
Frames = Mapping[str, float]
"""Sentence patterns with their weights. A pattern is skipped where one of its slots cannot be filled."""


class Choices(dict[Item, float], Generic[Item]):
    """Items with weights."""

    def add(self, items: Iterable[Item], weight: float = 1.0) -> None:
        """Share `weight` among `items`."""
        items = [item for item in items if item]
        for item in items:
            self[item] = self.get(item, 0) + weight / len(items)

    def pick(self, random: Random) -> Item:
        return random.choices(list(self), list(self.values()))[0]


@dataclass(slots=True)
class Side:
    """How one end of a relation is spoken of."""

    nouns: Choices[str] = field(default_factory=Choices)
    """This end is the <noun> of the other."""
    predicates: Choices[Predicate] = field(default_factory=Choices)
    """This end <predicate> the other."""
    kinds: Choices[str] = field(default_factory=Choices)
    """This end is a <kind>."""
    idioms: Choices[str] = field(default_factory=Choices)
    """Whole questions that ask for this end, with {x} for the other."""
    phrases: Choices[str] = field(default_factory=Choices)
    """Whole noun phrases for this end, likewise."""
    own_kinds: Choices[str] = field(default_factory=Choices)
    """The kinds that tell this end from any other type."""
    has_telling_kind: bool = True
    """Whether the kind alone says which step is meant; frames that rely on that hold {telling}."""
    category: Category = "thing"


@dataclass(frozen=True, slots=True)
class Language:
    code: str
    read_name: Callable[[list[str], Side, Side, bool], None]
    """Fill a head and a tail from a relation's words; the flag says that both are of one type."""
    read_noun: Callable[[str, Side, Side, float], None]
    """The same for a further noun for the tail, with its weight."""
    predicates: Callable[[str, str], list[Predicate]]
    """The predicates that a verb and a preposition make."""
    singular: Callable[[str], str]
    verb_forms: Callable[[str, Random], dict[str, str]]
    """A verb, its finite form under `_does`, and its participle under `_done`."""
    slots: Callable[[Side, Side, Random], dict[str, str]]
    """Words for the frames' slots, for a step from one side to the other."""
    peers: Callable[[Side, Side, Random], Side]
    """How to speak of the others that share a middle (second) with a start (first)."""
    loosen: Callable[[str, Random], str]
    """A question as someone might really type it."""
    idioms: list[str]
    """Every idiom that some relation could have."""
    usual_relations: tuple[tuple[str, ...], ...]
    """Groups of names for what people often ask, whether or not a graph has it."""
    opposites: tuple[tuple[tuple[str, str], ...], ...]
    """Contrasts that an encoder hardly sees, each with the pairs of words that spell it."""
    prepositions: tuple[str, ...]
    vague_predicates: tuple[Predicate, ...]
    vague_kinds: Mapping[Category, tuple[str, ...]]
    place_kinds: Mapping[str | None, tuple[str, ...]]
    mention: Frames
    """An entity, {x}, with its {kind} or without."""
    refer: Frames
    """The far end of a step from {x}, as a noun phrase."""
    refer_loosely: Frames
    """The same by types alone, as people do when an operator is the point: "the oldest X player"."""
    ask: Frames
    ask_time: Frames
    """When a step happened."""
    ask_others: Frames
    """Questions that rule out the entity that they name."""
    both: Frames
    """Two entities, {x} and {y}, of which the same must hold."""
    restrict: Frames
    """A {sought} kind, narrowed by a step from {x}."""
    append: Frames
    """A {question}, narrowed by a step from {x}."""
    grammar: "Grammar"
