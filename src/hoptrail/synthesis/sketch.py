"""A question under construction: a set of nodes, and the modifiers that narrow it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from hoptrail.runtime.heads import Verdict
from hoptrail.synthesis.language import Frames
from hoptrail.synthesis.lesson import ENTITIES, NO_OPERATORS, Draft, Operators, Role
from hoptrail.synthesis.writer import Hop, Unwritable, Writer, slots_of

_HOLE = "\ue00e"
_NAMING_SLOTS = {"wh", "which", "phrase", "kind", "noun"}


@dataclass(slots=True)
class Sketch:
    writer: Writer
    last: int
    """A step that arrives at the nodes."""
    hops: list[Hop]
    """From the first entity to the nodes. For a whole type, one hop that only lends its words."""
    entity: str = ""
    roles: list[Role] = field(default_factory=list)
    operators: Operators = NO_OPERATORS
    verdict: Verdict = Verdict.READABLE
    noun: str = _HOLE
    sentence: str = _HOLE
    predicate: str = ""
    takes_predicate: bool = True

    @property
    def has_plain_noun(self) -> bool:
        return self.noun == _HOLE

    def mention(self, role: Role) -> str:
        if len(self.roles) == len(ENTITIES):
            raise Unwritable
        self.roles.append(role)
        return ENTITIES[len(self.roles) - 1]

    def modify(self, frames: Frames, slots: Mapping[str, str]) -> None:
        if self.predicate or not self.takes_predicate:
            frames = _only(frames, lambda own: "sought" in own or "question" in own)
        frame = self.writer.pick(frames, {*slots, "sought", "question"})
        text = self.writer.spell(frame, {**slots, "sought": self.noun, "question": self.sentence})
        if "sought" in slots_of(frame):
            self.noun = text
        elif "question" in slots_of(frame):
            self.sentence = text
        else:
            self.predicate = text

    def slots(self, determiner: str | None = None) -> dict[str, str]:
        """Words for the nodes, with the modifiers of their noun."""
        writer, hop = self.writer, self.hops[-1]
        slots = writer.slots(hop, writer.phrase(self.hops[:-1], self.entity, self.hops[0][0]))
        slots |= {name: self.noun.replace(_HOLE, slots[name]) for name in ("kind", "noun") if name in slots}
        slots["which"] = f"{determiner or slots['determiner']} {slots['kind']}"
        if determiner or self.noun != _HOLE:
            slots["wh"] = slots["which"]
            slots.pop("where", None)
        if not self.entity:
            words = {name: slots[name] for name in ("kind", "which", "what", "list", "be")}
            return words | {"whole": "", "bare": slots["kind"], "phrase": f"{slots['the']} {slots['kind']}"}
        loosely = writer.language.refer_loosely if len(self.hops) == 1 else {}
        frames = hop[1].phrases or _only({**writer.language.refer, **loosely}, _NAMING_SLOTS.__and__)
        slots["bare"] = writer.fill(frames, slots | {"the": ""}).strip().removeprefix("the ")
        return slots | {"phrase": writer.fill(frames, slots)}

    def ask(self) -> str:
        """For the nodes themselves."""
        language, slots = self.writer.language, self.slots()
        if self.predicate:
            return self.writer.fill(language.grammar.with_predicate, slots | {"predicate": self.predicate})
        by_phrase = not self.entity or self.hops[-1][1].phrases or self.writer.random.random() < 0.35
        wanted = {"phrase"} if by_phrase or (self.operators.pick and self.noun != _HOLE) else _NAMING_SLOTS
        return self.writer.fill(_only(language.ask, wanted.__and__), slots)

    def count(self) -> str:
        writer, grammar = self.writer, self.writer.language.grammar
        slots = self.slots(writer.spell(grammar.how_many, {}))
        if self.predicate:
            return writer.fill(grammar.count_with_predicate, slots | {"predicate": self.predicate})
        if self.entity and not self.hops[-1][1].phrases and writer.random.random() < 0.35:
            return writer.fill(
                _only(writer.language.ask, lambda own: own & {"wh", "which"} and "phrase" not in own), slots
            )
        return writer.fill(grammar.count, slots)

    def draft(self, text: str, **operators: int) -> Draft:
        operators_so_far = self.operators._replace(**operators)  # type: ignore[arg-type]
        return Draft(self.sentence.replace(_HOLE, text), self.verdict, tuple(self.roles), operators_so_far)


def _only(frames: Frames, suits: Callable[[frozenset[str]], object]) -> Frames:
    return {frame: weight for frame, weight in frames.items() if suits(slots_of(frame))}
