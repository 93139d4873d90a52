"""The subgraph of each question-choice pair."""

from dataclasses import dataclass
from itertools import accumulate
from threading import Lock

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.grounding import kernels
from hoptrail.grounding.candidates import Seeds
from hoptrail.grounding.codes import Codes, quantize
from hoptrail.grounding.kernels import CHOICE, QUESTION
from hoptrail.grounding.neighbours import USED, WANTED, nothing_sifted, with_room
from hoptrail.grounding.relations import allowed_relations
from hoptrail.grounding.settings import GroundingSettings

CONTEXT_SHARES = {"question": 1.0, "both": 0.5, "neighbours": 0.0}


@dataclass(slots=True)
class PairGraph:
    """May be empty. The concepts come first among its nodes."""

    nodes: Array
    roles: Array
    """`QUESTION` where the question names the node, plus `CHOICE` where the choice does."""
    relevance: Array
    """Each node's cosine to the question and choice."""
    facts: Array
    """Rows of the head's place, the relation, the tail's place and the citation; each fact once."""


def pair_roles(question: list[int], choice: list[int], cap: int) -> dict[int, int]:
    """Where the concepts alone exceed the cap, each side is sure of half of it."""
    roles = dict.fromkeys(choice[: max(cap // 2, cap - len(question))], CHOICE)
    for node in question:
        if node in roles or len(roles) < cap:
            roles[node] = roles.get(node, 0) | QUESTION
    return roles


class Extractor:
    def __init__(self, graph: Graph, for_edges: Codes, for_nodes: Codes, settings: GroundingSettings) -> None:
        self.fact_numbers = graph.segments[-1].first_fact + len(graph.segments[-1].sources)
        allowed = allowed_relations(graph.schema, settings.relations)
        least = float(settings.edges) if settings.pruning else -np.inf
        self._sieve = (graph.adjacency, allowed, settings.hub_limit, for_edges, least)
        self._sifted, self._lock = nothing_sifted(graph.node_count), Lock()
        self._cap, self._shape = settings.cap, (settings.hops, settings.cap, settings.components == "sides")
        share = CONTEXT_SHARES[settings.relevance]
        self._ranking = (
            settings.pruning,
            for_nodes,
            share,
            float(settings.nodes),
            float(settings.centrality),
        )

    def subgraphs(self, seeds: Seeds, hidden: Array | None = None) -> list[PairGraph]:
        if hidden is None:
            hidden = np.empty(0, bool)
        elif hidden.shape != (self.fact_numbers,) or hidden.dtype != bool:
            raise ValueError(f"hidden must hold a bool for each of {self.fact_numbers} fact numbers")
        contexts, question = quantize(seeds.contexts), seeds.question.tolist()
        roles = [pair_roles(question, choice.tolist(), self._cap) for choice in seeds.choices]
        rows = np.array([row for own in roles for row in own.items()], np.int32).reshape(-1, 2)
        pairs = (rows, np.array([0, *accumulate(map(len, roles))]), contexts)
        with self._lock:
            while True:
                found = kernels.extract_each(
                    self._sieve, self._sifted, hidden, pairs, self._shape, self._ranking
                )
                if self._sifted[2][WANTED] == self._sifted[2][USED]:
                    return [PairGraph(*parts) for parts in found]
                self._sifted = with_room(self._sifted)
