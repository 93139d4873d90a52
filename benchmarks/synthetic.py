"""Seeded graphs of any size, with power-law degrees, made-up names and 1,000 relations.

    python benchmarks/synthetic.py 1 10 100      # millions of facts, into benchmarks/out

A name depends on its type and rank alone, so every size has the same relations and the same hubs.
Facts come in random order, which is the hardest for a loader.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from data import OUT

from hoptrail.arrays import Array

# Entities of each type for each fact; the rest are few at any size, and so become the largest hubs.
_PER_FACT = {"person": 0.15, "work": 0.09, "organisation": 0.035, "place": 0.025}
_FIXED = {"country": 200, "language": 500, "genre": 1000, "award": 5000}
TYPES = [*_PER_FACT, *_FIXED]
_ROLES = {
    ("work", "person"): "director author producer composer editor narrator illustrator translator performer"
    " screenwriter cinematographer designer photographer presenter conductor choreographer",
    ("person", "place"): "birthplace residence hometown workplace constituency burial_place",
    ("person", "organisation"): "employer school club party sponsor agency regiment union",
    ("person", "person"): "teacher father mother spouse coach rival manager successor patron assistant",
    ("person", "country"): "citizenship country_of_exile",
    ("work", "organisation"): "publisher distributor studio broadcaster record_label funder archive printer",
    ("work", "genre"): "genre style theme",
    ("organisation", "place"): "headquarters branch factory venue market warehouse",
    ("organisation", "person"): "founder chairperson owner treasurer secretary spokesperson auditor captain",
    ("place", "country"): "country claimant",
    ("work", "place"): "setting filming_location premiere_city exhibition_site",
    ("place", "place"): "region capital district port airport river suburb",
    ("work", "work"): "sequel inspiration adaptation soundtrack series",
    ("organisation", "organisation"): "parent_company supplier customer competitor investor regulator bank",
    ("place", "person"): "mayor governor architect bishop",
    ("person", "award"): "award nomination",
    ("work", "language"): "language subtitle_language",
    ("person", "language"): "native_language",
}
_VALUES = [
    ("birth_date", "person", "date"),
    ("page_count", "work", "number"),
    ("population", "place", "number"),
    ("release_date", "work", "date"),
    ("employee_count", "organisation", "number"),
]
_MODIFIERS = "former original main first latest honorary interim regional planned"
_CHUNK = 1_000_000
_REPEATED = 0.002


@dataclass(frozen=True)
class Relation:
    name: str
    head: str
    tail: str
    """One of `TYPES`, or "number" or "date"."""


def _relations() -> list[Relation]:
    ranked = [
        (rank, Relation(name, *ends)) for ends, own in _ROLES.items() for rank, name in enumerate(own.split())
    ]
    plain = [relation for _, relation in sorted(ranked, key=lambda pair: pair[0])]
    found = plain + [
        Relation(f"{word}_{each.name}", each.head, each.tail) for word in _MODIFIERS.split() for each in plain
    ]
    for place, fields in enumerate(_VALUES):
        found.insert(8 + 6 * place, Relation(*fields))
    return found[:1000]


RELATIONS = _relations()
"""The most used first. Only `spouse` holds both ways."""
SHARES = 1 / np.arange(2, len(RELATIONS) + 2)
SHARES /= SHARES.sum()


def path_of(millions: float) -> Path:
    return OUT / f"synthetic-{millions:g}m.tsv"


def entity_count(kind: str, facts: int) -> int:
    return _FIXED.get(kind) or max(10, int(_PER_FACT[kind] * facts))


def draw_ranks(
    kind: str, facts: int, count: int, chance: np.random.Generator, as_tail: bool = False
) -> Array:
    """Entities as often as they occur. Rank 0 is the largest hub; tails are far more skewed than heads."""
    size, uniform = entity_count(kind, facts), chance.random(count)
    return _zipf(uniform, size) if as_tail else (size * uniform**2).astype(np.int64)


def _zipf(uniform: Array, size: int, flat: int = 1) -> Array:
    """Rank r has a weight of about 1 / (r + `flat`)."""
    return np.minimum(flat * (size / flat + 1) ** uniform - flat, size - 1).astype(np.int64)


@cache
def _words(seed: int, count: int, endings: str) -> pl.Series:
    """Pronounceable words, the shorter ones mostly first. About one in 25 has an accent."""
    onsets = "b c d f g h j k l m n p r s t v w z br ch cl dr fr gr kr sh st th tr"
    syllables = [
        "".join(parts) for parts in product(onsets.split(), "aeiou", ["", "", "", "l", "n", "r", "s"])
    ]
    syllables += ["mé", "ré", "lü", "kö", "ña", "sø", "ça", "ší", "ná", "bå", "zó", "gü", "lè", "ło"]
    chance = np.random.default_rng(seed)
    first, second, third, ending = (
        pl.Series(own).gather(chance.integers(len(own), size=2 * count))
        for own in (syllables, syllables, syllables + [""] * 2000, endings.split(","))
    )
    words = (first + second + third + ending).unique(maintain_order=True).head(count).str.to_titlecase()
    return words.gather(
        np.argsort(words.str.len_chars().to_numpy() + 8 * chance.random(count), kind="stable")
    )


def names(kind: str, ranks: Array) -> pl.Series:
    """The names of entities. As in life some coincide, and those are then one node."""
    state = np.asarray(ranks).astype(np.uint64) + np.uint64(TYPES.index(kind) << 40)

    def uniform() -> Array:  # SplitMix64, a stream for each entity
        nonlocal state
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9) + np.uint64(0x9E3779B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        return (state >> np.uint64(11)) / 2.0**53

    def pick(words: pl.Series | str, flat: int = 10) -> pl.Series:
        words = pl.Series(words.split(",")) if isinstance(words, str) else words
        return words.gather(_zipf(uniform(), len(words), flat))

    def sometimes(share: float, text: pl.Series) -> pl.Series:
        return text.zip_with(pl.Series(uniform() < share), pl.Series([""]))

    given, family = _words(1, 20_000, ",,a,o,ia,el"), _words(2, 1_000_000, ",,,son,ez,ski,man,ov,ini,er")
    towns, nouns = _words(3, 1_000_000, ",,ton,burg,ville,ford,ia,stad"), _words(4, 100_000, ",,,ing,s")
    if kind == "person":
        middle = sometimes(0.3, pick(given, 50) + " ")
        trade = pick("footballer,politician,actor,writer,musician,painter,cricketer,bishop,chemist")
        return pick(given, 5) + " " + middle + pick(family, 20) + sometimes(0.06, " (" + trade + ")")
    if kind == "work":
        link = pick(" , of , of the , and the , in , for ", 1)
        form = pick("film,novel,album,song,play,TV series,opera")
        title = sometimes(0.3, pl.Series(["The "])) + pick(nouns, 30) + link + pick(nouns, 100)
        return title + sometimes(0.04, pick(" 2, II, 3, III")) + sometimes(0.12, " (" + form + ")")
    if kind == "organisation":
        form = pick("Group,University,Records,Press,F.C.,Ltd,Institute,Bank,Studios,& Sons,Museum,Airlines")
        return pick(family, 3000) + " " + sometimes(0.5, pick(nouns) + " ") + form
    if kind == "place":
        town = sometimes(0.25, pick("New ,San ,North ,South ,Port ,Lake ,Saint-,Upper ")) + pick(towns, 10**6)
        return town + sometimes(0.4, ", " + pick(towns.head(3000)))
    suffix = {"country": "land", "language": "ese", "genre": " wave", "award": " Prize"}[kind]
    return _words(TYPES.index(kind) + 10, _FIXED[kind], suffix).gather(ranks)


def chunks(facts: int, seed: int = 0) -> Iterator[pl.DataFrame]:
    sizes = {kind: entity_count(kind, facts) for kind in TYPES}
    texts = [
        names(kind, np.arange(start, min(start + _CHUNK, size)))
        for kind, size in sizes.items()
        for start in range(0, size, _CHUNK)
    ]
    days = pl.int_range(-40_000, 20_000, eager=True).cast(pl.Date)
    texts += [pl.int_range(10, 10**6, eager=True).cast(pl.String), days.cast(pl.String)]
    sizes |= {"number": 10**6 - 10, "date": len(days)}
    table, starts = pl.concat(texts, rechunk=True), np.cumsum([0, *sizes.values()])
    relation_names = pl.Series([each.name for each in RELATIONS])
    head_kinds = np.array([list(sizes).index(each.head) for each in RELATIONS])
    tail_kinds = np.array([list(sizes).index(each.tail) for each in RELATIONS])
    for start in range(0, facts, _CHUNK):
        chance, count = np.random.default_rng([seed, start]), min(_CHUNK, facts - start)
        relations = chance.permutation(np.repeat(np.arange(len(SHARES)), chance.multinomial(count, SHARES)))
        heads, tails = head_kinds[relations], tail_kinds[relations]
        for kinds in (heads, tails):
            for kind, own in [(kind, np.flatnonzero(kinds == n)) for n, kind in enumerate(sizes)]:
                if kind in TYPES:
                    ranks = draw_ranks(kind, facts, len(own), chance, as_tail=kinds is tails)
                else:
                    ranks = _zipf(chance.random(len(own)), sizes[kind], 100 if kind == "number" else 10**6)
                kinds[own] = starts[kinds[own]] + ranks
        rows = np.arange(count)
        rows[chance.integers(count, size=int(_REPEATED * count))] //= 2
        yield pl.DataFrame(
            {
                "head": table.gather(heads[rows]),
                "relation": relation_names.gather(relations[rows]),
                "tail": table.gather(tails[rows]),
            }
        )


def generated(millions: float) -> Path:
    """The file of that size, written first if it is missing."""
    path = path_of(millions)
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        with (partial := path.with_suffix(".partial")).open("wb") as file:
            for chunk in chunks(int(millions * 10**6)):
                chunk.write_csv(file, separator="\t", include_header=False, quote_style="never")
        partial.rename(path)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("millions", type=float, nargs="+")
    for size in parser.parse_args().millions:
        print(generated(size))
