"""A text encoder and GATv2 over a subgraph, fused to score a question-choice pair: equations 2 to 12."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.nn import GATConv, GATv2Conv, global_mean_pool

from hoptrail.models.pair_encoder import PairEncoder, TextBatch
from hoptrail.models.pair_graphs import MARKS, GraphBatch
from hoptrail.models.path_counts import PathCounts
from hoptrail.models.settings import Gatv2Settings

_STEP_WIDTH = 8


class GraphBranch(nn.Module):
    """g = mean_v z_v, where z is the last of several attention layers: [pairs, width]; 0 for no nodes.

    α_ij = softmax_j(aᵀ LeakyReLU(W [h_i | h_j | r_ij])), with r the relation and its direction.
    """

    def __init__(self, node_width: int, steps: int, settings: Gatv2Settings) -> None:
        super().__init__()
        layer = GATv2Conv if settings.graph == "gatv2" else GATConv
        self.steps = nn.Embedding(steps + 1, _STEP_WIDTH)  # the last is a node's edge to itself
        self.layers = nn.ModuleList(
            layer(
                width,
                settings.width // settings.heads,
                settings.heads,
                edge_dim=_STEP_WIDTH,
                add_self_loops=False,
            )
            for width in [node_width + MARKS, *[settings.width] * (settings.layers - 1)]
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, batch: GraphBatch) -> Tensor:
        own = torch.arange(len(batch.owners))
        edges = torch.cat([batch.edges, own.expand(2, -1)], dim=1)
        steps = self.steps(functional.pad(batch.steps, (0, len(own)), value=self.steps.num_embeddings - 1))
        # Unit vectors have tiny entries; scaled, they are of the size that the layers' first weights expect.
        nodes = torch.cat([batch.vectors, batch.marks], dim=1) * batch.vectors.shape[1] ** 0.25
        for number, layer in enumerate(self.layers):
            nodes = layer(self.dropout(nodes.relu()) if number else nodes, edges, steps)
        return torch.as_tensor(global_mean_pool(nodes, batch.owners, batch.pairs))


class Gatv2(nn.Module):
    """s = W_c GELU(W_f [h_CLS | W_g g]) for each pair. Either branch may be absent."""

    def __init__(
        self, text: PairEncoder | None, node_width: int, steps: int, settings: Gatv2Settings
    ) -> None:
        super().__init__()
        self.text = text
        self.graph: nn.Module | None = None
        widths = [text.width] if text else []
        if settings.graph != "none":
            is_counted = settings.graph == "counts"
            self.graph = (
                PathCounts(steps, settings.width) if is_counted else GraphBranch(node_width, steps, settings)
            )
            self.graph.requires_grad_(not settings.frozen_graph)
            is_projected = settings.projection and text
            widths.append(widths[0] if is_projected else settings.width)
            self.projection = nn.Linear(settings.width, widths[-1]) if is_projected else nn.Identity()
        self.fusion = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(sum(widths), settings.fusion_width),
            nn.GELU(),
            nn.Linear(settings.fusion_width, 1),
        )

    def read(self, texts: TextBatch | None) -> list[Tensor]:
        return [self.text(texts)] if self.text else []

    def forward(self, read: list[Tensor], graphs: GraphBatch | None) -> Tensor:
        """[pairs]. The texts are `read` apart, so that one reading can meet several subgraphs."""
        parts = [*read, self.projection(self.graph(graphs))] if self.graph else read
        return torch.as_tensor(self.fusion(torch.cat(parts, dim=1))[:, 0]).float()
