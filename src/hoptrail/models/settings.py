"""The settings of the papers' models, which `--set` changes."""

from dataclasses import dataclass

from hoptrail.errors import HoptrailError
from hoptrail.graph.kernels import MAX_STEPS
from hoptrail.grounding.settings import GroundingSettings
from hoptrail.models.score_functions import SCORE_FUNCTIONS
from hoptrail.settings import one_of, within

PAIR_ENCODER = "google-bert/bert-base-uncased"
ATTENTION_HEADS = 4
GCN_HOPS = 2
MOST_NODES_UNSAMPLED = 4000
SAMPLED_EPOCHS = 8


@dataclass(frozen=True, slots=True)
class _Shared:
    score: str = one_of("distmult", *SCORE_FUNCTIONS)
    dimensions: int = within(200, 4, 1024)
    """Real numbers, so half as many complex ones."""
    epochs: int = within(30, 1, 10_000)
    """For embeddings, `SAMPLED_EPOCHS` by default in a graph of more than `MOST_NODES_UNSAMPLED` nodes."""

    def __post_init__(self) -> None:
        if self.dimensions % ATTENTION_HEADS:
            raise HoptrailError(f"dimensions must be a multiple of {ATTENTION_HEADS}.")


@dataclass(frozen=True, slots=True)
class EmbeddingSettings(_Shared):
    learning_rate: float = within(0.4, 1e-6, 10)
    batch_size: int = within(256, 1, 4096)
    n3: float = within(0.015, 0, 1)
    dropout: float = within(0.35, 0, 0.9)


@dataclass(frozen=True, slots=True)
class QuestionSettings(_Shared):
    """Those of `embedkgqa`. The paper gives the epochs, the rate and the dropout."""

    learning_rate: float = within(0.002, 1e-6, 10)
    dropout: float = within(0.1, 0, 0.9)
    batch_size: int = within(32, 1, 4096)
    encoder_layers: int = within(1, 1, 12)
    patience: int = within(5, 1, 10_000)
    """Epochs without a better score on the dev questions, after which training stops."""
    hops: int = within(0, 0, MAX_STEPS)
    """The longest chain of evidence, and the GCN's number of layers; 0 for what the examples need."""


@dataclass(frozen=True, slots=True)
class GcnSettings(QuestionSettings):
    hops: int = within(0, 0, GCN_HOPS)
    pooling: str = one_of("mean", "attention")
    question_attention: bool = True
    entity_attention: bool = True
    cap: int = within(100, 1, 10_000)
    """Nodes kept for each kind of path from a query entity."""
    training_cap: int = within(3, 1, 10_000)


@dataclass(frozen=True, slots=True)
class Gatv2Settings(GroundingSettings):
    text: bool = True
    graph: str = one_of("gatv2", "gat", "counts", "none")
    """`counts` only counts the relation paths from the question's concepts to the choice's."""
    frozen_graph: bool = False
    projection: bool = True
    """Without it, the graph's vector is joined to the text's as it is."""
    layers: int = within(2, 1, 6)
    width: int = within(256, 8, 2048)
    heads: int = within(4, 1, 32)
    fusion_width: int = within(512, 8, 4096)
    dropout: float = within(0.1, 0, 0.9)
    tuned_layers: int = within(0, 0, 100)
    """How many of the encoder's top layers learn; 0 for the whole encoder."""
    encoder_rate: float = within(0.0, 0, 1)
    """The encoder's learning rate; 0 for one that suits `tuned_layers`."""
    learning_rate: float = within(0.001, 1e-7, 1)
    batch_size: int = within(16, 1, 4096)
    epochs: int = within(15, 1, 10_000)
    patience: int = within(2, 1, 10_000)
    tokens: int = within(128, 8, 512)
    """The most for a question and a choice together; the longer of them is cut."""

    def __post_init__(self) -> None:
        if self.width % self.heads:
            raise HoptrailError(f"width must be a multiple of heads ({self.heads}), not {self.width}.")
        if not self.text and self.graph == "none":
            raise HoptrailError("With text=off and graph=none there is nothing to learn from.")
