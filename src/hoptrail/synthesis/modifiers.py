"""Narrowing a sketch: by another entity, an exclusion, a comparison or a superlative."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from hoptrail.retrieval.reading import Join, Link, Pick
from hoptrail.runtime.heads import Verdict
from hoptrail.synthesis.grammar import Scale
from hoptrail.synthesis.language import Choices
from hoptrail.synthesis.lesson import Role, role
from hoptrail.synthesis.routes import Routes
from hoptrail.synthesis.sketch import Sketch
from hoptrail.synthesis.writer import Hop, Unwritable, Writer
from hoptrail.words import join_words, relation_words

_BOUNDS: Choices[Link | None] = Choices(
    {Link.MORE: 5, Link.LESS: 4.5, Link.AT_LEAST: 3.5, Link.AT_MOST: 3.5, None: 2.5, Link.EQUAL: 0.7}
)
_COUNTED_SHARE = 0.25  # of the measures of nodes that have numbers too
_FOREIGN_MEASURE_SHARE = 0.06


class Modifiers:
    def __init__(self, routes: Routes, random: Random) -> None:
        self._routes, self._random, self._schema = routes, random, routes.schema

    def either(self, sketch: Sketch, first: str) -> str:
        """`first`, which is the latest mention, or another like it."""
        second = sketch.mention(sketch.roles[-1]._replace(join=Join.OR))
        return sketch.writer.spell(sketch.writer.language.grammar.either, {"x": first, "y": second})

    def narrow(self, sketch: Sketch, join: Join = Join.AND) -> None:
        writer, grammar = sketch.writer, sketch.writer.language.grammar
        if join == Join.NOT and self._random.random() < 0.08:
            sketch.modify(grammar.excluded_itself, {"x": sketch.mention(role(link=Link.SELF, join=join))})
            return
        same = join == Join.NOT and self._random.random() < 0.15
        step = sketch.last if same else self._routes.another(sketch.last ^ 1) ^ 1
        if self._routes.leads_to_values(step ^ 1) and self._random.random() < 0.6:
            raise Unwritable
        entity = sketch.mention(role(step, join=join))
        entity = self.either(sketch, entity) if self._random.random() < (0.1 if join else 0.3) else entity
        slots = writer.slots(writer.loose_hop(step), entity)
        if self._routes.starts_from_a_class(step) and not self._routes.leads_to_values(step ^ 1):
            slots["category"] = ""
            if not join and sketch.entity and sketch.has_plain_noun and self._random.random() < 0.4:
                sketch.noun = entity
                return
        sketch.modify(grammar.excluded if join else grammar.narrowed, slots)

    def exclude(self, sketch: Sketch) -> None:
        self.narrow(sketch, Join.NOT)

    def compare(self, sketch: Sketch) -> None:
        grammar, step = sketch.writer.language.grammar, self.measure(sketch.last)
        if not self._routes.leads_to_values(step):
            slots = self.bounded(sketch, step)
            slots["quantity"] = f"{slots['bound']} {slots['own']}"
            sketch.modify(grammar.by_count | grammar.compared_by_count, slots)  # type: ignore[operator]
        elif self._random.random() < 0.12:
            link = self._random.choice((Link.MORE, Link.LESS))
            slots = self.degrees(sketch, step, link.name.lower())
            slots["order"] = sketch.writer.spell(grammar.time_bounds[link], {"y": ""})
            sketch.modify(
                grammar.compared_with_entity, slots | {"x": sketch.mention(role(step ^ 1, link=link))}
            )
        else:
            sketch.modify(grammar.compared, self.bounded(sketch, step))

    def pick(self, sketch: Sketch) -> None:
        grammar, step = sketch.writer.language.grammar, self.measure(sketch.last)
        is_value = self._routes.leads_to_values(step)
        pick = Pick.LARGEST if self._random.random() < (0.5 if is_value else 0.75) else Pick.SMALLEST
        slots = self.degrees(sketch, step, "most" if pick == Pick.LARGEST else "least")
        sketch.operators = sketch.operators._replace(pick=pick, measure=step)
        slots["quantity"] = f"the {slots['most']} {slots['own']}"
        sketch.modify(
            grammar.extreme if is_value else {**grammar.by_count, **grammar.extreme_by_count}, slots
        )

    def spoil(self, sketch: Sketch) -> None:
        """Add a part that no reading can express."""
        sketch.verdict = Verdict.UNSUPPORTED
        sketch.modify(sketch.writer.language.grammar.inexpressible, self.foreign_words(sketch))

    def foreign_words(self, sketch: Sketch) -> dict[str, str]:
        writer, grammar = sketch.writer, sketch.writer.language.grammar
        own = [self._scale(writer, step) for step in self._values_of(sketch.last)]
        taken = sorted({word for scale in own if scale for word in f"{scale.most}|{scale.least}".split("|")})
        degrees = [
            word for scale in grammar.scales.values() for word in f"{scale.most}|{scale.least}".split("|")
        ]
        other = writer.slots(writer.hop(self._routes.another(sketch.last ^ 1) ^ 1), "")
        return writer.foreign_words() | {
            "be": other["be"],
            "role": other.get("role", other["own"]),
            "superlative": self._random.choice(
                [*taken, *taken, *grammar.time_scale.most.split("|"), *degrees[:9]]
            ),
            # A lexicon's "biggest" may mean the most members.
            "foreign_degree": self._random.choice([word for word in degrees if word not in taken]),
        }

    def measure(self, arrival: int) -> int:
        """A step by which the nodes that `arrival` reaches can be ordered."""
        values = self._values_of(arrival)
        offered = {arrival ^ 1: 0.5, **self._routes.offered_with(arrival ^ 1)}
        counted = Choices(
            {
                step: weight * min(4, self._routes.fan_out(step) - 1)
                for step, weight in offered.items()
                if self._routes.fan_out(step) > 1.05 and step not in values
            }
        )
        if self._routes.leads_to_values(arrival) or not (values or counted):
            raise Unwritable
        if values and not (counted and self._random.random() < _COUNTED_SHARE):
            return self._random.choice(values)
        return counted.pick(self._random)

    def degrees(self, sketch: Sketch, step: int, end: str) -> dict[str, str]:
        """Words for a measure, and for one `end` of its scale: more, less, most or least."""
        writer, grammar = sketch.writer, sketch.writer.language.grammar
        hop, scale = self._measure_hop(writer, step), self._scale(writer, step)
        if self._random.random() < _FOREIGN_MEASURE_SHARE and not sketch.verdict:
            hop, scale, sketch.verdict = writer.foreign_hop(hop[::-1])[::-1], None, Verdict.NO_RELATION
        is_time = hop[0].category == "time"
        slots = writer.slots(hop, "")
        slots["amount"] = writer.one_of(getattr(grammar.time_scale if is_time else grammar.amount_scale, end))
        slots["most"] = writer.one_of(getattr(grammar.count_scale, end))
        slots["more"] = writer.one_of(grammar.count_scale.more if end[0] == "m" else grammar.count_scale.less)
        if hop[0].has_telling_kind and (hop[0].nouns or step == sketch.last ^ 1 or not hop[1].nouns):
            slots["named"] = ""
        if scale:
            slots |= {"degree": writer.one_of(getattr(scale, end)), "implied": ""}
        return slots | {"dated": ""} if scale is grammar.time_scale else slots

    def bounded(self, sketch: Sketch, step: int) -> dict[str, str]:
        """Words for a comparison of a measure with one new number, or two."""
        writer, grammar = sketch.writer, sketch.writer.language.grammar
        link, slots = _BOUNDS.pick(self._random), self.degrees(sketch, step, "more")
        is_value, scale = (
            self._routes.leads_to_values(step),
            self._scale(writer, step) if "implied" in slots else None,
        )
        if link == Link.EQUAL and is_value:
            raise Unwritable
        ends: list[Role] = [
            role(step ^ 1, link=each)._replace(is_bound=True)
            for each in ([link] if link else [Link.AT_LEAST, Link.AT_MOST])
        ]
        numbers = dict(zip("yz", map(sketch.mention, ends), strict=False))
        numbers["unit"] = writer.one_of(scale.unit) if scale and self._random.random() < 0.4 else ""
        numbers["of"] = f"the {slots['role']} of" if "role" in slots and self._random.random() < 0.12 else ""
        is_time = writer.hop(step)[1].category == "time"
        bounds = grammar.time_bounds if is_time else grammar.bounds
        if (
            scale
            and link in grammar.scale_bounds
            and self._random.random() < (0.1 if "dated" in slots else 0.35)
        ):
            bounds = grammar.scale_bounds
            numbers |= {"more": writer.one_of(scale.more), "less": writer.one_of(scale.less)}
        elif numbers["of"] and bounds[link].count("{of}") and is_value:
            slots["implied"] = ""
        elif not is_time and is_value and step != self._default_measure(writer, sketch.last):
            slots.pop("implied", None)
        elif is_value and not is_time and not sketch.verdict:
            slots["implied"] = ""
        if link in (Link.MORE, Link.LESS):
            slots["prefix"] = f"{'post' if link == Link.MORE else 'pre'} {numbers['y']}"
        slots |= {"y": numbers["y"], link.name.lower() if link in (Link.AT_LEAST, Link.AT_MOST) else "": ""}
        return slots | {"bound": writer.spell(bounds[link], numbers)}

    def _measure_hop(self, writer: Writer, step: int) -> Hop:
        """From the measure to its owner, without the vague verbs that would fit any measure."""
        far, owner = writer.hop(step ^ 1)
        if not self._routes.leads_to_values(step):
            return writer.varied_hop(step, False)[::-1] if self._random.random() < 0.25 else (far, owner)
        vague = writer.language.vague_predicates
        own = Choices({each: weight for each, weight in owner.predicates.items() if each not in vague})
        return far, replace(owner, predicates=own)

    def _values_of(self, arrival: int) -> list[int]:
        return [
            step
            for step in (arrival ^ 1, *self._routes.offered_with(arrival ^ 1))
            if self._routes.leads_to_values(step)
        ]

    def _default_measure(self, writer: Writer, arrival: int) -> int | None:
        """What a bare "over 30" is about: an age, or the only number that the nodes have."""
        numbers = [step for step in self._values_of(arrival) if writer.hop(step)[1].category == "number"]
        age = next(iter(writer.language.grammar.scales.values()))
        return (
            numbers[0]
            if len(numbers) == 1
            else next((each for each in numbers if self._scale(writer, each) is age), None)
        )

    def _scale(self, writer: Writer, step: int) -> Scale | None:
        """The words that mean this measure without naming it."""
        if not self._routes.leads_to_values(step):
            return None
        grammar, relation = writer.language.grammar, self._schema.relations[step >> 1]
        if writer.hop(step)[1].category != "time":
            return next(
                (scale for words, scale in grammar.scales.items() if mentions(relation.names, words)), None
            )
        if mentions(relation.names, grammar.birth_words):
            return grammar.birth_scale
        times = (each for each in self._values_of(step ^ 1) if writer.hop(each)[1].category == "time")
        is_main = step == min(times, key=lambda each: (-self._schema.step_counts[each], each))
        return grammar.time_scale if is_main else None


def mentions(names: list[str], words: Sequence[str]) -> bool:
    """Whether any of a relation's names holds any of these words."""
    spelled = [relation_words(name) for name in names]
    return any(
        word in own if word.isascii() else word in join_words(own) for own in spelled for word in words
    )
