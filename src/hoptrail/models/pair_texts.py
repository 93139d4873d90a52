"""Questions paired with each of their choices, as tokens."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from hoptrail.arrays import Array
from hoptrail.cache import digest, stamp
from hoptrail.models.pair_encoder import PairEncoder, TextBatch
from hoptrail.progress import track

Asked = tuple[str, Sequence[str]]

_TOKENS_AT_ONCE = 1024


class PairTexts:
    def __init__(self, tokenizer: Tokenizer, questions: Sequence[Asked]) -> None:
        pairs = [(question, choice) for question, choices in questions for choice in choices]
        encoded = tokenizer.encode_batch_fast(pairs)
        self._ids = np.fromiter(chain.from_iterable(each.ids for each in encoded), np.int64)
        self._types = np.fromiter(chain.from_iterable(each.type_ids for each in encoded), np.int64)
        self.lengths = np.array([len(each) for each in encoded])
        self._starts = np.cumsum(self.lengths) - self.lengths
        self._states: Array | None = None

    def batch(self, pairs: Array) -> TextBatch:
        lengths = self.lengths[pairs, None]
        places = np.arange(lengths.max())
        tokens = self._starts[pairs, None] + np.minimum(places, lengths - 1)
        ids, types, mask = map(torch.as_tensor, (self._ids[tokens], self._types[tokens], places < lengths))
        return TextBatch(
            ids, types, mask, None if self._states is None else torch.as_tensor(self._states[tokens])
        )

    def remember_frozen(self, encoder: PairEncoder, folder: Path) -> None:
        """Put the pairs through the frozen layers once, into a file. An interrupted call resumes."""
        name = digest(self._ids, self.lengths, stamp(encoder.model.name_or_path), encoder.frozen_layers)
        path, size = folder / f"states-{name}", 2 * encoder.width
        order = np.argsort(self.lengths, kind="stable")  # pairs of one length need no padding
        ends = np.cumsum(self.lengths[order])
        with path.open("ab") as file, torch.no_grad():
            done = int(np.searchsorted(ends, file.tell() // size, side="right"))
            file.truncate(size * int(ends[done - 1]) if done else 0)
            batches = [
                alike[first : first + count]
                for alike in np.split(order[done:], np.flatnonzero(np.diff(self.lengths[order[done:]])) + 1)
                for count in [max(1, _TOKENS_AT_ONCE // self.lengths[alike].max(initial=1))]
                for first in range(0, len(alike), count)
            ]
            for pairs in track(batches, "Encoding the questions"):
                file.write(encoder.lower_states(self.batch(pairs)).half().numpy(force=True).data)
        shifts = self._starts[order] - (ends - self.lengths[order])
        in_order = np.arange(ends[-1]) + np.repeat(shifts, self.lengths[order])
        self._ids, self._types = self._ids[in_order], self._types[in_order]
        self._starts[order] = ends - self.lengths[order]
        self._states = np.asarray(np.memmap(path, np.float16, "r", shape=(int(ends[-1]), encoder.width)))
