"""Training runs of `gatv2` on one set of questions. Each is saved, so none is made twice."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from hoptrail.arrays import Array
from hoptrail.cache import digest, stamp
from hoptrail.graph.kernels import edges_of
from hoptrail.models.settings import Gatv2Settings
from hoptrail.training.devices import best_device, making_on, mixed_precision, placed
from hoptrail.training.pairs import credits, teach
from hoptrail.training.workbench import Split, Workbench


@dataclass(frozen=True, slots=True)
class Outcome:
    dev: float
    """The accuracy at the best epoch, which was chosen on these very questions."""
    epochs: int
    probabilities: list[Array]
    credits: Array
    """For each test question, 1 if it was answered rightly."""
    nodes: float
    facts: float
    """The mean size of the test questions' subgraphs."""

    @property
    def test(self) -> float:
        return float(self.credits.mean())


@dataclass(frozen=True, slots=True)
class Study:
    bench: Workbench
    train: Split
    dev: Split
    test: Split
    settings: Gatv2Settings
    seed: int
    hidden_in_training: Array | None = None
    hidden_in_testing: Array | None = None
    """A flag for each fact that is then taken not to exist. The dev questions count as training."""

    def having(self, **settings: Any) -> "Study":
        return replace(self, settings=replace(self.settings, **settings))

    def edges_at(self, nodes: Array) -> Array:
        graph = self.bench.names.graph
        found = [edges_of(graph.adjacency, node, graph.fact_count) for node in nodes.tolist()]
        return np.concatenate([np.empty((0, 3), np.int32), *found])

    def run(self) -> Outcome:
        splits = [each.contents() for each in (self.train, self.dev, self.test)]
        hidden = [each if each is None else np.packbits(each) for each in self._hidden()]
        name = digest(
            self.bench.recipe, stamp(self.bench.encoder), splits, self.settings.stamped(), self.seed, hidden
        )
        path = self.bench.folder / f"run-{name}.json"
        if not path.exists():
            checkpoint = self.bench.folder / f"checkpoint-{name}"
            record = self._trained(checkpoint)
            path.with_suffix(".new").write_bytes(orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY))
            path.with_suffix(".new").replace(path)
            checkpoint.unlink(missing_ok=True)
        record = orjson.loads(path.read_bytes())
        chances, accuracies = [np.array(each) for each in record["probabilities"]], record["dev_accuracies"]
        right = credits(chances, self.test.answers())
        return Outcome(max(accuracies), len(accuracies), chances, right, record["nodes"], record["facts"])

    def _hidden(self) -> list[Array | None]:
        return [self.hidden_in_training, self.hidden_in_training, self.hidden_in_testing]

    def _trained(self, checkpoint: Path) -> dict[str, Any]:
        model = self.bench.model(self.settings, self.seed)
        train, dev, test = (
            (self.bench.pairs(split, model, self.settings, hidden), split.answers())
            for split, hidden in zip((self.train, self.dev, self.test), self._hidden(), strict=True)
        )
        record = teach(model, train, dev, self.settings, self.seed, checkpoint)
        with placed(model.network, device := best_device()), making_on(device), mixed_precision(device):
            record["probabilities"] = model.probabilities(test[0])
        sizes = [(len(each.nodes), len(each.facts)) for own in test[0].graphs for each in own] or [(0, 0)]
        record["nodes"], record["facts"] = np.mean(sizes, axis=0).tolist()
        return record | {"settings": self.settings, "seed": self.seed, "encoder": self.bench.encoder}
