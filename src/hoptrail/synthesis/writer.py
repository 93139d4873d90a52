"""Writing one practice question for a route through the schema."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from random import Random

from hoptrail.synthesis.language import Choices, Frames, Side
from hoptrail.synthesis.phrasebook import Phrasebook

Hop = tuple[Side, Side]
"""The end that a step leaves, and the end that it arrives at."""

_IDIOM_SHARE = 0.35


@cache
def _slots_of(frame: str) -> frozenset[str]:
    return frozenset(re.findall(r"{(\w+)}", frame))


class Writer:
    """Fills a language's frames. Entities are written as whatever placeholders the caller gives."""

    def __init__(self, phrasebook: Phrasebook, random: Random) -> None:
        self.phrasebook, self.language, self.random = phrasebook, phrasebook.language, random

    def hop(self, step: int) -> Hop:
        return self.phrasebook.arrival(step ^ 1), self.phrasebook.arrival(step)

    def hop_to_peers(self, step: int) -> Hop:
        """`step` and its way back as one hop: to the others that have the same thing."""
        start, middle = self.hop(step)
        peers = self.language.peers(start, middle, self.random)
        return Side(predicates=peers.predicates, kinds=start.kinds), peers

    def foreign_hop(self, like: Hop) -> Hop:
        """A hop in words that no relation of the graph has."""
        source, target = Side(kinds=like[0].kinds), Side(category=like[1].category)
        if self.random.random() < 0.6:
            noun = self.stray_noun()
            target.nouns.add([noun])
            target.kinds.add([noun])
            source.predicates.add(self.language.vague_predicates)
            target.category = self.random.choice(("thing", "thing", "person", "number"))
        else:
            verb = self.random.choice(self.phrasebook.foreign_verbs or [self.stray_noun()])
            self.language.read_name([verb], *self.random.sample([source, target], 2), False)
            source.nouns.clear()
            target.kinds.add(self.language.vague_kinds[target.category])
            for side in (source, target):
                side.predicates.add([(verb, self.random.choice(self.language.prepositions))])
            target.phrases.add(["{x} " + verb])
        return source, target

    def with_light_verb(self, hop: Hop) -> Hop:
        """Where the noun says what is asked, the verb hardly matters: "which language does it speak?"."""
        verb = self.random.choice(self.phrasebook.light_verbs), self.random.choice(self.language.prepositions)
        return replace(hop[0], predicates=Choices({verb: 1.0})), replace(hop[1], kinds=hop[1].nouns)

    def stray_noun(self) -> str:
        return self.random.choice(self.phrasebook.foreign_nouns or ["x"])

    def phrase(self, hops: Sequence[Hop], entity: str, first: Side) -> str:
        """A noun phrase for where `hops` lead from `entity`, which stands at the end `first`."""
        text = self.fill(self.language.mention, {"x": entity, "kind": first.kinds.pick(self.random)})
        for hop in hops:
            text = self._refer(hop, self._slots(hop, text))
        return text

    def question(self, hops: Sequence[Hop], entity: str, frames: Frames | None = None, **given: str) -> str:
        """Ask for where `hops` lead. `given` adds slots; `kind` overrides the noun for what is sought."""
        source, target = hop = hops[-1]
        if "kind" in given:
            hop = source, replace(target, kinds=Choices({given["kind"]: 1.0}), nouns=Choices())
        slots = self._slots(hop, self.phrase(hops[:-1], entity, hops[0][0])) | given
        slots["phrase"] = self._refer(hop, slots)
        has_only_idioms = bool(target.phrases and target.idioms)
        if frames is None and target.idioms and (has_only_idioms or self.random.random() < _IDIOM_SHARE):
            frames = target.idioms
        return self.fill(frames or self.language.ask, slots)

    def fill(self, frames: Frames, slots: Mapping[str, str]) -> str:
        slots = {
            "stray": self.stray_noun(),
            "count": str(self.random.choice((self.random.randint(2, 99), self.random.randint(100, 2030)))),
            **{slot: self.random.choice(words) for slot, words in self.language.degrees.items()},
            **slots,
        }
        usable = {frame: weight for frame, weight in frames.items() if _slots_of(frame) <= slots.keys()}
        return Choices(usable).pick(self.random).format_map(slots)

    def _slots(self, hop: Hop, inner: str) -> dict[str, str]:
        return self.language.slots(*hop, self.random) | {"x": inner, "own": hop[0].kinds.pick(self.random)}

    def _refer(self, hop: Hop, slots: Mapping[str, str]) -> str:
        return self.fill(hop[1].phrases or self.language.refer, slots)
