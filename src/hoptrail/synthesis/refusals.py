"""Practice questions that must be refused."""

from dataclasses import replace
from random import Random

from hoptrail.linking.names import Names
from hoptrail.runtime.heads import Verdict
from hoptrail.synthesis.composer import Composer
from hoptrail.synthesis.language import Choices
from hoptrail.synthesis.lesson import ENTITIES, Draft
from hoptrail.synthesis.routes import Routes
from hoptrail.synthesis.survey import Arrivals
from hoptrail.synthesis.writer import Unwritable, Writer
from hoptrail.words import MENTION, NUMBER_SIGN, split_words


class Refusals:
    def __init__(
        self, names: Names, arrivals: list[Arrivals], routes: Routes, composer: Composer, random: Random
    ) -> None:
        self._names, self._arrivals, self._schema = names, arrivals, routes.schema
        self._routes, self._composer, self._random = routes, composer, random
        self._entity_names = [name for each in arrivals for name in each.names if not name.isdigit()] or ["x"]

    def _opposite(self, writer: Writer) -> Draft:
        step, hop = writer.opposite_hop()
        before = [writer.hop(self._routes.another(step) ^ 1)] if self._random.random() < 0.3 else []
        return Draft(writer.question([*before, hop], ENTITIES[0]), Verdict.NO_RELATION)

    def no_relation(self, writer: Writer) -> Draft:
        if writer.phrasebook.opposites and self._random.random() < 0.2:
            return self._opposite(writer)
        hops, _ = self._routes.draw(writer, self._random.choices((1, 2, 3), (6, 3, 1))[0])
        chance, idioms = self._random.random(), writer.phrasebook.foreign_idioms
        if chance < 0.1 and idioms:
            return Draft(writer.question(hops, ENTITIES[0], dict.fromkeys(idioms, 1.0)), Verdict.NO_RELATION)
        if chance < 0.2:
            return Draft(self._undated(writer), Verdict.NO_RELATION)
        place = self._random.randrange(len(hops))
        hops[place] = writer.foreign_hop(hops[place])
        return Draft(writer.question(hops, ENTITIES[0]), Verdict.NO_RELATION)

    def _undated(self, writer: Writer) -> str:
        """Ask when something happened, where the graph says only that it did."""
        step = self._routes.first_step()
        source, target = writer.hop(step)
        dated = (other for other in self._schema.companions(step) if self._arrivals[other].category == "time")
        verbs = {verb for other in dated for verb in writer.hop(other)[0].predicates}
        predicates = Choices(
            {verb: weight for verb, weight in source.predicates.items() if verb not in verbs}
        )
        hop = replace(source, predicates=predicates), replace(target, category="time")
        return writer.question([hop], ENTITIES[0], writer.language.ask_time)

    def inexpressible(self, writer: Writer) -> Draft:
        """A question that could be answered, but for one part."""
        sketch, chance = self._composer.narrowed(writer, (4, 1)), self._random.random()
        if chance < 0.15:
            self._composer.modifiers.pick(sketch)
        self._composer.modifiers.spoil(sketch)
        return sketch.draft(sketch.count() if chance > 0.85 else sketch.ask())

    def unsupported(self, writer: Writer) -> Draft:
        if self._random.random() < 0.05:
            hops, _ = self._routes.draw(writer, 4)
            if len(hops) < 4:
                raise Unwritable
            return Draft(writer.question(hops, ENTITIES[0]), Verdict.UNSUPPORTED)
        sketch, second = self._composer.start(writer, 0), self._composer.start(writer, 0)
        if not second.entity:
            raise Unwritable
        second.entity = ENTITIES[1]
        slots = sketch.slots() | self._composer.modifiers.foreign_words(sketch) | {"y": ENTITIES[1]}
        slots["question"] = writer.question([writer.hop(self._routes.first_step())], ENTITIES[0])
        slots["second_question"] = second.count() if self._random.random() < 0.3 else second.ask()
        return Draft(writer.fill(writer.language.grammar.unsupported, slots), Verdict.UNSUPPORTED)

    def chatter(self, writer: Writer) -> Draft:
        slots = self._composer.modifiers.foreign_words(self._composer.start(writer))
        return Draft(writer.fill(writer.language.grammar.chatter, slots), Verdict.NO_RELATION)

    def unlink(self, wording: list[str]) -> list[str]:
        """Each mention as a name that was not found."""
        names = (self._random.choice(self._entity_names) if word == MENTION else word for word in wording)
        return [word for name in names for word in split_words(name)[:5]]

    def overlink(self, wording: list[str]) -> list[str]:
        """A name seen in a question that has none."""
        runs = list(self._names.matches(wording)) or [(place, place + 1) for place in range(len(wording))]
        first, end = max(self._random.choices(runs, k=2), key=lambda run: len("".join(wording[slice(*run)])))
        if end - first == len(wording):
            raise Unwritable
        return [*wording[:first], MENTION, *wording[end:]]

    def mislink(self, wording: list[str]) -> list[str]:
        """The mistakes that a linker makes: a name missed, cut short, or seen in an ordinary word."""
        random = self._random
        at = random.choice([place for place, word in enumerate(wording) if word == MENTION])
        name = split_words(random.choice(self._entity_names))[:8]
        pieces = [[word] for word in wording]
        lookalikes = [run for run in self._names.matches(wording) if MENTION not in wording[slice(*run)]]
        chance = random.random()
        if chance < 0.04:  # "Apollo 13"
            pieces[at] += [NUMBER_SIGN, MENTION]
        elif chance < 0.28 and len(name) > 1:
            cut = random.randrange(1, len(name))
            pieces[at] = [*name[:cut], MENTION] if random.random() < 0.5 else [MENTION, *name[cut:]]
        elif chance < 0.7 and lookalikes:
            first, end = max(random.choices(lookalikes, k=2), key=lambda run: run[1] - run[0])
            pieces[at] = name if random.random() < 0.6 else [MENTION]
            pieces[first:end] = [[MENTION]]
        elif chance > 0.7:
            place = max(random.choices(range(len(wording)), k=2), key=lambda place: len(wording[place]))
            pieces[place] = [MENTION]
        mistaken = [word for piece in pieces for word in piece]
        if mistaken == wording:
            raise Unwritable
        return mistaken
