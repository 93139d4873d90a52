"""Names by their start, among millions: python benchmarks/completion.py [MILLIONS]

The keys are random, with letters as uneven as English has them. This is the one part of search
whose work grows with the graph.
"""

import statistics
import sys
import time

import numpy as np

from hoptrail.browsing.prefixes import PrefixOrder

LETTERS = np.frombuffer(b"eeeeeettttaaaaooooiiinnnsssrrrhhlldducmfwypvbgk", np.uint8)


def main(millions: str = "20") -> None:
    random, count = np.random.default_rng(0), int(float(millions) * 1e6)
    bounds = np.concatenate([[0], np.cumsum(random.integers(6, 22, count))])
    text = np.frombuffer(random.bytes(bounds[-1]).translate(np.resize(LETTERS, 256).tobytes()), np.uint8)
    order, times = PrefixOrder(text, bounds), []
    for key in random.integers(count, size=200):
        name = text[bounds[key] : bounds[key + 1]].tobytes()
        for typed in range(3, len(name) + 1):
            began = time.perf_counter()
            found = order.starting_with(name[:typed], 4000)
            times.append(1000 * (time.perf_counter() - began))
        assert key in found
    first, *later = times
    print(f"{count:,} names: first look-up {first / 1000:.1f} s")
    print(f"later: median {statistics.median(later):.2f} ms, slowest {max(later):.1f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
