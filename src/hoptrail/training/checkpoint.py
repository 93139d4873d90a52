"""A training run's state in one file, from which the run goes on as if it had never stopped."""

import logging
import time
from collections import defaultdict
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError

from hoptrail.training.stopping import EarlyStopping, changing
from hoptrail.training.workers import current_workers

log = logging.getLogger(__name__)

SECONDS_BETWEEN = 120.0


class Checkpoint:
    def __init__(
        self,
        path: Path,
        model: torch.nn.Module,
        optimizer: torch.optim.Optimizer,
        stopping: EarlyStopping | None,
    ) -> None:
        self._path, self._model, self._optimizer, self._stopping = path, model, optimizer, stopping
        self._saved_at = time.monotonic()

    def save_if_due(self, losses: list[torch.Tensor]) -> None:
        if current_workers().rank or time.monotonic() - self._saved_at < SECONDS_BETWEEN:
            return
        groups = {"model": changing(self._model), "run": {"losses": torch.stack(losses)}}
        groups["run"]["chance"] = torch.get_rng_state()
        groups |= {str(number): own for number, own in self._optimizer.state_dict()["state"].items()}
        if self._stopping:
            groups["best"] = self._stopping.weights
            groups["run"]["scores"] = torch.tensor(self._stopping.scores, dtype=torch.float64)
        flat = {f"{group}/{name}": each.cpu() for group, own in groups.items() for name, each in own.items()}
        draft = self._path.with_suffix(".new")
        safetensors.torch.save_file({name: each.contiguous() for name, each in flat.items()}, draft)
        draft.replace(self._path)
        self._saved_at = time.monotonic()

    def restore(self) -> list[torch.Tensor]:
        """The loss of each step taken so far."""
        content = current_workers().first_bytes(self._path.read_bytes() if self._path.exists() else b"")
        try:
            flat = safetensors.torch.load(content)
        except SafetensorError:  # there is none, or a power cut spoiled it
            return []
        groups: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, tensor in flat.items():
            group, _, name = key.partition("/")
            groups[group][name] = tensor.clone()
        self._model.load_state_dict(groups["model"], strict=False)
        state = {int(group): own for group, own in groups.items() if group.isdigit()}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": state})
        torch.set_rng_state(groups["run"]["chance"])
        if self._stopping:
            self._stopping.weights, self._stopping.scores = groups["best"], groups["run"]["scores"].tolist()
        log.info("Going on from step %s of an interrupted run.", f"{len(groups['run']['losses']):,}")
        return list(groups["run"]["losses"].to(next(self._model.parameters()).device))
