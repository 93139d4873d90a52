"""Link prediction on CoDEx-S: python benchmarks/embeddings.py [mrr] [race]

`mrr` gives each score function's filtered MRR with default settings. `race` times ComplEx against PyKEEN's.
"""

import shutil
import sys
import time
from functools import cache

import data
import numpy as np
import torch
from pykeen.models import ComplEx
from pykeen.training import LCWATrainingLoop, TrainingCallback
from pykeen.triples import CoreTriplesFactory

import hoptrail
from hoptrail.evaluation.link_prediction import filtered_ranks, link_scores
from hoptrail.folder import part_folder, read_manifest
from hoptrail.inference.vectors import Vectors, embeddings_name
from hoptrail.models.score_functions import SCORE_FUNCTIONS
from hoptrail.models.settings import EmbeddingSettings
from hoptrail.training.embeddings import EmbeddingTrainer

CODEX = data.DATA / "codex-s"
PYKEEN = {"epochs": 40, "batch_size": 256, "learning_rate": 0.01}
OUR_EPOCHS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 60)


@cache
def indexed() -> hoptrail.KnowledgeBase:
    shutil.rmtree(path := data.OUT / "codex-s.kb", ignore_errors=True)
    return hoptrail.build(CODEX / "train.txt", path, train=False)


@cache
def links(split: str) -> np.ndarray:
    """The facts from head to tail, and then all of them from tail to head."""
    graph = indexed().names.graph
    nodes = {graph.identify(node)[0]: node for node in range(graph.node_count)}
    steps = {relation.id: 2 * number for number, relation in enumerate(graph.schema.relations)}
    facts = map(str.split, (CODEX / f"{split}.txt").read_text().splitlines())
    forwards = np.array([(nodes[head], steps[relation], nodes[tail]) for head, relation, tail in facts])
    return np.concatenate([forwards, forwards[:, ::-1] + [0, 1, 0]])


def scores(vectors: Vectors, split: str) -> dict[str, float]:
    known = np.concatenate([links(each) for each in ("train", "valid", "test")])
    return link_scores(filtered_ranks(vectors, links(split), known))


def mrr() -> None:
    kb = indexed()
    for score in SCORE_FUNCTIONS:
        began = time.process_time()
        kb.train(model="embeddings", settings={"score": score})
        seconds = time.process_time() - began
        vectors = Vectors.open(
            part_folder(kb.path, read_manifest(kb.path).models[embeddings_name(score)]), score
        )
        figures = ", ".join(f"{name} {value:.3f}" for name, value in scores(vectors, "test").items())
        print(
            f"{score}: test {figures}; valid mrr {scores(vectors, 'valid')['mrr']:.3f}; {seconds:.0f} CPU s"
        )


class Stopwatch(TrainingCallback):
    """PyKEEN's valid MRR after each epoch, and its time so far, not counting the scoring."""

    def __init__(self) -> None:
        super().__init__()
        self.history: list[tuple[float, float, int]] = []
        self._began = time.perf_counter()

    def post_epoch(self, epoch: int, epoch_loss: float, **_: object) -> None:
        paused = time.perf_counter()
        with torch.no_grad():
            tables = [
                own[0]()
                for own in (self.model.eval().entity_representations, self.model.relation_representations)
            ]
        vectors = Vectors(
            "complex", *(torch.cat([each.real, each.imag], dim=1).numpy(force=True) for each in tables)
        )
        self.history.append((scores(vectors, "valid")["mrr"], paused - self._began, epoch))
        self.model.train()
        self._began += time.perf_counter() - paused


def pykeen_history(nodes: int, relations: int) -> list[tuple[float, float, int]]:
    """Inverse relations and a softmax over all entities, which suit ComplEx far better than its defaults."""
    facts = torch.from_numpy(links("train")[: len(links("train")) // 2] // [1, 2, 1])
    factory = CoreTriplesFactory.create(facts, nodes, relations, create_inverse_triples=True)
    model = ComplEx(
        triples_factory=factory,
        embedding_dim=EmbeddingSettings().dimensions // 2,
        loss="crossentropy",
        regularizer=None,
        entity_initializer=lambda table: torch.nn.init.normal_(table, std=0.1),
        relation_initializer=lambda table: torch.nn.init.normal_(table, std=0.1),
        random_seed=0,
    )
    optimizer = torch.optim.Adam(model.parameters(), PYKEEN["learning_rate"])
    loop = LCWATrainingLoop(
        model=model, triples_factory=factory, optimizer=optimizer, automatic_memory_optimization=False
    )
    stopwatch = Stopwatch()
    loop.train(
        factory, PYKEEN["epochs"], PYKEEN["batch_size"], use_tqdm=False, pin_memory=False, callbacks=stopwatch
    )
    return stopwatch.history


def race() -> None:
    """Our rate falls to nothing over a run, so each of our times is that of a whole run from scratch."""
    graph = indexed().names.graph
    nodes, relations = graph.node_count, len(graph.schema.relations)
    history = pykeen_history(nodes, relations)
    goal = round(max(history)[0], 3) - 0.0005
    _, their_seconds, epochs = next(each for each in history if each[0] >= goal)
    print(
        f"PyKEEN: its best valid MRR, {max(history)[0]:.3f}, after {epochs} epochs and {their_seconds:.1f} s"
    )
    for epochs in OUR_EPOCHS:
        began = time.perf_counter()
        trainer = EmbeddingTrainer(nodes, 2 * relations, EmbeddingSettings("complex"), seed=0)
        trainer.learn(links("train"), epochs)
        seconds = time.perf_counter() - began
        reached = scores(trainer.vectors, "valid")["mrr"]
        print(f"hoptrail: {reached:.3f}, {epochs} epochs, {seconds:.1f} s ({seconds / their_seconds:.0%})")
        if reached >= goal:
            break


if __name__ == "__main__":
    data.OUT.mkdir(exist_ok=True)
    for part in sys.argv[1:] or ("mrr", "race"):
        {"mrr": mrr, "race": race}[part]()
