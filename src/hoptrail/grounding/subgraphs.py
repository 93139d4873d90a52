"""The subgraph of each question-choice pair."""

from dataclasses import dataclass

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.grounding import kernels
from hoptrail.grounding.candidates import Seeds
from hoptrail.grounding.kernels import CHOICE, QUESTION
from hoptrail.grounding.relations import allowed_relations
from hoptrail.grounding.settings import GroundingSettings
from hoptrail.grounding.space import Codes, quantize

CONTEXT_SHARES = {"question": 1.0, "both": 0.5, "neighbours": 0.0}


@dataclass(frozen=True, slots=True)
class PairGraph:
    """May be empty. The concepts come first among its nodes."""

    nodes: Array
    roles: Array
    """`QUESTION` where the question names the node, plus `CHOICE` where the choice does."""
    relevance: Array
    """Each node's cosine to the question and choice."""
    facts: Array
    """Rows of the head's place, the relation, the tail's place and the citation; each fact once."""


_EMPTY = PairGraph(
    np.empty(0, np.int32), np.empty(0, np.uint8), np.empty(0, np.float32), np.empty((0, 4), np.int32)
)


def pair_roles(question: list[int], choice: list[int], cap: int) -> dict[int, int]:
    """Where the concepts alone exceed the cap, each side is sure of half of it."""
    roles = dict.fromkeys(choice[: max(cap // 2, cap - len(question))], CHOICE)
    for node in question:
        if node in roles or len(roles) < cap:
            roles[node] = roles.get(node, 0) | QUESTION
    return roles


class Extractor:
    def __init__(self, graph: Graph, for_edges: Codes, for_nodes: Codes, settings: GroundingSettings) -> None:
        self._adjacency, self._cap, self._limit = graph.adjacency, settings.cap, settings.hub_limit
        self._allowed = allowed_relations(graph.schema, settings.relations)
        self.fact_numbers = graph.segments[-1].first_fact + len(graph.segments[-1].sources)
        self._shape = (settings.hops, settings.cap, settings.pruning, settings.components == "sides")
        self._strength = (for_edges, np.zeros(self.fact_numbers, np.float32), float(settings.edges))
        share = CONTEXT_SHARES[settings.relevance]
        self._ranking = (for_nodes, share, float(settings.nodes), float(settings.centrality))

    def subgraphs(self, seeds: Seeds, hidden: Array | None = None) -> list[PairGraph]:
        if hidden is not None and (hidden.shape != (self.fact_numbers,) or hidden.dtype != bool):
            raise ValueError(f"hidden must hold a bool for each of {self.fact_numbers} fact numbers")
        facts = (self._adjacency, self._allowed, np.empty(0, bool) if hidden is None else hidden, self._limit)
        codes, scales = quantize(seeds.contexts)
        question, graphs = seeds.question.tolist(), []
        for place, choice in enumerate(seeds.choices):
            if roles := pair_roles(question, choice.tolist(), self._cap):
                rows = np.array(list(roles.items()), np.int32)
                context = (codes[place : place + 1], scales[place : place + 1])
                parts = kernels.extract(facts, rows, context, self._shape, self._strength, self._ranking)
                graphs.append(PairGraph(*parts))
            else:
                graphs.append(_EMPTY)
        return graphs
