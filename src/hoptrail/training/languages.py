"""Which languages a graph will be asked in, and so which encoder it needs."""

from collections.abc import Sequence

from hoptrail.formats.questions import Example
from hoptrail.graph.graph import Graph
from hoptrail.words import HAN

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_SAMPLE = 2000


def _share_in_chinese(texts: Sequence[str]) -> float:
    return sum(HAN.search(text) is not None for text in texts) / max(1, len(texts))


def chinese_share(graph: Graph, examples: Sequence[Example]) -> float:
    """The share of practice questions to write in Chinese."""
    relations = graph.schema.relations
    in_chinese = _share_in_chinese([" ".join(relation.names) for relation in relations])
    in_english = 1 - _share_in_chinese([min(relation.names) for relation in relations])
    if in_chinese > 0.5 and in_english < 0.5:
        return 0.9
    nodes = range(0, graph.node_count, graph.node_count // _SAMPLE + 1)
    names = _share_in_chinese([graph.identify(node)[1] for node in nodes])
    questions = _share_in_chinese([example.question for example in examples])
    return 0.6 if max(in_chinese, names, questions) > 0.1 else 0.0


def default_encoder(chinese_share: float) -> str:
    return MULTILINGUAL_ENCODER if chinese_share else ENGLISH_ENCODER
