"""Writing a trained `gatv2` model into a KB."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from hoptrail.cache import cache_folder, digest, stamp
from hoptrail.cards import over_earlier, register
from hoptrail.choosing.examples import read_checked
from hoptrail.errors import HoptrailError
from hoptrail.folder import Writer
from hoptrail.graph.graph import Graph
from hoptrail.linking.names import Names
from hoptrail.models.settings import PAIR_ENCODER, Gatv2Settings
from hoptrail.settings import parse
from hoptrail.snapshot import PAIR_MODEL
from hoptrail.training.settings import Choice

GROUNDING = "grounding"


def write_model(writer: Writer, sources: Sequence[object], dev: Sequence[object], choice: Choice) -> None:
    """The work is kept in the cache until it is done, so the same call resumes an interrupted one."""
    choice = over_earlier(writer, PAIR_MODEL, choice)
    settings, seed = parse(Gatv2Settings, choice.settings), (choice.seed or 0) % 2**32
    examples, checks = read_checked(sources, need_answers=True), read_checked(dev, need_answers=True)
    if not examples:
        raise HoptrailError(f"{PAIR_MODEL} learns from questions with choices; give `train` a file of them.")
    from hoptrail.training.pairs import teach
    from hoptrail.training.workbench import Split, Workbench
    from hoptrail.training.workers import current_workers

    train, watched, encoder = Split.whole(examples), Split.whole(checks), choice.encoder or PAIR_ENCODER
    if not checks:
        train, watched = train.with_some_held_out(np.random.default_rng(seed))
    recipe = (
        writer.manifest.segments,
        train.contents(),
        watched.contents(),
        stamp(encoder),
        settings.stamped(),
    )
    work = cache_folder("runs") / digest(*recipe, seed, current_workers().rank)
    bench = Workbench(work, Names(Graph(writer.manifest.segment_folders(writer.root))), train, encoder, seed)
    model = bench.model(settings, seed)
    lessons = bench.pairs(train, model, settings), train.answers()
    checked = (bench.pairs(watched, model, settings), watched.answers()) if watched else None
    scores = teach(model, lessons, checked, settings, seed, work / "checkpoint")
    folder = writer.new_part("model")
    model.save(folder)
    if settings.graph != "none":
        shutil.copytree(bench.grounding(settings), folder / GROUNDING)
    card = {"examples": len(examples), "seed": seed, "settings": asdict(settings), "scores": scores}
    card["relations"] = [each.id for each in bench.names.graph.schema.relations]
    card["encoder"] = Path(encoder).name if Path(encoder).is_dir() else encoder
    register(writer, PAIR_MODEL, folder, choice, card)
    writer.scraps.append(work)
