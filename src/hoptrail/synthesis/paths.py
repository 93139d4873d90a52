"""Practice questions that paths alone answer."""

from dataclasses import replace
from random import Random

from hoptrail.synthesis.language import Choices
from hoptrail.synthesis.lesson import ENTITIES, Draft, Role, Route
from hoptrail.synthesis.routes import Routes
from hoptrail.synthesis.writer import Unwritable, Writer


class PathQuestions:
    def __init__(self, routes: Routes, random: Random) -> None:
        self._routes, self._random = routes, random

    def path(self, writer: Writer) -> Draft:
        hops, (steps, may_return) = self._routes.draw(
            writer, self._random.choices((1, 2, 3), (32, 38, 30))[0]
        )
        frames = None
        if may_return and len(steps) == 2 and steps[1] == steps[0] ^ 1 and self._random.random() < 0.5:
            frames, may_return = writer.language.ask_others, False
        elif len(hops) == len(steps) and self._random.random() < 0.12:
            hops[-1] = writer.with_light_verb(steps[-1])
        return _draft(writer.question(hops, ENTITIES[0], frames), (steps, may_return))

    def shortcut(self, writer: Writer) -> Draft:
        """Two steps whose middle goes unsaid, where no one step joins their ends."""
        hops, route = self._routes.draw(writer, self._random.choice((2, 2, 3)))
        if len(hops) < max(2, len(route[0])) or self._routes.has_direct_step(*route[0][-2:]):
            raise Unwritable
        *before, (start, middle), (middle_again, end) = hops
        if start.category == "place" and end.category == "person":  # "who works in Leeds?"
            text = writer.question([*before, (replace(middle_again, kinds=start.kinds), end)], ENTITIES[0])
        elif (
            end.category != "number"
            and end.has_telling_kind
            and self._random.random() < (1 if end.category == "place" else 0.5)
        ):
            # "which city does she work in?"
            hop = replace(start, nouns=Choices()), replace(end, predicates=middle.predicates)
            text = writer.question(
                [*before, hop], ENTITIES[0], kind=(end.own_kinds or end.kinds).pick(self._random)
            )
        else:
            raise Unwritable
        return _draft(text, route)

    def conjunction(self, writer: Writer) -> Draft:
        hops, route = self._routes.draw(writer, 1)
        last, sought = route[0][-1], hops[-1][1].kinds.pick(self._random)
        others = [
            self._routes.another(last ^ 1) ^ 1 if self._random.random() < 0.85 else last for _ in range(2)
        ]
        others = others[: 1 + (self._random.random() < 0.1)]
        language = writer.language
        if last in others and self._random.random() < 0.7 and len(others) == 1:
            return _draft(
                writer.question(hops, writer.fill(language.both, {"x": ENTITIES[0], "y": ENTITIES[1]})),
                route,
                route,
            )
        appended = []
        hops = [writer.loose_hop(last)]
        for entity, step in zip(ENTITIES[1:], others, strict=False):
            if self._random.random() < 0.55:
                sought = writer.question([writer.hop(step)], entity, language.restrict, sought=sought)
            else:
                appended.append((entity, step))
        text = writer.question(hops, ENTITIES[0], kind=sought)
        for entity, step in appended:
            text = writer.question([writer.loose_hop(step)], entity, language.append, question=text)
        return _draft(text, route, *(((step,), True) for step in others))

    def with_stand_in(self, writer: Writer) -> Draft:
        """One step is of a relation that may be added later, which follows the graph's own in number."""
        hops, (steps, may_return) = self._routes.draw(writer, self._random.choice((1, 2)))
        if len(hops) < len(steps):
            raise Unwritable
        place, back = self._random.randrange(len(hops)), self._random.random() < 0.45
        hops[place] = writer.stand_in_hop(hops[place], back)
        steps = (*steps[:place], len(self._routes.schema.step_counts) + back, *steps[place + 1 :])
        return _draft(writer.question(hops, ENTITIES[0]), (steps, may_return))


def _draft(text: str, *routes: Route) -> Draft:
    return Draft(text, roles=tuple(Role({route: 1.0}) for route in routes))
