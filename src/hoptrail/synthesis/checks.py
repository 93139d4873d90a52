"""Practice questions about named entities themselves: yes or no, their facts, and what connects them."""

from random import Random

from hoptrail.retrieval.reading import Ask, Link
from hoptrail.runtime.heads import Verdict
from hoptrail.synthesis.composer import Composer
from hoptrail.synthesis.language import Frames
from hoptrail.synthesis.lesson import ENTITIES, Draft, Operators, role
from hoptrail.synthesis.routes import Routes
from hoptrail.synthesis.sketch import Sketch
from hoptrail.synthesis.writer import Unwritable, Writer

_STATED_SHARE = 0.35


class Checks:
    def __init__(self, routes: Routes, composer: Composer, random: Random) -> None:
        self._routes, self._composer, self._random = routes, composer, random

    def whether(self, writer: Writer) -> Draft:
        step, grammar = self._routes.first_step(), writer.language.grammar
        hop, verdict = writer.hop(step), Verdict.READABLE
        if self._random.random() < 0.1:
            hop, verdict = writer.foreign_hop(hop), Verdict.NO_RELATION
        slots = writer.slots(hop, writer.phrase([], ENTITIES[0], hop[0])) | {"y": ENTITIES[1]}
        if self._routes.starts_from_a_class(step ^ 1) and not verdict:
            slots["category"] = ""
        text = self._asked(writer, grammar.whether, grammar.statements, slots)
        # Either could be the subject. So that the model need not guess, it is the later one.
        links = (Link.PATH, Link.SUBJECT)[:: 1 if text.find(ENTITIES[0]) < text.find(ENTITIES[1]) else -1]
        roles = role(step, link=links[0]), role(step ^ 1, link=links[1])
        return Draft(text, verdict, roles, Operators(ask=Ask.WHETHER))

    def whether_of_measure(self, writer: Writer) -> Draft:
        sketch, grammar = Sketch(writer, self._routes.first_step(), []), writer.language.grammar
        step = self._composer.modifiers.measure(sketch.last)
        if not self._routes.leads_to_values(step):
            raise Unwritable
        subject = sketch.mention(role(link=Link.SUBJECT))
        forward = writer.slots(writer.own_hop(step), "")
        slots = self._composer.modifiers.bounded(sketch, step) | {"x": subject}
        slots = {name: words for name, words in slots.items() if name not in ("aux", "stem")}
        slots |= {name: forward[name] for name in ("aux", "stem") if name in forward and not sketch.verdict}
        text = self._asked(writer, grammar.whether_of_measure, grammar.statements_of_measure, slots)
        return sketch.draft(text, ask=Ask.WHETHER)

    def whether_among(self, writer: Writer) -> Draft:
        sketch, grammar = (
            self._composer.narrowed(writer, (3, 1), takes_predicate=False),
            writer.language.grammar,
        )
        if self._random.random() < 0.4:
            return sketch.draft(writer.fill(grammar.whether_any, sketch.slots()), ask=Ask.WHETHER)
        if self._random.random() < 0.4:
            self._composer.modifiers.pick(sketch)
        elif len(sketch.hops) == len(sketch.roles) == 1 or not sketch.entity:
            raise Unwritable
        slots = sketch.slots() | {"y": sketch.mention(role(link=Link.SUBJECT))}
        return sketch.draft(writer.fill(grammar.whether_among, slots), ask=Ask.WHETHER)

    def facts(self, writer: Writer) -> Draft:
        text = writer.fill(writer.language.grammar.facts, self._named(writer))
        return Draft(text, roles=(role(link=Link.SELF),), operators=Operators(ask=Ask.FACTS))

    def connection(self, writer: Writer) -> Draft:
        text = writer.fill(writer.language.grammar.connection, self._named(writer) | {"y": ENTITIES[1]})
        return Draft(text, roles=(role(link=Link.SELF),) * 2, operators=Operators(ask=Ask.CONNECTION))

    def _named(self, writer: Writer) -> dict[str, str]:
        hop = writer.hop(self._routes.first_step())
        return writer.slots(hop, writer.phrase([], ENTITIES[0], hop[0]))

    def _asked(self, writer: Writer, questions: Frames, statements: Frames, slots: dict[str, str]) -> str:
        if self._random.random() < (_STATED_SHARE if writer.language.code == "en" else 1 - _STATED_SHARE):
            return writer.fill(
                writer.language.grammar.whether_true, {"statement": writer.fill(statements, slots)}
            )
        return writer.fill(questions, slots)
