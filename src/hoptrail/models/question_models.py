"""The two question models by their settings, and the files that keep one."""

from dataclasses import dataclass
from pathlib import Path

import orjson
import safetensors.torch

from hoptrail.arrays import map_array
from hoptrail.graph.graph import Graph
from hoptrail.linking.phrasing import Phrasing
from hoptrail.models.embedkgqa import EmbedKgqa
from hoptrail.models.question_encoder import Vocabulary
from hoptrail.models.question_gcn import QuestionGcn
from hoptrail.models.settings import GcnSettings, QuestionSettings


@dataclass(frozen=True, slots=True)
class QuestionModel:
    network: QuestionGcn | EmbedKgqa
    vocabulary: Vocabulary
    phrasing: Phrasing

    @classmethod
    def untrained(
        cls,
        folder: Path,
        graph: Graph,
        settings: QuestionSettings,
        vocabulary: Vocabulary,
        phrasing: Phrasing,
    ) -> "QuestionModel":
        """`folder` already holds the graph embeddings."""
        table = map_array(folder, "nodes")
        if isinstance(settings, GcnSettings):
            return cls(QuestionGcn(graph, table, len(vocabulary), settings), vocabulary, phrasing)
        return cls(EmbedKgqa(graph, table, len(vocabulary), settings), vocabulary, phrasing)

    @classmethod
    def open(cls, folder: Path, graph: Graph, settings: QuestionSettings) -> "QuestionModel":
        words, phrasing = orjson.loads((folder / "wording.json").read_bytes())
        model = cls.untrained(folder, graph, settings, Vocabulary(words), Phrasing(**phrasing))
        safetensors.torch.load_model(model.network, folder / "weights.safetensors")
        model.network.eval()
        return model

    def save(self, folder: Path) -> None:
        (folder / "wording.json").write_bytes(orjson.dumps([self.vocabulary.words, self.phrasing]))
        safetensors.torch.save_model(self.network, str(folder / "weights.safetensors"))
