"""Practice questions for a graph: ones that a path answers, and ones that must be refused."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random

from hoptrail.graph.graph import Graph
from hoptrail.graph.segment import NodeKind
from hoptrail.runtime.verdict import Verdict
from hoptrail.synthesis.chinese import CHINESE
from hoptrail.synthesis.english import ENGLISH
from hoptrail.synthesis.language import Choices
from hoptrail.synthesis.lesson import Lesson, Route
from hoptrail.synthesis.lexicon import Lexicon
from hoptrail.synthesis.phrasebook import Phrasebook
from hoptrail.synthesis.survey import survey
from hoptrail.synthesis.writer import Hop, Writer
from hoptrail.words import HAN, MENTION, split_words

_ENTITIES = "\ue000\ue001\ue002"  # placeholders, until the order of the mentions is known
_PLACEHOLDER = re.compile(f"([{_ENTITIES}])")

Draft = tuple[str, Verdict, Sequence[Route]]


class Generator:
    def __init__(self, graph: Graph, lexicon: Lexicon, chinese_share: float, seed: int) -> None:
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
        self._names = [name for each in self._arrivals for name in each.names if not name.isdigit()] or ["x"]
        self._drafters: Choices[Callable[[Writer], Draft]] = Choices(
            {self._path: 66, self._conjunction: 10, self._no_relation: 8, self._unsupported: 9}
        )

    @property
    def person_steps(self) -> list[int]:
        """The steps that people offer."""
        return [step ^ 1 for step, each in enumerate(self._arrivals) if each.category == "person"]

    def lessons(self, count: int) -> Iterator[Lesson]:
        for _ in range(count):
            writer = self._writers.pick(self._random)
            text, verdict, routes = self._drafters.pick(self._random)(writer)
            wording: list[str] = []
            order = []
            for piece in _PLACEHOLDER.split(writer.language.loosen(text, self._random)):
                if is_entity := bool(_PLACEHOLDER.fullmatch(piece)):
                    order.append(_ENTITIES.index(piece))
                wording += [MENTION] if is_entity else split_words(piece)
            if verdict != Verdict.PATH:
                yield Lesson(tuple(wording), verdict)
            elif self._random.random() < 0.1:
                yield Lesson(tuple(self._mislink(wording)), Verdict.MISLINKED)
            else:
                yield Lesson(tuple(wording), verdict, tuple({routes[entity]: 1.0} for entity in order))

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
        hops = [writer.hop(step) for step in steps]
        if there_and_back and self._random.random() < 0.55:
            return [writer.hop_to_peers(steps[0]), *hops[2:]], (tuple(steps), False)
        return hops, (tuple(steps), True)

    def _any_route(self, writer: Writer) -> tuple[list[Hop], Route]:
        return self._route(writer, self._random.choices((1, 2, 3), (30, 38, 32))[0])

    def _path(self, writer: Writer) -> Draft:
        hops, (steps, may_return) = self._any_route(writer)
        frames = None
        if may_return and len(steps) == 2 and steps[1] == steps[0] ^ 1 and self._random.random() < 0.5:
            frames, may_return = writer.language.ask_others, False
        elif hops[-1][1].nouns and len(hops) == len(steps) and self._random.random() < 0.1:
            if writer.phrasebook.light_verbs and not writer.phrasebook.is_same_type(steps[-1] >> 1):
                hops[-1] = writer.with_light_verb(hops[-1])
        elif len(steps) == 2 and self._is_shortcut(steps) and self._random.random() < 0.25:
            # "which country does she work in?": the middle goes unsaid where no one step leads there.
            hops = [(hops[0][0], replace(hops[1][1], predicates=hops[0][1].predicates, nouns=Choices()))]
            kind = hops[0][1].kinds.pick(self._random)
            text = writer.question(hops, _ENTITIES[0], kind=kind)
            if kind in text or kind[:-1] in text:
                return text, Verdict.PATH, [(steps, True)]
            return self._path(writer)
        return writer.question(hops, _ENTITIES[0], frames), Verdict.PATH, [(steps, may_return)]

    def _is_shortcut(self, steps: Sequence[int]) -> bool:
        first, second = steps
        ends = self._schema.companions(second ^ 1)
        direct = any(
            share > 0.05 and ends.get(step ^ 1, 0) > 0.05
            for step, share in self._schema.companions(first).items()
        )
        return (
            not direct
            and first >> 1 != second >> 1
            and ends.get(first, 0) < 0.05
            and self._arrivals[second].category != "number"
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
        for entity, step in zip(_ENTITIES[1:], others, strict=False):
            if self._random.random() < 0.55:
                sought = writer.question([writer.hop(step)], entity, language.restrict, sought=sought)
            else:
                appended.append((entity, step))
        text = writer.question(hops, _ENTITIES[0], kind=sought)
        for entity, step in appended:
            text = writer.question([writer.hop(step)], entity, language.append, question=text)
        return text, Verdict.PATH, [route, *(((step,), True) for step in others)]

    def _no_relation(self, writer: Writer) -> Draft:
        hops, _ = self._route(writer, self._random.choices((1, 2, 3), (6, 3, 1))[0])
        place = self._random.randrange(len(hops))
        hops[place] = writer.foreign_hop(hops[place])
        return writer.question(hops, _ENTITIES[0]), Verdict.NO_RELATION, []

    def _unsupported(self, writer: Writer) -> Draft:
        language, (x, y, _) = writer.language, _ENTITIES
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
            if kind.split()[0] not in text:  # the frame had no place for it
                return self._unsupported(writer)
        else:
            hops, _ = self._route(writer, 4)
            if len(hops) < 4:
                return self._unsupported(writer)
            text = writer.question(hops, x)
        return text, Verdict.UNSUPPORTED, []

    def _mislink(self, wording: list[str]) -> list[str]:
        """The mistakes that a linker makes: a name missed, cut short, or seen in an ordinary word."""
        random = self._random
        mentions = [place for place, word in enumerate(wording) if word == MENTION]
        ordinary = [place for place, word in enumerate(wording) if word != MENTION]
        name, at = split_words(random.choice(self._names))[:8] or ["x"], random.choice(mentions)
        chance = random.random()
        if chance < 0.3 or not ordinary:
            part = name[: random.randint(1, 3)]
            wording[at : at + 1] = [*part, MENTION] if random.random() < 0.5 else [MENTION, *part]
        elif chance < 0.4 and len(mentions) > 1:
            wording[at : at + 1] = name
        else:
            word = max(random.choices(ordinary, k=2), key=lambda place: len(wording[place]))
            wording[word] = MENTION
            if word + 1 in ordinary and HAN.match(wording[word + 1]):
                wording[word + 1] = ""
            if chance < 0.8:
                wording[at : at + 1] = name
        return [word for word in wording if word]
