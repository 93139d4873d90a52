"""How concepts are found and subgraphs are cut."""

from dataclasses import asdict, dataclass

from hoptrail.cache import stamp
from hoptrail.settings import one_of, within

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True, slots=True)
class GroundingSettings:
    concepts: str = one_of("auto", "dictionary", "parser", "t5")
    """`auto` is `t5` where spaCy, its English model and FAISS are installed, and `dictionary` elsewhere."""
    vectors: str = ""
    """A Numberbatch file, or a sentence encoder's name or folder; `DEFAULT_ENCODER` if empty."""
    relevance_encoder: str = ""
    """If empty, `vectors` where that is an encoder, and otherwise `DEFAULT_ENCODER`."""
    tfidf: float = within(0.30, 0, 1)
    """The share of a text's phrases that is kept."""
    fewest_phrases: int = within(3, 1, 100)
    """So many are kept, however small that share."""
    alignment: float = within(0.40, 0, 1)
    """The least cosine between a phrase that is no node's name and the node that stands for it."""
    edges: float = within(0.35, -1, 1)
    """The least cosine between the ends of a fact."""
    nodes: float = within(0.20, -1, 1)
    """The least relevance of a node."""
    relevance: str = one_of("question", "neighbours", "both")
    centrality: float = within(0.05, 0, 1)
    """What each link to the subgraph adds to a node's relevance, when nodes compete for room."""
    components: str = one_of("sides", "largest")
    """`sides` keeps a component for the question and one for the choice, unless one holds both."""
    pruning: bool = True
    hops: int = within(2, 0, 3)
    cap: int = within(24, 2, 1000)
    hub_limit: int = within(1000, 1, 1_000_000)
    """The facts that are read of one relation, in one direction, at one node."""
    relations: str = "auto"
    """`all`; names with commas between; or `auto`, which is all but ConceptNet's notes on words."""
    t5: str = "google-t5/t5-small"
    t5_examples: int = within(1200, 1, 1_000_000)
    t5_epochs: int = within(5, 1, 100)
    t5_learning_rate: float = within(3e-4, 1e-6, 1)
    t5_batch_size: int = within(16, 1, 1024)
    t5_beams: int = within(4, 1, 16)

    def stamped(self) -> dict[str, object]:
        """The settings as a recipe, which changes if a file that they name does."""
        return asdict(self) | {
            name: stamp(getattr(self, name)) for name in ("vectors", "relevance_encoder", "t5")
        }
