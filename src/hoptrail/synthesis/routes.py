"""Drawing steps and routes from the schema."""

from itertools import accumulate
from random import Random

from hoptrail.graph.schema import Schema
from hoptrail.graph.segment import NodeKind
from hoptrail.synthesis.language import Choices
from hoptrail.synthesis.lesson import Route
from hoptrail.synthesis.writer import Hop, Writer


class Routes:
    def __init__(self, schema: Schema, random: Random) -> None:
        self.schema, self._random = schema, random
        facts = [schema.relations[step >> 1].facts for step in range(len(schema.step_counts))]
        # Flattened, so that rare relations get practice too.
        self._step_weights = [count**0.25 for count in facts]
        self._cumulative = list(accumulate(self._step_weights))
        self._onward: dict[int, Choices[int]] = {}
        self._fan_outs = [
            count / max(1, nodes) for count, nodes in zip(facts, schema.step_counts, strict=True)
        ]
        self._widest = max(self._fan_outs)

    def first_step(self) -> int:
        step = self._random.choices(range(len(self._cumulative)), cum_weights=self._cumulative)[0]
        # Few questions start from a number or a date.
        return step ^ 1 if self.leads_to_values(step ^ 1) and self._random.random() < 0.6 else step

    def leads_to_values(self, step: int) -> bool:
        is_forward = not step & 1 and step < len(self._fan_outs)  # the stand-in's steps come after those
        return is_forward and self.schema.relations[step >> 1].kind != NodeKind.ENTITY

    def fan_out(self, step: int) -> float:
        return self._fan_outs[step]

    def starts_from_a_class(self, step: int) -> bool:
        """At random, and likelier the more nodes share a start: a genre, rather than a director."""
        return self._random.random() < max(0.05, (self._fan_outs[step] / self._widest) ** 0.5)

    def offered_with(self, step: int) -> Choices[int]:
        """The other steps from nodes that offer `step`."""
        if step not in self._onward:
            self._onward[step] = Choices(
                {
                    other: share**0.5 * self._step_weights[other]
                    for other, share in self.schema.companions(step).items()
                    if other != step and share > 0.03
                }
            )
        return self._onward[step]

    def another(self, step: int) -> int:
        """One of those; `step` itself if there is none."""
        others = self.offered_with(step)
        return others.pick(self._random) if others else step

    def draw(self, writer: Writer, length: int) -> tuple[list[Hop], Route]:
        steps = [self.first_step()]
        there_and_back = length > 1 and self._random.random() < (0.2 if length == 2 else 0.45)
        while len(steps) < length:
            back = steps[-1] ^ 1
            step = back if there_and_back and len(steps) == 1 else self.another(back)
            if step == back and not there_and_back and self._random.random() < 0.9:
                break
            steps.append(step)
        hops = [writer.varied_hop(step, place == len(steps)) for place, step in enumerate(steps, 1)]
        if (
            there_and_back
            and self._random.random() < 0.55
            and not self.schema.relations[steps[0] >> 1].mutual
        ):
            return [writer.hop_to_peers(steps[0]), *hops[2:]], (tuple(steps), False)
        return hops, (tuple(steps), True)

    def has_direct_step(self, first: int, second: int) -> bool:
        """Whether the ends of two steps are of one type, or one step apart."""
        at_end = self.schema.companions(second ^ 1)
        return any(
            share > 0.1 and max(at_end.get(step, 0), at_end.get(step ^ 1, 0)) > 0.1
            for step, share in self.schema.companions(first).items()
        )
