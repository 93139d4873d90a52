"""Writing and opening the models that have weights for each entity, and so hold for one set of facts."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from hoptrail.cards import current_card, over_earlier, read_card, register
from hoptrail.errors import HoptrailError
from hoptrail.folder import Manifest, Writer, damaged, part_folder
from hoptrail.graph.graph import Graph
from hoptrail.inference.vectors import embeddings_name
from hoptrail.linking.names import Names
from hoptrail.models.settings import (
    MOST_NODES_UNSAMPLED,
    SAMPLED_EPOCHS,
    EmbeddingSettings,
    GcnSettings,
    QuestionSettings,
)
from hoptrail.settings import parse
from hoptrail.training.settings import Choice

if TYPE_CHECKING:
    from hoptrail.entity_answerer import EntityAnswerer
    from hoptrail.formats.questions import Example

_SETTINGS = {"question-gcn": GcnSettings, "embedkgqa": QuestionSettings}


def write_model(
    writer: Writer, name: str, examples: "Sequence[Example]", dev: "Sequence[Example]", choice: Choice
) -> None:
    """Train the model `name`, and the embeddings that it needs unless the KB has them."""
    if choice.encoder:
        raise HoptrailError(f"{name} uses no pretrained encoder, so --encoder does not apply to it.")
    graph = Graph(writer.manifest.segment_folders(writer.root))
    if not graph.fact_count:
        raise HoptrailError("This KB has no facts to learn from.")
    if name not in _SETTINGS:
        _write_embeddings(writer, graph, choice)
        return
    choice = over_earlier(writer, name, choice)
    settings, seed = parse(_SETTINGS[name], choice.settings), (choice.seed or 0) % 2**32
    if not any(example.answers for example in examples):
        raise HoptrailError(f"{name} learns from questions with answers; give `train` a file of them.")
    from hoptrail.training.entity_questions import Teacher

    teacher = Teacher(Names(graph), examples, dev, settings, seed)  # faults show before the long part
    shape = {"score": settings.score, "dimensions": settings.dimensions}
    embeddings = _write_embeddings(writer, graph, Choice(None, None, dict(shape)))
    folder, segments = writer.new_part("model"), writer.manifest.segments
    shutil.copyfile(embeddings / "nodes.npy", folder / "nodes.npy")  # they may be trained anew without it
    register(writer, name, folder, choice, {"seed": seed, "segments": segments, **teacher.teach(folder)})


def open_model(root: Path, manifest: Manifest, name: str, names: Names) -> "EntityAnswerer":
    card = current_card(root, manifest, name)
    from safetensors import SafetensorError

    from hoptrail.entity_answerer import EntityAnswerer

    try:
        settings = _SETTINGS[name](**card["settings"])
        return EntityAnswerer(part_folder(root, manifest.models[name]), settings, names, manifest.files)
    except (OSError, ValueError, EOFError, TypeError, RuntimeError, SafetensorError) as error:
        raise damaged(root, str(error).partition("\n")[0]) from None


def _write_embeddings(writer: Writer, graph: Graph, choice: Choice) -> Path:
    """The folder of the chosen embeddings, which are trained only if the KB lacks them."""
    name = embeddings_name(parse(EmbeddingSettings, choice.settings).score)
    choice = over_earlier(writer, name, choice)
    defaults = {"epochs": SAMPLED_EPOCHS} if graph.node_count > MOST_NODES_UNSAMPLED else {}
    settings, seed = parse(EmbeddingSettings, defaults | choice.settings), (choice.seed or 0) % 2**32
    recipe = {"seed": seed, "settings": asdict(settings), "segments": writer.manifest.segments}
    card = read_card(writer.root, writer.manifest, name)
    if any(card.get(key) != value for key, value in recipe.items()):
        from hoptrail.training.embeddings import teach_embeddings

        folder = writer.new_part("model")
        card = {"examples": 0, **recipe, **teach_embeddings(graph, settings, seed, folder)}
        register(writer, name, folder, choice, card)
    return part_folder(writer.root, writer.manifest.models[name])
