"""Compiled extraction of a subgraph. The work follows the cap and the limit at hubs, not the graph's size."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.kernels import CITATION, STEP, TARGET, Adjacency, edges_of, slot_of
from hoptrail.grounding.space import Codes
from hoptrail.jit import kernel

QUESTION, CHOICE = 1, 2
BOTH = QUESTION | CHOICE
NODE, SIDES, LINKS, LAST_LINK = range(4)  # columns of the nodes met in a hop

Facts = tuple[Adjacency, Array, Array, int]
"""The graph, a flag for each relation that is allowed and for each fact that is hidden (or none at all),
and the edges of each step that are read at a hub."""
Strength = tuple[Codes, Array, float]
"""The nodes' vectors, each fact's cosine (0 until it is first needed), and the least that is kept."""
Ranking = tuple[Codes, float, float, float]
"""The nodes' vectors, the context's share in relevance, the least relevance, and the weight of a link."""

_BRIDGE = 1e6  # a node between a question's concept and a choice's comes before any other


@kernel
def cosine(left: Codes, one: int, right: Codes, other: int) -> float:
    ones, others, total = left[0][one], right[0][other], np.int32(0)
    for place in range(len(ones)):
        total = np.int32(total + np.int32(ones[place]) * np.int32(others[place]))
    return float(total * (np.float64(left[1][one]) * np.float64(right[1][other])))


@kernel
def is_strong(strength: Strength, node: int, other: int, citation: int) -> bool:
    codes, cosines, least = strength
    if cosines[citation >> 1] == 0:
        cosines[citation >> 1] = cosine(codes, node, codes, other)
    return bool(np.float64(cosines[citation >> 1]) >= least)


@kernel
def usable_edges(facts: Facts, node: int) -> Array:
    """One for each fact: that of a mutual relation is stored under both of its steps."""
    adjacency, allowed, hidden, limit = facts
    edges, count = edges_of(adjacency, node, limit), 0
    for edge in range(len(edges)):
        step, target, citation = edges[edge, STEP], edges[edge, TARGET], edges[edge, CITATION]
        if allowed[step >> 1] and not (citation ^ step) & 1 and not (len(hidden) and hidden[citation >> 1]):
            edges[count, STEP], edges[count, TARGET], edges[count, CITATION] = step, target, citation
            count += 1
    return edges[:count]


@kernel
def table_of(rows: Array, count: int, room: int) -> Array:
    """An open-addressed table of the first `count` rows, with space for `room`."""
    table = np.full(1 << int(np.log2(room + 1) + 2), -1, np.int32)
    for row in range(count):
        table[slot_of(table, rows, rows[row, NODE])] = row
    return table


@kernel
def best_places(scores: Array, rows: Array, room: int) -> Array:
    """Of the `room` highest scores, in order. The lower node wins a tie, and minus infinity is left out."""
    best, count = np.empty(room + 1, np.int64), 0
    for row in range(len(scores)):
        if scores[row] > -np.inf:
            place = count
            while place and (scores[row], rows[best[place - 1], NODE]) > (
                scores[best[place - 1]],
                rows[row, NODE],
            ):
                best[place] = best[place - 1]
                place -= 1
            best[place] = row
            count = min(count + 1, room)
    return best[:count]


@kernel
def next_nodes(
    kept: Array,
    edges: list[Array],
    first: int,
    room: int,
    pruning: bool,
    strength: Strength,
    ranking: Ranking,
    context: Codes,
) -> Array:
    """The best `room` of the new neighbours of the nodes from `first` on."""
    codes, share, least, weight = ranking
    count = most = len(edges)
    for place in range(first, len(edges)):
        most += len(edges[place])
    met, nearness = np.empty((most, 4), np.int32), np.zeros(most)
    met[:count, :2] = kept[:count]
    table = table_of(met, count, most)
    for place in range(first, len(edges)):
        node, own = kept[place, NODE], edges[place]
        for edge in range(len(own)):
            target = own[edge, TARGET]
            if pruning and not is_strong(strength, node, target, own[edge, CITATION]):
                continue
            slot = slot_of(table, met, target)
            if table[slot] < 0:
                table[slot] = count
                met[count, NODE], met[count, SIDES], met[count, LINKS], met[count, LAST_LINK] = (
                    target,
                    0,
                    0,
                    -1,
                )
                count += 1
            row = table[slot]
            if row >= len(edges) and met[row, LAST_LINK] != place:
                met[row, SIDES] |= kept[place, SIDES]
                met[row, LINKS] += 1
                met[row, LAST_LINK] = place
                if pruning and share < 1:
                    nearness[row] += cosine(codes, node, codes, target)
    scores = np.full(count, -np.inf)
    for row in range(len(edges), count):
        if not pruning:  # any nodes, but always the same ones
            scores[row] = np.int64(met[row, NODE]) * 2654435761 % 2**32
            continue
        relevance = share * cosine(codes, met[row, NODE], context, 0)
        relevance += (1 - share) * nearness[row] / met[row, LINKS]
        if relevance >= least:
            scores[row] = relevance + weight * met[row, LINKS] + _BRIDGE * (met[row, SIDES] == BOTH)
    return met[best_places(scores, met, room), NODE]  # type: ignore[no-any-return]


@kernel
def facts_among(kept: Array, edges: list[Array], seeds: int, pruning: bool, strength: Strength) -> Array:
    """Head's place, relation, tail's place and citation, in the order of the citations."""
    table = table_of(kept, len(edges), 16 * len(edges))  # roomy, since nearly every look-up misses
    found = []
    for place, own in enumerate(edges):
        for edge in range(len(own)):
            other = np.int64(table[slot_of(table, kept, own[edge, TARGET])])
            if other < 0:
                continue
            citation, relation = np.int64(own[edge, CITATION]), np.int64(own[edge, STEP] >> 1)
            is_exempt = not pruning or max(place, other) < seeds
            if is_exempt or is_strong(strength, kept[place, NODE], own[edge, TARGET], citation):
                head, tail = (other, place) if citation & 1 else (place, other)
                found.append((citation & ~1, head, relation, tail))
    # A fact is met from each end, unless one of them is a hub.
    order = np.argsort(np.array([fact[0] for fact in found], np.int64))
    facts, count = np.empty((len(found), 4), np.int32), 0
    for row in order:
        citation, head, relation, tail = found[row]
        if not count or facts[count - 1, 3] != citation:
            facts[count, 0], facts[count, 1], facts[count, 2], facts[count, 3] = (
                head,
                relation,
                tail,
                citation,
            )
            count += 1
    return facts[:count]


@kernel
def in_main_components(sides: Array, facts: Array, by_side: bool) -> Array:
    """A flag for each node. Of equal components, the one with the earlier node is the larger."""
    labels = np.arange(len(sides))
    for fact in facts:
        low, high = min(labels[fact[0]], labels[fact[2]]), max(labels[fact[0]], labels[fact[2]])
        for place in range(high, len(labels) if low < high else 0):
            if labels[place] == high:
                labels[place] = low
    sizes, held = np.zeros(len(sides), np.int64), np.zeros(len(sides), np.int64)
    for place, label in enumerate(labels):
        sizes[label] += 1
        held[label] |= sides[place] if by_side else BOTH
    is_kept = np.zeros(len(sides), np.bool_)
    for side in (BOTH, QUESTION, CHOICE):
        if (held == side).any():
            is_kept |= labels == np.argmax(sizes * (held == side))
            if side == BOTH:
                break
    return is_kept


@kernel
def extract(
    facts: Facts,
    seeds: Array,
    context: Codes,
    shape: tuple[int, int, bool, bool],
    strength: Strength,
    ranking: Ranking,
) -> tuple[Array, Array, Array, Array]:
    """The nodes, roles, relevance and facts around `seeds`: rows of a node and its role, one at least."""
    hops, cap, pruning, by_side = shape
    kept, roles = np.zeros((cap, 2), np.int32), np.zeros(cap, np.uint8)
    for place in range(len(seeds)):
        # A choice is not joined to the question by repeating one of its words.
        kept[place, NODE], kept[place, SIDES] = seeds[place, NODE], min(seeds[place, SIDES], CHOICE)
        roles[place] = seeds[place, SIDES]
    edges, first = [usable_edges(facts, kept[place, NODE]) for place in range(len(seeds))], 0
    for hop in range(hops):
        room = cap - len(edges)
        room -= room // 3 if hop < hops - 1 else 0  # left for the further hops
        reached = next_nodes(kept, edges, first, room, pruning, strength, ranking, context)
        first = len(edges)
        for node in reached:
            kept[len(edges), NODE] = node
            edges.append(usable_edges(facts, node))
    among = facts_among(kept, edges, len(seeds), pruning, strength)
    is_kept = np.ones(len(edges), np.bool_)
    if pruning:
        is_kept = in_main_components(kept[: len(edges), SIDES], among, by_side)
    places, among = np.cumsum(is_kept) - 1, among[is_kept[among[:, 0]]]
    for row in range(len(among)):
        among[row, 0], among[row, 2] = places[among[row, 0]], places[among[row, 2]]
    nodes = kept[: len(edges), NODE][is_kept]
    relevance = np.array([cosine(ranking[0], node, context, 0) for node in nodes]).astype(np.float32)
    return nodes, roles[: len(edges)][is_kept], relevance, among
