"""A KB as one manifest describes it: its graph, and its models, of which the rarer load on first use."""

from collections.abc import Callable, Sequence
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from hoptrail.errors import HoptrailError
from hoptrail.folder import DEFAULT_MODEL, Manifest, card_in, damaged, part_folder, read_manifest
from hoptrail.graph.graph import Graph
from hoptrail.linking.names import Names
from hoptrail.results import Result
from hoptrail.runtime.answerer import Answerer
from hoptrail.runtime.reader import Exported, Reader

if TYPE_CHECKING:
    from hoptrail.choosing.chooser import Chooser
    from hoptrail.pair_chooser import PairChooser

CHOICE_MODEL = "fused"
PAIR_MODEL = "gatv2"
CHOICE_MODELS = (CHOICE_MODEL, PAIR_MODEL)
ENTITY_MODELS = ("question-gcn", "embedkgqa", "embeddings")
"""Those with weights for each entity. The last answers nothing itself."""

Model = TypeVar("Model")


class Answers(Protocol):
    def answer(self, texts: Sequence[str], top: int) -> list[Result]: ...


class Snapshot:
    def __init__(self, root: Path, manifest: Manifest, earlier: "Snapshot | None") -> None:
        self.root, self.manifest = root.absolute(), manifest
        self.names = Names(Graph(manifest.segment_folders(root)))
        self.cards: dict[str, Any] = {
            name: card_in(part_folder(root, part)) for name, part in manifest.models.items()
        }
        self._lock = RLock()
        self._loaded: dict[str, object] = {}
        self._exported: Exported | None = None
        self._paths: Answerer | None = None
        if part := manifest.models.get(DEFAULT_MODEL):
            is_same = earlier is not None and earlier.manifest.models.get(DEFAULT_MODEL) == part
            self._exported = (earlier._exported if earlier and is_same else None) or Exported(
                part_folder(root, part)
            )
            self._paths = Answerer(
                self.names, Reader(self._exported, self.names.graph.schema), manifest.files
            )

    def is_on_disk(self) -> bool:
        return all(part_folder(self.root, part).exists() for part in self.manifest.parts())

    def paths(self) -> Answerer:
        if self._paths is None:
            raise HoptrailError(f"{self.root.name} has no model yet; run `hoptrail train` on it first.")
        return self._paths

    def inferring(self) -> Answerer:
        from hoptrail.inference.inferrer import Inferrer

        return self._once(
            "infer", lambda: self.paths().inferring(Inferrer(self.root, self.manifest, self.names))
        )

    def entity_model(self, name: str) -> Answers:
        from hoptrail.entity_models import open_model

        return self._once(name, lambda: open_model(self.root, self.manifest, name, self.names))

    def chooser(self, name: str) -> "Chooser | PairChooser":
        check_model(name, CHOICE_MODELS)
        if name == PAIR_MODEL:
            from hoptrail.pair_chooser import PairChooser

            return self._once(name, lambda: PairChooser(self.root, self.manifest, self.names))
        from hoptrail.choosing.chooser import Chooser

        return self._once(CHOICE_MODEL, lambda: Chooser(self.root, self.manifest, self.names, self._paths))

    def _once(self, name: str, make: Callable[[], Model]) -> Model:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = make()
            return cast(Model, self._loaded[name])


def load(root: Path, earlier: Snapshot | None = None) -> Snapshot:
    """What `earlier` has loaded is kept where it has not changed."""
    manifest = read_manifest(root)
    try:
        return Snapshot(root, manifest, earlier)
    except Exception as error:  # ONNX Runtime and tokenizers raise plain Exception for a bad file
        if read_manifest(root) != manifest:  # a writer has just replaced those parts
            return load(root, earlier)
        if isinstance(error, HoptrailError):
            raise
        raise damaged(root, str(error).partition("\n")[0]) from None


def check_model(model: str, known: Sequence[str]) -> None:
    if model not in known:
        raise HoptrailError(f"There is no model {model!r} for this; choose from {', '.join(known)}.")
