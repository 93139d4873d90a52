"""Compiled extraction of a subgraph. The work follows the cap and the limit at hubs, not the graph's size.

Plain loops stand where numpy's indexing would be shorter, since numba takes far longer to compile that.
"""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.kernels import CITATION, STEP, TARGET, slot_of
from hoptrail.grounding.codes import Codes, cosines_to, dot
from hoptrail.grounding.neighbours import END, START, WEAK, Sieve, Sifted, sift
from hoptrail.jit import kernel, prefetch

QUESTION, CHOICE = 1, 2
BOTH = QUESTION | CHOICE
NODE, SIDES, LINKS, LAST_LINK = range(4)  # columns of the nodes met in a hop; kept nodes have the first two

Ranking = tuple[bool, Codes, float, float, float]
"""Whether to prune, the vectors, the context's share in relevance, the least relevance, a link's weight."""
Context = tuple[Codes, int]
"""The vectors of a question's pairs, and the row of this one."""

_BRIDGE = 1e6  # a node between a question's concept and a choice's comes before any other


@kernel
def table_of(rows: Array, room: int) -> Array:
    """An open-addressed table of `rows`, at most half full with `room` of them."""
    size = 2
    while size <= 2 * room:
        size *= 2
    table = np.full(size, -1, np.int32)
    for row in range(len(rows)):
        table[slot_of(table, rows, rows[row, NODE])] = row
    return table


@kernel
def meet(sifted: Sifted, hidden: Array, kept: Array, first: int, ranking: Ranking) -> tuple[Array, Array]:
    """The new neighbours of the nodes from `first` on; and, if it counts, their sum of cosines to those."""
    spans, pool, _ = sifted
    (codes, scales), share = ranking[1], ranking[2]
    known = count = most = len(kept)
    for place in range(first, known):
        most += spans[kept[place, NODE], WEAK] - spans[kept[place, NODE], START]
    met, nearness = np.empty((most, 4), np.int32), np.zeros(most if share < 1 else 0)
    for place in range(known):
        met[place, NODE] = kept[place, NODE]
    table = table_of(kept, most)
    for place in range(first, known):
        node, side = kept[place, NODE], kept[place, SIDES]
        for edge in range(spans[node, START], spans[node, WEAK]):
            if len(hidden) and hidden[pool[edge, CITATION] >> 1]:
                continue
            target = pool[edge, TARGET]
            slot = slot_of(table, met, target)
            row = table[slot]
            if row < 0:
                table[slot], row = count, count
                met[row, NODE], met[row, SIDES], met[row, LINKS] = target, side, 1
                count += 1
            elif row >= known and met[row, LAST_LINK] != place:
                met[row, SIDES] |= side
                met[row, LINKS] += 1
            else:
                continue
            met[row, LAST_LINK] = place
            if share < 1:
                nearness[row] += dot(codes, node, codes, target) * (np.float64(scales[node]) * scales[target])
    return met[known:count], nearness[known:count]


@kernel
def keep_best(met: Array, nearness: Array, context: Context, ranking: Ranking, places: Array) -> int:
    """Fills `places` with the best nodes in order, the lower winning a tie, and says how many there are."""
    pruning, codes, share, least, weight = ranking
    cosines = cosines_to(context[0], context[1], codes, met, np.int64(NODE))  # type: ignore[arg-type]
    scores, count = np.empty(len(places)), 0
    for row in range(len(met)):
        node = met[row, NODE]
        if pruning:
            relevance = share * cosines[row]
            if share < 1:
                relevance += (1 - share) * nearness[row] / met[row, LINKS]
            if relevance < least:
                continue
            score = relevance + weight * met[row, LINKS] + _BRIDGE * (met[row, SIDES] == BOTH)
        else:
            score = np.float64(np.int64(node) * 2654435761 % 2**32)  # any nodes, but always the same ones
        place = count
        while place and (
            score > scores[place - 1] or (score == scores[place - 1] and node < places[place - 1, NODE])
        ):
            if place < len(places):
                scores[place], places[place, NODE] = scores[place - 1], places[place - 1, NODE]
            place -= 1
        if place < len(places):
            scores[place], places[place, NODE] = score, node
            count += count < len(places)
    return count


@kernel
def facts_among(sifted: Sifted, hidden: Array, kept: Array, seeds: int) -> Array:
    """Rows of citation, head's place, relation and tail's place. A weak fact counts only between seeds."""
    spans, pool, _ = sifted
    most, is_possible = 0, np.zeros(4096, np.bool_)  # nearly every edge leads outside, and this says so fast
    for place in range(len(kept)):
        most += spans[kept[place, NODE], END] - spans[kept[place, NODE], START]
        is_possible[kept[place, NODE] & 4095] = True
    table, found, count = table_of(kept, 2 * len(kept)), np.empty((most, 4), np.int32), 0
    for place in range(len(kept)):
        node = kept[place, NODE]
        for edge in range(spans[node, START], spans[node, END if place < seeds else WEAK]):
            if not is_possible[pool[edge, TARGET] & 4095]:
                continue
            other, citation = table[slot_of(table, kept, pool[edge, TARGET])], pool[edge, CITATION]
            if other < 0 or (other >= seeds and edge >= spans[node, WEAK]):
                continue
            if not (len(hidden) and hidden[citation >> 1]):
                found[count, 0], found[count, 2] = citation & ~1, pool[edge, STEP] >> 1
                found[count, 1], found[count, 3] = (other, place) if citation & 1 else (place, other)
                count += 1
    # A fact is met from each end, unless one of them is a hub.
    table, distinct = table_of(found[:0], count), 0
    for row in range(count):
        slot = slot_of(table, found, found[row, 0])
        if table[slot] < 0:
            table[slot] = distinct
            for column in range(4):
                found[distinct, column] = found[row, column]
            distinct += 1
    return found[:distinct]


@kernel
def main_components(kept: Array, facts: Array, by_side: bool) -> Array:
    """A flag for each node. Of equal components, the one with the earlier node is the larger."""
    count = len(kept)
    labels, sizes, held = np.empty(count, np.int64), np.zeros(count, np.int64), np.zeros(count, np.int64)
    for place in range(count):
        labels[place] = place
    for row in range(len(facts)):
        low, high = labels[facts[row, 1]], labels[facts[row, 3]]
        if low != high:
            low, high = (low, high) if low < high else (high, low)
            for place in range(high, count):
                if labels[place] == high:
                    labels[place] = low
    for place in range(count):
        sizes[labels[place]] += 1
        held[labels[place]] |= kept[place, SIDES] if by_side else BOTH
    largest = np.full(BOTH + 1, -1, np.int32)
    for label in range(count):
        if largest[held[label]] < 0 or sizes[label] > sizes[largest[held[label]]]:
            largest[held[label]] = label
    is_kept = np.zeros(count, np.bool_)
    for place in range(count):
        sides = held[labels[place]]
        is_wanted = sides == BOTH or (sides != 0 and largest[BOTH] < 0)
        is_kept[place] = is_wanted and largest[sides] == labels[place]
    return is_kept


@kernel
def grow(
    sieve: Sieve,
    sifted: Sifted,
    hidden: Array,
    kept: Array,
    seeds: int,
    hops: int,
    context: Context,
    ranking: Ranking,
) -> int:
    """Adds to the seeds in `kept` as far as it has room, and says how many nodes it then has."""
    first, count = 0, seeds
    for hop in range(hops + 1):
        for place in range(first, count):
            if not sifted[0][kept[place, NODE], END]:
                sift(sieve, sifted, np.int64(kept[place, NODE]))  # type: ignore[arg-type]
            prefetch(sifted[1], np.int64(sifted[0][kept[place, NODE], START]))  # type: ignore[arg-type]
        room = len(kept) - count
        if hop == hops or not room:
            break
        room -= room // 3 if hop < hops - 1 else 0  # left for the further hops
        met, nearness = meet(sifted, hidden, kept[:count], np.int64(first), ranking)  # type: ignore[arg-type]
        first, count = count, count + keep_best(met, nearness, context, ranking, kept[count : count + room])
    return count


@kernel
def extract(
    sieve: Sieve,
    sifted: Sifted,
    hidden: Array,
    seeds: Array,
    context: Context,
    shape: tuple[int, int, bool],
    ranking: Ranking,
) -> tuple[Array, Array, Array, Array]:
    """The nodes, roles, relevance and facts around `seeds`, which are rows of a node and its role."""
    hops, cap, by_side = shape
    kept = np.zeros((cap, 2), np.int32)
    for place in range(len(seeds)):
        # A choice is not joined to the question by repeating one of its words.
        kept[place, NODE], kept[place, SIDES] = (
            seeds[place, NODE],
            CHOICE if seeds[place, 1] & CHOICE else QUESTION,
        )
    kept = kept[: grow(sieve, sifted, hidden, kept, len(seeds), hops, context, ranking)]
    among = facts_among(sifted, hidden, kept, len(seeds))
    is_main = main_components(kept, among, by_side)
    cosines = cosines_to(context[0], context[1], ranking[1], kept, np.int64(NODE))  # type: ignore[arg-type]
    nodes, places, count = np.empty(cap, np.int32), np.full(cap, -1, np.int32), 0
    roles, relevance = np.empty(cap, np.uint8), np.empty(cap, np.float32)
    for place in range(len(kept)):
        if is_main[place] or not ranking[0]:
            nodes[count], relevance[count], places[place] = kept[place, NODE], cosines[place], count
            roles[count] = seeds[place, 1] if place < len(seeds) else 0
            count += 1
    facts, stated = np.empty((len(among), 4), np.int32), 0
    for row in range(len(among)):
        if places[among[row, 1]] >= 0:
            facts[stated, 0], facts[stated, 1] = places[among[row, 1]], among[row, 2]
            facts[stated, 2], facts[stated, 3] = places[among[row, 3]], among[row, 0]
            stated += 1
    return nodes[:count], roles[:count], relevance[:count], facts[:stated]


@kernel
def extract_each(
    sieve: Sieve,
    sifted: Sifted,
    hidden: Array,
    pairs: tuple[Array, Array, Codes],
    shape: tuple[int, int, bool],
    ranking: Ranking,
) -> list[tuple[Array, Array, Array, Array]]:
    """All of a question's pairs in one call, since handing over so many arrays takes time too."""
    seeds, bounds, contexts = pairs
    return [
        extract(
            sieve, sifted, hidden, seeds[bounds[pair] : bounds[pair + 1]], (contexts, pair), shape, ranking
        )
        for pair in range(len(bounds) - 1)
    ]
