"""The words that carry a text's meaning, in their dictionary form."""

import gzip
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby, pairwise
from pathlib import Path

from hoptrail.words import HAN

_FUNCTION_WORDS = """
    a an the this that these those some any each such of in on at to for from by with as into onto about
    and or but if so than then there here it its he him his she her they them their you your i me my we us
    our s t is are was were be been being am do does did done has have had having can could may might must
    shall should will would what which who whom whose where when why how also very too just
    的 了 是 在 有 吗 呢 谁 哪 些 个 什 么 请 问
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_GRADED = frozenset(("more", "most", "less", "least", "worse", "worst", "first", "last", *"最更较"))
_CHINESE_SHARE = 0.3


def is_chinese(words: Sequence[str]) -> bool:
    return sum(map(bool, map(HAN.match, words))) > _CHINESE_SHARE * len(words)


@cache
def _lemma_table() -> dict[str, dict[str, str]]:
    """lemminflect's, by word and part of speech. Importing it would import spaCy and torch, where present."""
    spec = find_spec("lemminflect")
    folder = Path(str(spec and spec.origin)).with_name("resources")
    lines = gzip.decompress((folder / "lemma_lu.csv.gz").read_bytes()).decode().splitlines()
    table: dict[str, dict[str, str]] = {}
    for line in lines + (folder / "lemma_overrides.csv").read_text("utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            word, part, lemmas = line.strip().split(",")
            table.setdefault(word, {})[part.upper()] = lemmas
    return table


@lru_cache(100_000)
def lemma(word: str) -> str:
    """Of a word's lemmas the shortest, so that "building" and "builds" meet."""
    if len(word) < 3 or word in FUNCTION_WORDS or not (word.isascii() and word.isalpha()):
        return word
    lemmas = [each for own in _lemma_table().get(word, {}).values() for each in own.lower().split("/")]
    guess = word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] not in "isu" else word
    return min(lemmas, key=lambda each: (len(each), each), default=guess)


def is_graded(word: str) -> bool:
    """Whether it compares, as "higher", "most" and 最 do, and "river" does not."""
    if word in _GRADED or not word.endswith(("er", "est")):
        return word in _GRADED
    return any(_lemma_table().get(word, {}).get(part, word) != word for part in ("ADJ", "ADV"))


def terms(words: Iterable[str]) -> list[str]:
    """Lemmas without function words. Chinese has no spaces, so it gives each pair of characters."""
    found: list[str] = []
    for kind, run in groupby(words, lambda word: None if word in FUNCTION_WORDS else bool(HAN.match(word))):
        if kind:
            characters = list(run)
            found += map("".join, pairwise(characters)) if len(characters) > 1 else characters
        elif kind is not None:
            found += map(lemma, run)
    return found
