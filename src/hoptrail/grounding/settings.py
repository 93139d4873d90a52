"""How concepts are found and subgraphs are cut."""

from dataclasses import dataclass, field
from typing import Any

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def _within(default: float, least: float, most: float) -> Any:
    return field(default=default, metadata={"range": (least, most)})


def _one_of(*choices: str) -> Any:
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True, slots=True)
class GroundingSettings:
    concepts: str = _one_of("auto", "dictionary", "parser", "t5")
    """`auto` is `t5` where spaCy, its English model and FAISS are installed, and `dictionary` elsewhere."""
    vectors: str = ""
    """A Numberbatch file, or a sentence encoder's name or folder; `DEFAULT_ENCODER` if empty."""
    relevance_encoder: str = ""
    """If empty, `vectors` where that is an encoder, and otherwise `DEFAULT_ENCODER`."""
    tfidf: float = _within(0.30, 0, 1)
    """The share of a text's phrases that is kept."""
    fewest_phrases: int = _within(3, 1, 100)
    """So many are kept, however small that share."""
    alignment: float = _within(0.40, 0, 1)
    """The least cosine between a phrase that is no node's name and the node that stands for it."""
    edges: float = _within(0.35, -1, 1)
    """The least cosine between the ends of a fact."""
    nodes: float = _within(0.20, -1, 1)
    """The least relevance of a node."""
    relevance: str = _one_of("question", "neighbours", "both")
    centrality: float = _within(0.05, 0, 1)
    """What each link to the subgraph adds to a node's relevance, when nodes compete for room."""
    components: str = _one_of("sides", "largest")
    """`sides` keeps a component for the question and one for the choice, unless one holds both."""
    pruning: bool = True
    hops: int = _within(2, 0, 3)
    cap: int = _within(24, 2, 1000)
    hub_limit: int = _within(1000, 1, 1_000_000)
    """The facts that are read of one relation, in one direction, at one node."""
    relations: str = "auto"
    """`all`; names with commas between; or `auto`, which is all but ConceptNet's notes on words."""
    t5: str = "google-t5/t5-small"
    t5_examples: int = _within(1200, 1, 1_000_000)
    t5_epochs: int = _within(5, 1, 100)
    t5_learning_rate: float = _within(3e-4, 1e-6, 1)
    t5_batch_size: int = _within(16, 1, 1024)
    t5_beams: int = _within(4, 1, 16)
