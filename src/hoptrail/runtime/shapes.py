"""The likeliest sets of operators for a wording, before any relation is chosen."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from hoptrail.retrieval.reading import Ask, Join, Link, Pick
from hoptrail.runtime.heads import Head
from hoptrail.runtime.reader import Interpretation

_LEAST_CHANCE = 0.02
_MOST_TRIED = 64


class Part(NamedTuple):
    """One mention's operators."""

    link: Link = Link.PATH
    join: Join = Join.AND
    twin: Join | None = None


class Shape(NamedTuple):
    parts: tuple[Part, ...]
    pick: Pick = Pick.ALL
    has_then: bool = False
    ask: Ask = Ask.LIST

    @property
    def is_plain(self) -> bool:
        return self == plain(len(self.parts))

    @property
    def needs_type(self) -> bool:
        """Whether no mention gives nodes to start from."""
        if not self.pick and not self.has_then and any(part.link == Link.SUBJECT for part in self.parts):
            return False
        return not any(part.link < Link.SUBJECT and part.join == Join.AND for part in self.parts)


def plain(mentions: int) -> Shape:
    return Shape((Part(),) * mentions)


def likely_shapes(reads: Sequence[Interpretation], mentions: int) -> list[tuple[float, Shape]]:
    """Best first. What the heads give to shapes that make no sense is left out."""
    if mentions and all(read.is_plain for read in reads):
        return [(1.0, plain(mentions))]
    whole = np.mean([read.heads for read in reads], axis=0)
    factors = [read.heads[head] for read in reads[:mentions] for head in (Head.LINK, Head.JOIN, Head.TWIN)]
    beam: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
    for chances in (*factors, whole[Head.PICK], whole[Head.THEN], whole[Head.ASK]):
        likely = [(chance, value) for value, chance in enumerate(chances.tolist()) if chance > _LEAST_CHANCE]
        total = math.fsum(chance for chance, _ in likely)
        beam = [
            (so_far * chance / total, (*values, value))
            for (so_far, values), (chance, value) in product(beam, likely)
        ]
        beam = sorted(beam, reverse=True)[:_MOST_TRIED]
    found: dict[Shape, float] = {}
    for chance, values in beam:
        if _makes_sense(shape := _shape(values)):
            found[shape] = found.get(shape, 0) + chance
    return sorted(((chance, shape) for shape, chance in found.items()), key=lambda each: -each[0])


def _shape(values: tuple[int, ...]) -> Shape:
    *own, pick, has_then, ask = values
    if ask >= Ask.FACTS:
        return Shape((Part(Link.SELF),) * (len(own) // 3), ask=Ask(ask))
    parts = (
        Part(Link(link), Join(join), Join(twin - 1) if twin else None)
        for link, join, twin in zip(own[::3], own[1::3], own[2::3], strict=True)
    )
    return Shape(tuple(parts), Pick(pick), bool(has_then), Ask(ask))


def _makes_sense(shape: Shape) -> bool:
    parts, ask = shape.parts, shape.ask
    if ask >= Ask.FACTS:
        return len(parts) == (1 if ask == Ask.FACTS else 2)
    subjects = [part for part in parts if part.link == Link.SUBJECT]
    others = [part for part in parts if part.link != Link.SUBJECT]
    only_names = bool(others) and all(part.link == Link.SELF and part.join != Join.NOT for part in others)
    return not (
        (subjects and (ask != Ask.WHETHER or any(part.join for part in subjects)))
        or (ask == Ask.WHETHER and not (others or (subjects and shape.pick)))
        or (others and others[0].join == Join.OR)
        or (only_names and not (len(others) > 1 and (shape.pick or ask in (Ask.SUM, Ask.AVERAGE))))
        or (not only_names and any(part.link == Link.SELF and not part.join for part in others))
        or any(part.twin is not None and part.link != Link.PATH for part in parts)
        or (shape.pick == Pick.COMMONEST and parts != (Part(),))
        or (ask in (Ask.SUM, Ask.AVERAGE) and (shape.pick or shape.has_then))
        or (shape.has_then and not shape.pick and others in ([], [Part()]))
    )
