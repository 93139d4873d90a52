"""Writing one practice question for a route through the schema."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from functools import cache
from random import Random

from hoptrail.synthesis.language import Category, Choices, Frames, Predicate, Side
from hoptrail.synthesis.phrasebook import Phrasebook
from hoptrail.words import NEW_RELATION, split_words

Hop = tuple[Side, Side]
"""The end that a step leaves, and the end that it arrives at."""

_CATEGORIES: tuple[Category, ...] = ("thing", "thing", "person", "person", "number", "time", "place")
_IDIOM_SHARE = 0.35
_ANY_KIND_SHARE = 0.35
_KIND_SLOTS = {"wh", "which", "phrase"}
_ALTERNATIVES = re.compile(r"\(([^()]*)\)")


class Unwritable(Exception):
    """This route cannot be put this way; another should be drawn."""


@cache
def slots_of(frame: str) -> frozenset[str]:
    return frozenset(re.findall(r"{(\w+)}", frame))


class Writer:
    """Fills a language's frames. Entities are written as whatever placeholders the caller gives."""

    def __init__(self, phrasebook: Phrasebook, random: Random) -> None:
        self.phrasebook, self.language, self.random = phrasebook, phrasebook.language, random

    def hop(self, step: int) -> Hop:
        return self.phrasebook.arrival(step ^ 1), self.phrasebook.arrival(step)

    def varied_hop(self, step: int, is_last: bool) -> Hop:
        """`hop`, at times with any noun for its end: a graph seldom says what its types are called."""
        source, target = self.hop(step)
        is_guessed = not target.nouns and target.category == "thing"
        # What is asked for is not shrugged off so easily as what lies on the way.
        if self.random.random() > _ANY_KIND_SHARE * (1 if is_guessed else 0.2) * (
            0.3 * is_guessed if is_last else 1
        ):
            return source, target
        vague = self.language.vague_predicates
        source, target = (
            replace(
                side,
                predicates=Choices(
                    {each: weight for each, weight in side.predicates.items() if each not in vague}
                ),
            )
            for side in (source, target)
        )
        return source, replace(target, kinds=Choices({self.stray_noun(): 1.0}), has_telling_kind=False)

    def own_hop(self, step: int) -> Hop:
        """`hop`, with only the verbs that come from the relation's name."""
        source, target = (
            replace(
                side,
                predicates=Choices(
                    {each: weight for each, weight in side.predicates.items() if weight > 0.3}
                ),
            )
            for side in self.hop(step)
        )
        return source, target

    def stand_in_hop(self, like: Hop, is_backward: bool) -> Hop:
        """A hop in which one word stands for a relation's name, whether that is a noun or a verb."""
        head, tail = (
            Side(category=self.random.choice(_CATEGORIES), has_telling_kind=False) for _ in range(2)
        )
        tail.nouns.add([NEW_RELATION])
        head.predicates.add(self.language.predicates(NEW_RELATION, "")[1:])
        for preposition in self.language.prepositions:
            tail.predicates.add(
                self.language.predicates(NEW_RELATION, preposition)[: 2 if preposition else 1], 0.2
            )
        for side, other in zip((tail, head) if is_backward else (head, tail), like, strict=True):
            side.kinds.add([other.kinds.pick(self.random), self.stray_noun(), *side.nouns])
            side.kinds.add(self.language.vague_kinds[side.category])
        return (tail, head) if is_backward else (head, tail)

    def hop_to_peers(self, step: int) -> Hop:
        """`step` and its way back as one hop: to the others that have the same thing."""
        start, middle = self.hop(step)
        peers = self.language.peers(start, middle, self.random)
        return Side(predicates=peers.predicates, kinds=start.kinds), peers

    def foreign_hop(self, like: Hop) -> Hop:
        """A hop in words that no relation of the graph has."""
        category = self.random.choice(_CATEGORIES)
        source, target = Side(kinds=Choices(like[0].kinds)), Side(category=category)
        chance = self.random.random()
        if chance < 0.15 and self.phrasebook.foreign_relations:
            name = self.random.choice(self.phrasebook.foreign_relations)
            self.language.read_name(split_words(name), source, target, True)
            target.kinds.add([*target.nouns, *self.language.vague_kinds[target.category]])
        elif chance < 0.55:
            noun = self.stray_noun()
            if chance < 0.22 and not like[0].nouns:  # "the film of X" is no way to name the film X
                noun = like[0].kinds.pick(self.random)
            target.nouns.add([noun])
            target.kinds.add([noun])
            source.predicates.add(self.language.vague_predicates)
        else:
            verb = self.random.choice(self.phrasebook.foreign_verbs or [self.stray_noun()])
            target.kinds.add(self.language.vague_kinds[target.category])
            for side in (source, target):
                side.predicates.add(
                    self.language.predicates(verb, self.random.choice(self.language.prepositions))
                )
        return source, target

    def opposite_hop(self) -> tuple[int, Hop]:
        """A step, and the opposite of its words: "died in" for a graph that only has "born in"."""
        relation, name = self.random.choice(self.phrasebook.opposites)
        head, tail = (
            Side(kinds=Choices(side.kinds), category=side.category) for side in self.hop(2 * relation)
        )
        self.language.read_name(name, head, tail, self.phrasebook.is_same_type(relation))
        for side in (head, tail):
            side.has_telling_kind = False
        return (
            (2 * relation, (head, tail)) if self.random.random() < 0.8 else (2 * relation + 1, (tail, head))
        )

    def with_light_verb(self, step: int) -> Hop:
        """Where the noun says what is asked, the verb hardly matters: "which language does it use?"."""
        source, target = self.hop(step)
        if not target.nouns or self.phrasebook.is_same_type(step >> 1):
            return source, target
        return replace(source, predicates=self._light_verb()), replace(target, kinds=target.nouns)

    def loose_hop(self, step: int) -> Hop:
        """`hop`, at times with any common verb: the types of several entities say how they are joined."""
        source, target = self.hop(step)
        if self.random.random() > 0.2 or self.phrasebook.is_same_type(step >> 1):
            return source, target
        return source, replace(target, predicates=self._light_verb())

    def _light_verb(self) -> Choices[Predicate]:
        verb = self.random.choice(self.phrasebook.light_verbs or [self.stray_noun()])
        return Choices({(verb, self.random.choice(self.language.prepositions)): 1.0})

    def stray_noun(self) -> str:
        return self.random.choice(self.phrasebook.foreign_nouns or ["x"])

    def phrase(self, hops: Sequence[Hop], entity: str, first: Side) -> str:
        """A noun phrase for where `hops` lead from `entity`, which stands at the end `first`."""
        text = self.fill(self.language.mention, {"x": entity, "kind": first.kinds.pick(self.random)})
        for hop in hops:
            text = self._refer(hop, self.slots(hop, text))
        return text

    def question(
        self,
        hops: Sequence[Hop],
        entity: str,
        frames: Frames | None = None,
        *,
        is_phrase: bool = False,
        **given: str,
    ) -> str:
        """Ask for where `hops` lead. `given` adds slots; `kind` sets the noun for what is sought.

        If `entity` `is_phrase`, it takes no noun of its own.
        """
        source, target = hop = hops[-1]
        if "kind" in given:
            hop = source, replace(target, kinds=Choices({given["kind"]: 1.0}), nouns=Choices())
        slots = self.slots(hop, entity if is_phrase else self.phrase(hops[:-1], entity, hops[0][0])) | given
        slots["phrase"] = self._refer(hop, slots)
        if "kind" in given:
            # The noun carries part of the meaning here, so a frame without it will not do.
            slots["wh"] = slots["which"]
            frames = frames or {
                frame: weight for frame, weight in self.language.ask.items() if slots_of(frame) & _KIND_SLOTS
            }
            slots.pop("where", None)
        has_only_idioms = bool(target.phrases and target.idioms)
        if frames is None and target.idioms and (has_only_idioms or self.random.random() < _IDIOM_SHARE):
            frames = target.idioms
        return self.fill(frames or self.language.ask, slots)

    def fill(self, frames: Frames, slots: Mapping[str, str]) -> str:
        return self.spell(self.pick(frames, slots.keys()), slots)

    def pick(self, frames: Frames, slots: Set[str]) -> str:
        """One of the frames that can be filled from these slots."""
        at_hand = {*slots, "stray"}
        usable = Choices({frame: weight for frame, weight in frames.items() if slots_of(frame) <= at_hand})
        if not usable:
            raise Unwritable
        return usable.pick(self.random)

    def spell(self, frame: str, slots: Mapping[str, str]) -> str:
        while "(" in frame:
            frame = _ALTERNATIVES.sub(lambda match: self.one_of(match[1]), frame)
        while "{stray}" in frame:
            frame = frame.replace("{stray}", self.stray_noun(), 1)
        return frame.format_map(slots)

    def one_of(self, alternatives: str) -> str:
        return self.random.choice(alternatives.split("|"))

    def foreign_words(self) -> dict[str, str]:
        """Verbs and adjectives that the graph has nothing to do with, and one verb that says little."""
        book, choice = self.phrasebook, self.random.choice
        verb = choice(book.foreign_verbs + book.light_verbs[40:] or [self.stray_noun()])
        forms = {f"foreign{name}": form for name, form in self.language.verb_forms(verb, self.random).items()}
        light = choice(book.light_verbs or [verb])
        return forms | {"adjective": choice(book.foreign_adjectives or [self.stray_noun()]), "light": light}

    def slots(self, hop: Hop, inner: str) -> dict[str, str]:
        slots = self.language.slots(*hop, self.random) | {"x": inner, "own": hop[0].kinds.pick(self.random)}
        return slots | {"telling": ""} if hop[1].has_telling_kind else slots

    def _refer(self, hop: Hop, slots: Mapping[str, str]) -> str:
        return self.fill(hop[1].phrases or self.language.refer, slots)
