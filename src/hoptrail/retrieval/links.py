"""A graph as one table of links: each fact from its head to its tail, and back."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import CITATION, STEP, TARGET


def links_of(graph: Graph) -> tuple[Array, Array]:
    """Rows of head, step and tail, and the number of each row's fact. Removed facts are left out."""
    tables, facts = [], []
    for segment in graph.segments:
        owners = segment.owners if len(segment.owners) else np.arange(len(segment.offsets) - 1)
        heads = np.repeat(owners, np.diff(segment.offsets))
        tables.append(np.column_stack([heads, segment.edges[:, STEP], segment.edges[:, TARGET]]))
        facts.append(segment.edges[:, CITATION] >> 1)
    links, numbers = np.concatenate(tables, dtype=np.int64), np.concatenate(facts)
    holds = ~np.isin(numbers, graph.segments[-1].removed)
    return links[holds], numbers[holds]


def query_keys(links: Array) -> Array:
    """One number for each pair of a head and a step."""
    keys: Array = links[:, 0] << 31 | links[:, 1]
    return keys
