"""A KB's plain sentences: a memory-mapped BM25 index, and the hints that it gives."""

from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np
import orjson

from hoptrail.arrays import Array, Strings, map_array, save_arrays, save_strings
from hoptrail.choosing.hints import Hints, Kind
from hoptrail.choosing.negation import NEGATION
from hoptrail.choosing.terms import terms
from hoptrail.folder import Manifest, Writer, part_folder
from hoptrail.words import split_words

_SATURATION, _LENGTH_PENALTY = 1.2, 0.75  # BM25's k1 and b
_CANDIDATES = 50_000
_RETRIEVED = 4
_CONTEXT_SENTENCES = 3
_CONTEXT_CHARACTERS = 600


def _key(term: str) -> int:
    return int.from_bytes(blake2b(term.encode(), digest_size=8).digest(), signed=True)


def _rarity(holders: Array, sentences: int) -> Array:
    return np.asarray(np.log(1 + (sentences - holders + 0.5) / (holders + 0.5)))


def write_sentences(writer: Writer, paths: Sequence[Path]) -> None:
    """Index the sentences of these files, in place of any that the KB had."""
    import polars as pl

    from hoptrail.formats.sentences import read_sentences

    sources: dict[str, tuple[int, int]] = {}
    for file, path in enumerate(paths):
        for line, text in read_sentences(Path(path)):
            sources.setdefault(text, (file, line))
    writer.manifest.sentences = None
    if not sources:
        return
    vocabulary: dict[str, int] = {}
    rows: Array = np.fromiter(
        (
            (vocabulary.setdefault(term, len(vocabulary)), number, count)
            for number, text in enumerate(sources)
            for term, count in Counter(terms(split_words(text))).items()
        ),
        np.dtype((np.int32, 3)),
    )
    row_keys = np.array([_key(term) for term in vocabulary], np.int64)[rows[:, 0]]
    _, numbers, counts = rows[row_keys.argsort(kind="stable")].T
    keys, holders = np.unique(row_keys, return_counts=True)
    lengths = np.bincount(numbers, counts, len(sources))
    damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * lengths / max(lengths.mean(), 1))
    rarities = _rarity(holders, len(sources)).repeat(holders)
    folder = writer.new_part("sentences")
    save_strings(folder, "texts", pl.Series(list(sources)))
    arrays = {
        "keys": keys,
        "offsets": np.concatenate([[0], holders.cumsum()]),
        "postings": numbers,
        "scores": (rarities * counts * (_SATURATION + 1) / (counts + damping[numbers])).astype(np.float32),
        "masses": np.bincount(numbers, rarities, len(sources)).astype(np.float32),
        "sources": np.array(list(sources.values()), np.int32),
    }
    save_arrays(folder, arrays)
    (folder / "files.json").write_bytes(orjson.dumps([Path(path).name for path in paths]))
    writer.manifest.sentences = folder.name


class Sentences:
    def __init__(self, folder: Path) -> None:
        self.texts = Strings(folder, "texts")
        self._keys, self._offsets, self._postings, self._scores, self._masses, self._sources = (
            map_array(folder, name) for name in ("keys", "offsets", "postings", "scores", "masses", "sources")
        )
        self._files: list[str] = orjson.loads((folder / "files.json").read_bytes())

    def source(self, number: int) -> tuple[str, int]:
        file, line = self._sources[number].tolist()
        return self._files[file], line

    def denies(self, number: int) -> bool:
        """A denial has all the words of what it denies, and nearly its vector."""
        return bool(NEGATION.search(self.texts[number]))

    def spans(self, wanted: Iterable[str]) -> dict[str, slice]:
        """Where each term's postings lie."""
        spans = {}
        for term in wanted:
            low, high = (
                self._keys.searchsorted(key, side) for key in [_key(term)] for side in ("left", "right")
            )
            spans[term] = slice(self._offsets.item(low), self._offsets.item(high))
        return spans

    def find(self, asked: dict[str, slice], offered: Iterable[str], may_deny: bool) -> list[Hints]:
        """The best sentences that hold both a term of the question and another of the choice."""
        own = self.spans(term for term in offered if term not in asked)
        if not own or not asked:
            return []
        numbers = self._candidates(min(asked, own, key=lambda spans: sum(map(_size, spans.values()))))
        question, choice = self._overlap(asked, numbers), self._overlap(own, numbers)
        scores = question[0] * choice[0]
        best = np.argsort(-scores, kind="stable")[: min(2 * _RETRIEVED, np.count_nonzero(scores))].tolist()
        kept = [at for at in best if may_deny or not self.denies(numbers.item(at))][:_RETRIEVED]
        if not kept:
            return []
        question, choice, numbers = question[:, kept], choice[:, kept], numbers[kept]
        covered = (question[1] + choice[1]) / self._masses[numbers]
        columns = [np.full(len(kept), np.e), question[2], choice[2], covered, question[3], choice[3]]
        features, no_steps = np.log(np.column_stack(columns)), np.empty((len(kept), 0), int)
        return [Hints(Kind.SENTENCE, features, np.ones(len(kept)), no_steps, numbers)]

    def context(self, asked: Iterable[str], offered: Iterable[Iterable[str]]) -> list[int]:
        """For the text model to read, best first: sentences with two terms of the question and one choice."""
        spans = self.spans(asked)
        if not spans:
            return []
        numbers = self._candidates(spans)
        choices = [
            self._overlap(self.spans(term for term in own if term not in spans), numbers) for own in offered
        ]
        scores, _, _, held = self._overlap(spans, numbers) + np.max(choices, axis=0)
        numbers, scores = numbers[held > 1], scores[held > 1]
        return self.readable(numbers[np.argsort(-scores, kind="stable")[:_CONTEXT_SENTENCES]].tolist())

    def readable(self, numbers: list[int]) -> list[int]:
        """As many of the first as the text model has room for."""
        kept, room = [], _CONTEXT_CHARACTERS
        for number in numbers[:_CONTEXT_SENTENCES]:
            if len(self.texts[number]) <= room:
                kept.append(number)
                room -= len(self.texts[number])
        return kept

    def _candidates(self, spans: dict[str, slice]) -> Array:
        """The sentences that hold any of these terms; if those are too many, the rarer terms."""
        found, room = [], _CANDIDATES
        for span in sorted(spans.values(), key=_size):
            found.append(self._postings[span][:room])
            room -= len(found[-1])
        return np.unique(np.concatenate(found))

    def _overlap(self, spans: dict[str, slice], numbers: Array) -> Array:
        """For each sentence: its BM25 score; the rarity, share of rarity and count of the terms held."""
        totals = np.zeros((4, len(numbers)))
        rarities = _rarity(np.array([max(1, _size(span)) for span in spans.values()]), len(self.texts))
        for span, rarity in zip(spans.values(), rarities, strict=True):
            if _size(span):
                places = self._postings[span].searchsorted(numbers).clip(max=_size(span) - 1)
                is_held = self._postings[span][places] == numbers
                totals[0] += is_held * self._scores[span][places]
                totals[1] += is_held * rarity
                totals[3] += is_held
        totals[2] = totals[1] / (rarities.sum() or 1)
        return totals


def open_sentences(root: Path, manifest: Manifest) -> Sentences | None:
    return Sentences(part_folder(root, manifest.sentences)) if manifest.sentences else None


def _size(span: slice) -> int:
    return int(span.stop - span.start)
