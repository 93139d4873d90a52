"""Practice questions for a graph: ones that a reading answers, and ones that must be refused."""

import re
from collections.abc import Callable
from contextlib import suppress
from random import Random

from hoptrail.linking.names import Names
from hoptrail.retrieval.reading import Link
from hoptrail.runtime.heads import Verdict
from hoptrail.synthesis.checks import Checks
from hoptrail.synthesis.chinese import CHINESE
from hoptrail.synthesis.composer import Composer
from hoptrail.synthesis.english import ENGLISH
from hoptrail.synthesis.language import Choices
from hoptrail.synthesis.lesson import ENTITIES, Draft, Lesson, Role
from hoptrail.synthesis.lexicon import Lexicon
from hoptrail.synthesis.paths import PathQuestions
from hoptrail.synthesis.phrasebook import Phrasebook
from hoptrail.synthesis.refusals import Refusals
from hoptrail.synthesis.routes import Routes
from hoptrail.synthesis.survey import survey
from hoptrail.synthesis.types import find_types
from hoptrail.synthesis.writer import Unwritable, Writer
from hoptrail.words import MENTION, NEW_RELATION, NUMBER_SIGN, join_words, split_words

_PLACEHOLDER = re.compile(f"([{ENTITIES}{NEW_RELATION}])")
_MISLINKED_SHARE = 0.07
_UNLINKED_SHARE = 0.025
_OVERLINKED_SHARE = 0.15
_TRIES = 12

Drafter = Callable[[Writer], Draft]


class Generator:
    def __init__(self, names: Names, lexicon: Lexicon, chinese_share: float, seed: int) -> None:
        schema, random = names.graph.schema, Random(seed)
        self._random, self._arrivals = random, survey(names.graph, lexicon, seed)
        self._writers = Choices(
            {
                Writer(Phrasebook(language, schema, self._arrivals, lexicon), random): share
                for language, share in ((ENGLISH, 1 - chinese_share), (CHINESE, chinese_share))
                if share
            }
        )
        self.types = find_types(schema, max(self._writers, key=self._writers.__getitem__).phrasebook)
        self._routes = routes = Routes(schema, random)
        self._composer = composer = Composer(routes, self.types, random)
        self._refusals = refusals = Refusals(names, self._arrivals, routes, composer, random)
        paths, checks = PathQuestions(routes, random), Checks(routes, composer, random)
        self._drafters: Choices[Drafter] = Choices(
            {
                paths.path: 62,
                paths.shortcut: 5,
                paths.conjunction: 10,
                paths.with_stand_in: 5,
                composer.selection: 17,
                composer.count: 11,
                composer.extreme: 11,
                composer.onward: 1.5,
                composer.arithmetic: 4,
                composer.commonest: 3.5,
                composer.whole_type: 6,
                composer.one_of_two: 1,
                composer.to_the_end: 5,
                composer.twins: 2,
                composer.of_a_record: 10,
                checks.whether: 9,
                checks.whether_of_measure: 2,
                checks.whether_among: 1.5,
                checks.facts: 3,
                checks.connection: 2.5,
                refusals.no_relation: 11,
                refusals.inexpressible: 8,
                refusals.unsupported: 4,
                refusals.chatter: 2,
            }
        )

    @property
    def person_steps(self) -> list[int]:
        """The steps that people offer."""
        return [step ^ 1 for step, each in enumerate(self._arrivals) if each.category == "person"]

    def lessons(self, count: int) -> list[Lesson]:
        lessons: list[Lesson] = []
        written: set[Drafter] = set()
        while len(lessons) < count:
            drafter, writer = self._drafters.pick(self._random), self._writers.pick(self._random)
            for _ in range(_TRIES):
                with suppress(Unwritable):
                    lessons.append(self._lesson(writer, drafter(writer)))
                    written.add(drafter)
                    break
            if drafter not in written:  # the graph may have nothing to ask this kind of question about
                self._drafters[drafter] *= 0.9
        return lessons

    def _lesson(self, writer: Writer, draft: Draft) -> Lesson:
        wording: list[str] = []
        order = []
        for place, piece in enumerate(_PLACEHOLDER.split(writer.language.loosen(draft.text, self._random))):
            if place % 2 == 0:
                wording += split_words(piece)
            elif piece == NEW_RELATION:
                wording.append(piece)
            else:
                order.append(ENTITIES.index(piece))
                wording += [NUMBER_SIGN] * self._is_number(draft, order[-1]) + [MENTION]
        chance, refusals = self._random.random(), self._refusals
        if not wording or (not draft.verdict and sorted(order) != list(range(len(draft.roles)))):
            raise Unwritable
        if not order and chance < _OVERLINKED_SHARE:
            return Lesson(tuple(refusals.overlink(wording)), Verdict.MISLINKED)
        if draft.verdict:
            return Lesson(tuple(wording), draft.verdict)
        if order and chance < _MISLINKED_SHARE + _UNLINKED_SHARE:
            mistaken = refusals.mislink(wording) if chance < _MISLINKED_SHARE else refusals.unlink(wording)
            return Lesson(tuple(mistaken), Verdict.MISLINKED)
        roles = tuple(self._to_the_end_if_all(writer, wording, draft.roles[entity]) for entity in order)
        return Lesson(tuple(wording), draft.verdict, roles, draft.operators)

    def _is_number(self, draft: Draft, entity: int) -> bool:
        role = draft.roles[entity] if entity < len(draft.roles) else Role({})
        from_value = any(self._routes.leads_to_values(steps[0] ^ 1) for steps, _ in role.routes)
        # A few values are no plain numbers ("30 kg"), and a few names are ("1984").
        share = 1 if role.is_bound else 0.9 if from_value and role.link < Link.MORE else 0.015
        return self._random.random() < share

    def _to_the_end_if_all(self, writer: Writer, wording: list[str], role: Role) -> Role:
        """ "All the prerequisites" are the indirect ones too, but "all the friends" are not."""
        if role.link == Link.PATH and self._composer.is_transitive(writer, next(iter(role.routes))[0][-1]):
            words, text = writer.language.grammar.all_words, join_words(wording)
            if any(word in (wording if word.isascii() else text) for word in words):
                return role._replace(link=Link.CHAIN)
        return role
