"""Models' cards: how each was trained and, if it holds for one set of facts, on which."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from hoptrail.errors import HoptrailError
from hoptrail.folder import CARD, Manifest, Writer, card_in, part_folder
from hoptrail.training.settings import Choice


def read_card(root: Path, manifest: Manifest, name: str) -> dict[str, Any]:
    part = manifest.models.get(name)
    return card_in(part_folder(root, part)) if part else {}


def current_card(root: Path, manifest: Manifest, name: str) -> dict[str, Any]:
    remedy = f"run `hoptrail train` on it with --model {name} and example questions."
    if not (card := read_card(root, manifest, name)):
        raise HoptrailError(f"{root.name} has no {name} model; {remedy}")
    if card.get("segments", manifest.segments) != manifest.segments:
        raise HoptrailError(f"The facts of {root.name} have changed since {name} learned them; {remedy}")
    return card


def over_earlier(writer: Writer, name: str, choice: Choice) -> Choice:
    card = read_card(writer.root, writer.manifest, name)
    choice = choice.over(Choice(**card["choice"])) if card else choice
    if choice.encoder and Path(choice.encoder).is_dir():  # it is looked for again, from any other folder
        choice = replace(choice, encoder=str(Path(choice.encoder).resolve()))
    return choice


def register(writer: Writer, name: str, folder: Path, choice: Choice, card: dict[str, Any]) -> None:
    given = {setting: str(value) for setting, value in choice.settings.items()}
    card |= {"choice": Choice(choice.encoder, card["seed"], dict(given))}
    (folder / CARD).write_bytes(orjson.dumps(card))
    writer.manifest.models[name] = folder.name
