"""Practice questions that select nodes and then count, order or sum them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from hoptrail.retrieval.reading import NO_STEP, Ask, Join, Link, Pick
from hoptrail.runtime.heads import Verdict
from hoptrail.synthesis.language import Choices
from hoptrail.synthesis.lesson import Draft, Operators, Role, role
from hoptrail.synthesis.modifiers import Modifiers, mentions
from hoptrail.synthesis.phrasebook import spoken_words
from hoptrail.synthesis.routes import Routes
from hoptrail.synthesis.sketch import Sketch
from hoptrail.synthesis.types import NodeType
from hoptrail.synthesis.writer import Unwritable, Writer
from hoptrail.words import join_words

_FOREIGN_SHARE = 0.06


class Composer:
    def __init__(self, routes: Routes, types: Sequence[NodeType], random: Random) -> None:
        self._routes, self._schema, self._random = routes, routes.schema, random
        self.modifiers = Modifiers(routes, random)
        counts = self._schema.step_counts
        self._types = Choices(
            {
                each: counts[each.steps[0] ^ 1] ** 0.15 * len(each.steps) ** 0.5
                for each in types
                if not routes.leads_to_values(each.steps[0])
            }
        )
        self._filters: Choices[Callable[[Sketch], None]] = Choices(
            {self.modifiers.compare: 5, self.modifiers.exclude: 4, self.modifiers.narrow: 2.6}
        )
        self._repeatable = [
            step
            for step in range(len(counts))
            if self._schema.share(step ^ 1, step) > 0.02 and not self._routes.leads_to_values(step & ~1)
        ]

    def start(self, writer: Writer, type_share: float = 0.12) -> Sketch:
        """The nodes that a short path reaches, or a whole type."""
        random = self._random
        if random.random() < type_share:
            return self._whole_type(writer)
        hops, route = self._routes.draw(writer, 1 if random.random() < 0.75 else 2)
        last = route[0][-1]
        # Operators are mostly put to steps that have several answers.
        if (
            self._routes.leads_to_values(last)
            or random.random() > max(map(self._routes.fan_out, route[0])) * 2 - 1.97
        ):
            raise Unwritable
        if self._routes.leads_to_values(route[0][0] ^ 1) and random.random() < 0.5:
            raise Unwritable
        sketch = Sketch(writer, last, hops)
        sketch.entity = sketch.mention(Role({route: 1.0}))
        if len(route[0]) == 1 and random.random() < 0.3 and self._routes.starts_from_a_class(last):
            sketch.noun, sketch.entity = sketch.entity, ""  # "the oldest X", where X is a genre or a position
        elif random.random() < _FOREIGN_SHARE:
            hops[-1], sketch.verdict = writer.foreign_hop(hops[-1]), Verdict.NO_RELATION
        return sketch

    def narrowed(self, writer: Writer, sizes: Sequence[float], takes_predicate: bool = True) -> Sketch:
        """`sizes` weighs the numbers of modifiers, from none."""
        size = self._random.choices(range(len(sizes)), sizes)[0]
        sketch = self.start(writer, 0.12 if size else 0)
        sketch.takes_predicate = takes_predicate
        if sketch.entity and size and self._random.random() < 0.22 * size:
            sketch.entity, size = self.modifiers.either(sketch, sketch.entity), size - 1
        for _ in range(size):
            self._filters.pick(self._random)(sketch)
        if sketch.operators.among != NO_STEP and any(not (each.link or each.join) for each in sketch.roles):
            raise Unwritable  # a plain path already
        return sketch

    def selection(self, writer: Writer) -> Draft:
        sketch = self.narrowed(writer, (0.15, 4, 1))
        return sketch.draft(sketch.ask())

    def count(self, writer: Writer) -> Draft:
        sketch = self.narrowed(writer, (5, 4, 1))
        if sketch.entity and self._random.random() < 0.15:
            sketch.hops[-1], sketch.verdict = writer.foreign_hop(sketch.hops[-1]), Verdict.NO_RELATION
        return sketch.draft(sketch.count(), ask=Ask.COUNT)

    def extreme(self, writer: Writer) -> Draft:
        sketch = self.start(writer, 0.3) if self._random.random() < 0.6 else self.narrowed(writer, (0, 1))
        sketch.takes_predicate = self._random.random() < 0.85
        self.modifiers.pick(sketch)
        if sketch.takes_predicate or sketch.predicate:
            return sketch.draft(sketch.ask())
        return self._one_step_on(sketch, self._random.choice((sketch.operators.measure, None, None)))

    def onward(self, writer: Writer) -> Draft:
        """A step from nodes that several mentions select: "who directed the X films of 1990?"."""
        sketch = self.narrowed(writer, (0, 1), takes_predicate=False)
        if len(sketch.roles) > 1 and sketch.roles[1].join == Join.OR:
            raise Unwritable
        return self._one_step_on(sketch, None)

    def arithmetic(self, writer: Writer) -> Draft:
        grammar, random = writer.language.grammar, self._random
        sketch = self.start(writer) if random.random() < 0.7 else self.narrowed(writer, (0, 1), False)
        step = self.modifiers.measure(sketch.last)
        category = writer.hop(step)[1].category
        if not self._routes.leads_to_values(step):
            raise Unwritable
        end = random.choice(("most", "least"))
        words, slots = self.modifiers.degrees(sketch, step, end), sketch.slots()
        slots |= {name: words[name] for name in ("role", "amount") if name in words}
        if not sketch.verdict:
            slots["asked"] = writer.question([writer.hop(step)], slots["phrase"], is_phrase=True)
        if category == "time" or random.random() < 0.15:
            pick = Pick.LARGEST if end == "most" else Pick.SMALLEST
            return sketch.draft(writer.fill(grammar.extreme_value, slots), pick=pick, measure=step, then=step)
        frames, ask = random.choice(((grammar.total, Ask.SUM), (grammar.average, Ask.AVERAGE)))
        return sketch.draft(writer.fill(frames, slots), measure=step, ask=ask)

    def commonest(self, writer: Writer) -> Draft:
        hops, (steps, may_return) = self._routes.draw(writer, 2)
        is_class = self._routes.starts_from_a_class(steps[0])
        if (
            len(hops) < 2
            or steps[1] == steps[0] ^ 1
            or self._routes.fan_out(steps[0]) < (1 if is_class else 2)
        ):
            raise Unwritable
        sketch = Sketch(writer, steps[0], hops[:1])
        sketch.entity = sketch.mention(role(*steps, may_return=may_return))
        inner = sketch.slots()
        as_class = self._random.choice((sketch.entity, f"{sketch.entity} {inner['kind']}"))
        words = {"inner": as_class if is_class else inner["bare"]}
        text = writer.fill(writer.language.grammar.commonest, writer.slots(hops[1], "") | words)
        return sketch.draft(text, pick=Pick.COMMONEST)

    def whole_type(self, writer: Writer) -> Draft:
        sketch, grammar = self._whole_type(writer), writer.language.grammar
        frames, ask = self._random.choice(
            ((grammar.whole_type, Ask.LIST), (grammar.whole_type_count, Ask.COUNT))
        )
        return sketch.draft(writer.fill(frames, sketch.slots()), ask=ask)

    def one_of_two(self, writer: Writer) -> Draft:
        last = self._routes.first_step()
        sketch, step = Sketch(writer, last, []), self.modifiers.measure(last)
        pick, end = self._random.choice(((Pick.LARGEST, "more"), (Pick.SMALLEST, "less")))
        slots = self.modifiers.degrees(sketch, step, end)
        slots.pop("own" if self._routes.leads_to_values(step) else "amount")
        slots["x"] = sketch.mention(role(link=Link.SELF))
        slots["y"] = sketch.mention(role(link=Link.SELF, join=Join.OR))
        return sketch.draft(writer.fill(writer.language.grammar.one_of_two, slots), pick=pick, measure=step)

    def to_the_end(self, writer: Writer) -> Draft:
        if not self._repeatable:
            raise Unwritable
        step, grammar = self._random.choice(self._repeatable), writer.language.grammar
        sketch = Sketch(writer, step, [writer.hop(step)])
        sketch.entity = sketch.mention(role(step, link=Link.CHAIN))
        name = join_words(spoken_words(self._schema.relations[step >> 1].names[0]))
        nouns = next((own[step & 1] for names, own in grammar.lineage.items() if name in names), None)
        if nouns and self._random.random() < 0.4:
            source, target = writer.hop(step)
            own = Choices({writer.one_of(nouns): 1.0})
            bare = replace(source, nouns=Choices(), predicates=Choices())
            sketch.hops = [(bare, replace(target, nouns=own, kinds=own, predicates=Choices()))]
        else:
            sketch.modify(grammar.to_the_end, writer.slots(writer.hop(step), ""))
        if self._random.random() < 0.25:
            return sketch.draft(sketch.count(), ask=Ask.COUNT)
        return sketch.draft(sketch.ask())

    def is_transitive(self, writer: Writer, step: int) -> bool:
        words = writer.language.grammar.transitive_words
        return step in self._repeatable and mentions(self._schema.relations[step >> 1].names, words)

    def twins(self, writer: Writer) -> Draft:
        """Two steps from one mention: "written and directed by X"."""
        first = self._routes.first_step()
        second, join = (
            self._routes.another(first),
            self._random.choice((Join.AND, Join.AND, Join.OR, Join.NOT)),
        )
        if (
            first >> 1 == second >> 1
            or self._schema.share(first ^ 1, second ^ 1) < 0.3
            or not first & second & 1
        ):
            raise Unwritable
        grammar, sketch = writer.language.grammar, Sketch(writer, first, [])
        entity = sketch.mention(role(first)._replace(twin=(join, second)))
        slots = writer.slots(writer.own_hop(first), entity) | {
            "joined": writer.one_of(grammar.twin_joins[join])
        }
        slots |= {f"second_{name}": words for name, words in writer.slots(writer.own_hop(second), "").items()}
        return sketch.draft(writer.fill(grammar.twins, slots))

    def of_a_record(self, writer: Writer) -> Draft:
        """Rows with no key have no name, so a question goes through them without a word."""
        step, grammar = self._routes.first_step() & ~1, writer.language.grammar
        others = list(dict.fromkeys(self._routes.another(step) for _ in range(2)))
        if not self._schema.relations[step >> 1].of_records or step in others:
            raise Unwritable
        sketch, slots = Sketch(writer, step, []), writer.slots(writer.hop(step), "") | writer.foreign_words()
        if len(others) == 1 or self._random.random() < 0.4:
            slots["x"] = sketch.mention(role(others[0] ^ 1, step))
            return sketch.draft(writer.fill(grammar.through_a_record, slots))
        slots |= {name: sketch.mention(role(other ^ 1)) for name, other in zip("xy", others, strict=True)}
        return sketch.draft(writer.fill(grammar.of_a_record, slots), then=step)

    def _one_step_on(self, sketch: Sketch, step: int | None) -> Draft:
        step = self._routes.another(sketch.last ^ 1) if step is None else step
        text = sketch.writer.question([sketch.writer.hop(step)], sketch.slots()["phrase"], is_phrase=True)
        return sketch.draft(text, then=step)

    def _whole_type(self, writer: Writer) -> Sketch:
        if not self._types:
            raise Unwritable
        node_type = self._types.pick(self._random)
        step, verdict = node_type.steps[0], Verdict.READABLE
        source, target = writer.hop(step if node_type.is_role else self._random.choice(node_type.steps))
        nouns = (
            target.nouns
            if node_type.is_role
            else Choices({k: w for k, w in target.own_kinds.items() if k not in target.nouns})
        )
        if self._random.random() < 0.2 or not nouns:
            nouns, verdict = Choices({writer.stray_noun(): 1.0}), Verdict.NO_RELATION
        elif node_type.is_role and self._random.random() < 0.2:  # "film genres"
            nouns = Choices({f"{source.kinds.pick(self._random)} {nouns.pick(self._random)}": 1.0})
        hop = source, replace(target, kinds=nouns, nouns=Choices())
        return Sketch(writer, step, [hop], operators=Operators(among=step), verdict=verdict)
