"""What a KB holds, for people to read."""

from pathlib import Path
from typing import Any

from hoptrail.cli.render import line, shell_word, table

_RELATIONS_LISTED = 40


def _size(details: dict[str, Any]) -> str:
    counts = {
        "facts": details["facts"],
        "entities": details["entities"],
        "relations": len(details["relations"]),
    }
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def _taught(card: dict[str, Any]) -> str:
    return f"the graph and {card['examples']:,} examples" if card["examples"] else "the graph alone"


def built(path: Path, details: dict[str, Any]) -> None:
    card = next(iter(details["models"].values()), None)
    line(f"{path}: {_size(details)}; " + (f"learned from {_taught(card)}." if card else "no model yet."))
    line(f"Next: hoptrail {'ask' if card else 'train'} {shell_word(path)}")


def info(details: dict[str, Any]) -> None:
    line(f"{_size(details)}, from {', '.join(details['files'])}")
    for name, card in details["models"].items():
        line(f"Model {name}: {card['encoder']}, learned from {_taught(card)}")
    relations = sorted(details["relations"], key=lambda relation: -relation["facts"])
    rows = [
        (each["label"], f"{each['facts']:,}", "both ways" if each["mutual"] else each["tails"])
        for each in relations[:_RELATIONS_LISTED]
    ]
    table(("relation", "facts", "leads to"), rows)
    if len(relations) > len(rows):
        line(f"... and {len(relations) - len(rows):,} more; --json lists all.")
