"""The subgraphs of `hoptrail.grounding`, made with networkx and with PyTorch Geometric instead.

Each starts from a graph that is already filtered by relation and by cosine, which is not timed.
"""

from collections.abc import Iterable

import networkx as nx
import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.schema import Schema
from hoptrail.grounding.candidates import Seeds
from hoptrail.grounding.codes import Codes, quantize
from hoptrail.grounding.kernels import BOTH, CHOICE, QUESTION
from hoptrail.grounding.relations import allowed_relations
from hoptrail.grounding.settings import GroundingSettings
from hoptrail.grounding.subgraphs import CONTEXT_SHARES, PairGraph, pair_roles

Fact = tuple[int, int, int, int]
"""Head, relation, tail and citation."""
Listed = tuple[list[int], list[Fact]]


def as_lists(graph: PairGraph) -> Listed:
    nodes = graph.nodes.tolist()
    return nodes, [
        (nodes[head], kind, nodes[tail], cited)
        for head, kind, tail, cited in graph.facts[graph.facts[:, 3].argsort()].tolist()
    ]


def stated_facts(graph: Graph) -> Array:
    """Rows of head, relation, tail and citation."""
    parts = []
    for segment in graph.segments:
        owners = segment.owners if len(segment.owners) else np.arange(len(segment.offsets) - 1)
        heads = np.repeat(owners, np.diff(segment.offsets))
        steps, tails, citations = segment.edges.T
        rows = np.column_stack([heads, steps >> 1, tails, citations])
        parts.append(rows[(steps | citations) & 1 == 0])
    facts = np.concatenate(parts)
    return facts[~np.isin(facts[:, 3] >> 1, graph.segments[-1].removed)]


def cosines(left: Codes, ones: object, right: Codes, others: object) -> Array:
    """In float32, sums of these small integers are exact."""
    sums = np.vecdot(left[0][ones].astype(np.float32), right[0][others].astype(np.float32))
    return sums * (left[1][ones].astype(float) * right[1][others].astype(float))


class Rival:
    """The rules. A library supplies `load`, `neighbours`, `among` and `components`."""

    def __init__(self, schema: Schema, facts: Array, codes: Codes, settings: GroundingSettings) -> None:
        self.codes, self.settings = codes, settings
        facts = facts[allowed_relations(schema, settings.relations)[facts[:, 1]]]
        parts = np.array_split(facts, len(facts) // 1024 + 1)
        strengths = np.concatenate([cosines(codes, part[:, 0], codes, part[:, 2]) for part in parts])
        is_strong = strengths >= settings.edges
        self.load(facts, is_strong | (not settings.pruning))

    def subgraphs(self, seeds: Seeds) -> list[Listed]:
        codes, scales = quantize(seeds.contexts)
        roles = (
            pair_roles(seeds.question.tolist(), own.tolist(), self.settings.cap) for own in seeds.choices
        )
        return [self._subgraph(own, (codes[[at]], scales[[at]])) for at, own in enumerate(roles)]

    def _subgraph(self, roles: dict[int, int], context: Codes) -> Listed:
        settings = self.settings
        sides = {node: min(role, CHOICE) for node, role in roles.items()}
        frontier = list(sides)
        for hop in range(settings.hops):
            room = settings.cap - len(sides)
            room -= room // 3 if hop < settings.hops - 1 else 0
            links: dict[int, list[int]] = {}
            for node, other in self.neighbours(frontier):
                if other not in sides:
                    links.setdefault(other, []).append(node)
            frontier = self._ranked(links, sides, context)[:room] if links else []
            sides |= dict.fromkeys(frontier, 0)
        facts = sorted(self.among(list(sides), set(roles)), key=lambda fact: fact[3])
        kept = self._main(sides, facts) if settings.pruning and sides else set(sides)
        return [node for node in sides if node in kept], [fact for fact in facts if fact[0] in kept]

    def _ranked(self, links: dict[int, list[int]], sides: dict[int, int], context: Codes) -> list[int]:
        settings, nodes = self.settings, np.array(list(links))
        if not settings.pruning:
            return nodes[np.argsort(-(nodes * 2654435761 % 2**32))].tolist()
        counts, share = np.array([len(own) for own in links.values()]), CONTEXT_SHARES[settings.relevance]
        relevance = share * cosines(self.codes, nodes, context, 0)
        if share < 1:
            sums = [sum(cosines(self.codes, own, self.codes, node)) for node, own in links.items()]
            relevance += (1 - share) * np.array(sums) / counts
        is_bridge = [len(own) > 1 and {sides[n] for n in own} >= {QUESTION, CHOICE} for own in links.values()]
        scores = relevance + settings.centrality * counts + 1e6 * np.array(is_bridge)
        order = np.lexsort((nodes, -scores))
        return nodes[order[relevance[order] >= settings.nodes]].tolist()

    def _main(self, sides: dict[int, int], facts: list[Fact]) -> set[int]:
        places = {node: place for place, node in enumerate(sides)}
        found = sorted(self.components(places, facts), key=lambda own: (-len(own), min(map(places.get, own))))
        if self.settings.components == "largest":
            return found[0]
        largest: dict[int, set[int]] = {}
        for component in found:
            largest.setdefault(sum({sides[node] for node in component}), component)
        return largest.get(BOTH) or largest.get(QUESTION, set()) | largest.get(CHOICE, set())


class WithNetworkx(Rival):
    def load(self, facts: Array, is_strong: Array) -> None:
        self.strong, self.weak = nx.Graph(), nx.Graph()
        for graph, own in ((self.strong, facts[is_strong]), (self.weak, facts[~is_strong])):
            joining: dict[tuple[int, int], list[Fact]] = {}
            for fact in map(tuple, own.tolist()):
                joining.setdefault((min(fact[0], fact[2]), max(fact[0], fact[2])), []).append(fact)
            graph.add_edges_from((*ends, {"facts": stated}) for ends, stated in joining.items())

    def neighbours(self, nodes: list[int]) -> Iterable[tuple[int, int]]:
        return (
            (node, other) for node in nodes if node in self.strong for other in self.strong.neighbors(node)
        )

    def among(self, nodes: list[int], seeds: set[int]) -> list[Fact]:
        views = (self.strong.subgraph(nodes), self.weak.subgraph(seeds))
        return [fact for view in views for _, _, stated in view.edges(data="facts") for fact in stated]

    def components(self, places: dict[int, int], facts: list[Fact]) -> Iterable[set[int]]:
        graph = nx.empty_graph(places)
        graph.add_edges_from((head, tail) for head, _, tail, _ in facts)
        return nx.connected_components(graph)


class WithPyg(Rival):
    def load(self, facts: Array, is_strong: Array) -> None:
        import torch
        from torch_geometric import utils

        self.utils, self.count = utils, len(self.codes[0])
        self.tables = [torch.tensor(own) for own in (facts[is_strong], facts[~is_strong])]
        self.ends = [own[:, [0, 2]].T.contiguous() for own in self.tables]
        self.both_ways = utils.to_undirected(self.ends[0], num_nodes=self.count)

    def neighbours(self, nodes: list[int]) -> Iterable[tuple[int, int]]:
        if not nodes:
            return []
        edges = self.utils.k_hop_subgraph(nodes, 1, self.both_ways, num_nodes=self.count, directed=True)[1]
        return zip(edges[1].tolist(), edges[0].tolist(), strict=True)

    def among(self, nodes: list[int], seeds: set[int]) -> list[Fact]:
        parts = zip((nodes, list(seeds)), self.ends, self.tables, strict=True)
        found = (self.utils.subgraph(*part, num_nodes=self.count)[1] for part in parts if part[0])
        return [tuple(fact) for rows in found for fact in rows.tolist()]

    def components(self, places: dict[int, int], facts: list[Fact]) -> Iterable[set[int]]:
        from scipy.sparse import coo_array, csgraph

        ends = np.array([(places[fact[0]], places[fact[2]]) for fact in facts], int).reshape(-1, 2).T
        links = coo_array((np.ones(len(facts)), tuple(ends)), (len(places), len(places)))
        count, labels = csgraph.connected_components(links, directed=False)
        return [set(np.array(list(places))[labels == label].tolist()) for label in range(count)]
