"""Practice questions for a graph: ones that a path answers, and ones that must be refused."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from random import Random

from hoptrail.graph.segment import NodeKind
from hoptrail.linking.names import Names
from hoptrail.runtime.verdict import Verdict
from hoptrail.synthesis.chinese import CHINESE
from hoptrail.synthesis.english import ENGLISH
from hoptrail.synthesis.language import Choices
from hoptrail.synthesis.lesson import Lesson, Route
from hoptrail.synthesis.lexicon import Lexicon
from hoptrail.synthesis.phrasebook import Phrasebook
from hoptrail.synthesis.survey import survey
from hoptrail.synthesis.writer import Hop, Unwritable, Writer
from hoptrail.words import MENTION, split_words

_ENTITIES = "\ue000\ue001\ue002"  # placeholders, until the order of the mentions is known
_PLACEHOLDER = re.compile(f"([{_ENTITIES}])")
_MISLINKED_SHARE = 0.1

Draft = tuple[str, Verdict, Sequence[Route]]


class Generator:
    def __init__(self, names: Names, lexicon: Lexicon, chinese_share: float, seed: int) -> None:
        graph = names.graph
        self._schema = graph.schema
        self._random = Random(seed)
        self._arrivals = survey(graph, lexicon, seed)
        shares = ((ENGLISH, 1 - chinese_share), (CHINESE, chinese_share))
        self._writers = Choices(
            {
                Writer(Phrasebook(language, graph.schema, self._arrivals, lexicon), self._random): share
                for language, share in shares
                if share
            }
        )
        facts = [graph.schema.relations[step >> 1].facts for step in range(len(self._arrivals))]
        # Flattened, so that rare relations get practice too.
        self._step_weights = [count**0.25 for count in facts]
        self._cumulative = list(accumulate(self._step_weights))
        self._onward: dict[int, Choices[int]] = {}
        self._names = names
        self._entity_names = [
            name for each in self._arrivals for name in each.names if not name.isdigit()
        ] or ["x"]
        self._drafters: Choices[Callable[[Writer], Draft]] = Choices(
            {
                self._path: 64,
                self._shortcut: 14,
                self._conjunction: 12,
                self._no_relation: 9,
                self._unsupported: 9,
            }
        )

    @property
    def person_steps(self) -> list[int]:
        """The steps that people offer."""
        return [step ^ 1 for step, each in enumerate(self._arrivals) if each.category == "person"]

    def lessons(self, count: int) -> list[Lesson]:
        lessons: list[Lesson] = []
        while len(lessons) < count:
            with suppress(Unwritable):
                lessons.append(self._lesson(self._writers.pick(self._random)))
        return lessons

    def _lesson(self, writer: Writer) -> Lesson:
        text, verdict, routes = self._drafters.pick(self._random)(writer)
        wording: list[str] = []
        order = []
        for piece in _PLACEHOLDER.split(writer.language.loosen(text, self._random)):
            if is_entity := bool(_PLACEHOLDER.fullmatch(piece)):
                order.append(_ENTITIES.index(piece))
            wording += [MENTION] if is_entity else split_words(piece)
        if verdict != Verdict.PATH:
            return Lesson(tuple(wording), verdict)
        if sorted(order) != list(range(len(routes))):
            raise Unwritable
        if self._random.random() < _MISLINKED_SHARE:
            return Lesson(tuple(self._mislink(wording)), Verdict.MISLINKED)
        return Lesson(tuple(wording), verdict, tuple({routes[entity]: 1.0} for entity in order))

    def _first_step(self) -> int:
        step = self._random.choices(range(len(self._cumulative)), cum_weights=self._cumulative)[0]
        # Few questions start from a number or a date.
        from_value = step & 1 and self._schema.relations[step >> 1].kind != NodeKind.ENTITY
        return step ^ 1 if from_value and self._random.random() < 0.6 else step

    def _offered_with(self, step: int) -> int:
        """Another step from a node that offers `step`; `step` itself if there is none."""
        if step not in self._onward:
            shares = self._schema.companions(step)
            self._onward[step] = Choices(
                {
                    other: share**0.5 * self._step_weights[other]
                    for other, share in shares.items()
                    if other != step and share > 0.03
                }
            )
        return self._onward[step].pick(self._random) if self._onward[step] else step

    def _route(self, writer: Writer, length: int) -> tuple[list[Hop], Route]:
        steps = [self._first_step()]
        there_and_back = length > 1 and self._random.random() < (0.2 if length == 2 else 0.45)
        while len(steps) < length:
            back = steps[-1] ^ 1
            step = back if there_and_back and len(steps) == 1 else self._offered_with(back)
            if step == back and not there_and_back and self._random.random() < 0.9:
                break
            steps.append(step)
        hops = [writer.varied_hop(step, place == len(steps)) for place, step in enumerate(steps, 1)]
        if (
            there_and_back
            and self._random.random() < 0.55
            and not self._schema.relations[steps[0] >> 1].mutual
        ):
            return [writer.hop_to_peers(steps[0]), *hops[2:]], (tuple(steps), False)
        return hops, (tuple(steps), True)

    def _path(self, writer: Writer) -> Draft:
        hops, (steps, may_return) = self._route(writer, self._random.choices((1, 2, 3), (32, 38, 30))[0])
        frames = None
        if may_return and len(steps) == 2 and steps[1] == steps[0] ^ 1 and self._random.random() < 0.5:
            frames, may_return = writer.language.ask_others, False
        elif len(hops) == len(steps) and self._random.random() < 0.12:
            hops[-1] = writer.with_light_verb(steps[-1])
        return writer.question(hops, _ENTITIES[0], frames), Verdict.PATH, [(steps, may_return)]

    def _shortcut(self, writer: Writer) -> Draft:
        """Two steps whose middle goes unsaid, where no one step joins their ends."""
        hops, route = self._route(writer, self._random.choice((2, 2, 3)))
        if len(hops) < max(2, len(route[0])) or self._has_direct_step(*route[0][-2:]):
            raise Unwritable
        *before, (start, middle), (middle_again, end) = hops
        if start.category == "place" and end.category == "person":  # "who works in Leeds?"
            text = writer.question([*before, (replace(middle_again, kinds=start.kinds), end)], _ENTITIES[0])
        elif (
            end.category != "number"
            and end.has_telling_kind
            and self._random.random() < (1 if end.category == "place" else 0.5)
        ):
            # "which city does she work in?"
            hop = replace(start, nouns=Choices()), replace(end, predicates=middle.predicates)
            text = writer.question(
                [*before, hop], _ENTITIES[0], kind=(end.own_kinds or end.kinds).pick(self._random)
            )
        else:
            raise Unwritable
        return text, Verdict.PATH, [route]

    def _has_direct_step(self, first: int, second: int) -> bool:
        """Whether the ends of two steps are of one type, or one step apart."""
        at_end = self._schema.companions(second ^ 1)
        return any(
            share > 0.1 and max(at_end.get(step, 0), at_end.get(step ^ 1, 0)) > 0.1
            for step, share in self._schema.companions(first).items()
        )

    def _conjunction(self, writer: Writer) -> Draft:
        hops, route = self._route(writer, 1)
        last, sought = route[0][-1], hops[-1][1].kinds.pick(self._random)
        others = [
            self._offered_with(last ^ 1) ^ 1 if self._random.random() < 0.85 else last for _ in range(2)
        ]
        others = others[: 1 + (self._random.random() < 0.1)]
        language = writer.language
        if last in others and self._random.random() < 0.7 and len(others) == 1:
            return (
                writer.question(hops, writer.fill(language.both, {"x": _ENTITIES[0], "y": _ENTITIES[1]})),
                Verdict.PATH,
                [route, route],
            )
        appended = []
        hops = [writer.loose_hop(last)]
        for entity, step in zip(_ENTITIES[1:], others, strict=False):
            if self._random.random() < 0.55:
                sought = writer.question([writer.hop(step)], entity, language.restrict, sought=sought)
            else:
                appended.append((entity, step))
        text = writer.question(hops, _ENTITIES[0], kind=sought)
        for entity, step in appended:
            text = writer.question([writer.loose_hop(step)], entity, language.append, question=text)
        return text, Verdict.PATH, [route, *(((step,), True) for step in others)]

    def _opposite(self, writer: Writer) -> Draft:
        step, hop = writer.opposite_hop()
        before = [writer.hop(self._offered_with(step) ^ 1)] if self._random.random() < 0.3 else []
        return writer.question([*before, hop], _ENTITIES[0]), Verdict.NO_RELATION, []

    def _no_relation(self, writer: Writer) -> Draft:
        if writer.phrasebook.opposites and self._random.random() < 0.2:
            return self._opposite(writer)
        hops, _ = self._route(writer, self._random.choices((1, 2, 3), (6, 3, 1))[0])
        chance, idioms = self._random.random(), writer.phrasebook.foreign_idioms
        if chance < 0.1 and idioms:
            return writer.question(hops, _ENTITIES[0], dict.fromkeys(idioms, 1.0)), Verdict.NO_RELATION, []
        if chance < 0.2:
            return self._undated(writer), Verdict.NO_RELATION, []
        place = self._random.randrange(len(hops))
        hops[place] = writer.foreign_hop(hops[place])
        return writer.question(hops, _ENTITIES[0]), Verdict.NO_RELATION, []

    def _undated(self, writer: Writer) -> str:
        """Ask when something happened, where the graph says only that it did."""
        step = self._first_step()
        source, target = writer.hop(step)
        dated = (other for other in self._schema.companions(step) if self._arrivals[other].category == "time")
        verbs = {verb for other in dated for verb in writer.hop(other)[0].predicates}
        predicates = Choices(
            {verb: weight for verb, weight in source.predicates.items() if verb not in verbs}
        )
        hop = replace(source, predicates=predicates), replace(target, category="time")
        return writer.question([hop], _ENTITIES[0], writer.language.ask_time)

    def _unsupported(self, writer: Writer) -> Draft:
        language, x, y = writer.language, _ENTITIES[0], _ENTITIES[1]
        hops, _ = self._route(writer, self._random.choices((1, 2), (3, 1))[0])
        chance = self._random.random()
        if chance < 0.55:
            text = writer.question(hops, x, language.unsupported, y=y)
        elif chance < 0.75:
            text = writer.fill(language.unsupported_endings, {"question": writer.question(hops, x), "y": y})
        elif chance < 0.96:
            kind = writer.fill(
                language.unsupported_kinds, {"sought": hops[-1][1].kinds.pick(self._random), "y": y}
            )
            text = writer.question(hops, x, kind=kind)
        else:
            hops, _ = self._route(writer, 4)
            if len(hops) < 4:
                raise Unwritable
            text = writer.question(hops, x)
        return text, Verdict.UNSUPPORTED, []

    def _mislink(self, wording: list[str]) -> list[str]:
        """The mistakes that a linker makes: a name missed, cut short, or seen in an ordinary word."""
        random = self._random
        at = random.choice([place for place, word in enumerate(wording) if word == MENTION])
        name = split_words(random.choice(self._entity_names))[:8]
        pieces = [[word] for word in wording]
        lookalikes = [run for run in self._names.matches(wording) if MENTION not in wording[slice(*run)]]
        chance = random.random()
        if chance < 0.25 and len(name) > 1:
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
