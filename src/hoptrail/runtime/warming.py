"""Calling every kernel that a question can reach, so that none is compiled while someone waits."""

import numpy as np

from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import connecting_steps
from hoptrail.linking.question import Mention
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Ask, Branch, Link, Pick, Reading
from hoptrail.runtime.drafting import Drafter
from hoptrail.runtime.reader import Reader
from hoptrail.runtime.shapes import Part, Shape
from hoptrail.words import MENTION


def warm_kernels(graph: Graph, reader: Reader) -> None:
    """Directly, since which of them a question reaches depends on what the model makes of it."""
    mention = Mention(0, 1, (0, 0), {0: 0.0}, False, 0.0)
    drafter = Drafter(graph, reader.types, [mention], reader.read([(MENTION,)])[0], breadth=6)
    drafter.drafts(Shape((Part(),), Pick.LARGEST))
    start = Branch(0, (0,))
    for reading in (
        Reading((start,), pick=Pick.LARGEST, measure=0),
        Reading((start._replace(link=Link.CHAIN),)),
        Reading((), (0,), Pick.LARGEST, 1, 1),
        Reading((Branch(0, ()),), ask=Ask.FACTS),
    ):
        execute(graph, reading, limit=1)
    graph.identify_all(np.zeros(1, np.int32))
    connecting_steps(graph.adjacency, 0, 0, 1)  # for --infer
