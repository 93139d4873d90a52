"""What a KB holds, for people to read."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from hoptrail.cli.render import line, shell_word, table
from hoptrail.folder import DEFAULT_MODEL
from hoptrail.graph.segment import NodeKind
from hoptrail.snapshot import CHOICE_MODELS

if TYPE_CHECKING:
    from hoptrail.indexing import Contents
    from hoptrail.updating import Changes

_RELATIONS_LISTED = 40
_FILES_LISTED = 10


def _size(details: dict[str, Any]) -> str:
    counts = {
        "facts": details["facts"],
        "entities": details["entities"],
        "relations": len(details["relations"]),
    }
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def _taught(card: dict[str, Any]) -> str:
    return f"the graph and {card['examples']:,} examples" if card.get("examples") else "the graph alone"


def built(path: Path, details: dict[str, Any]) -> None:
    card = details["models"].get(DEFAULT_MODEL)
    line(f"{path}: {_size(details)}; " + (f"learned from {_taught(card)}." if card else "no model yet."))
    line(f"Next: hoptrail {'ask' if card else 'train'} {shell_word(path)}")


def trained(path: Path, details: dict[str, Any], model: str) -> None:
    if model == DEFAULT_MODEL:
        built(path, details)
    elif model == "embeddings":
        line(f"{path}: its embeddings are trained.")
    else:
        line(f"{path}: {model} learned from {_taught(details['models'][model])}.")
        command = "choose" if model in CHOICE_MODELS else "ask"
        line(f"Next: hoptrail {command} {shell_word(path)} --model {model} ...")


def updated(path: Path, changes: "Changes") -> None:
    counts = {
        "added": changes.added,
        "removed": changes.removed,
        "replaced": changes.replaced,
        "there already": changes.unchanged,
        "not found": len(changes.missing),
        "labelled": changes.labelled,
    }
    done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "no change"
    line(f"{path}: {done}; it has {changes.facts:,} facts.")
    if changes.new_relations:
        line(f"New relations: {', '.join(changes.new_relations[:_RELATIONS_LISTED])}")


def preview(contents: "Contents") -> None:
    for description in contents.statements.descriptions:
        line(description)
    facts, relations, rows = contents.facts.rows, contents.facts.relations, []
    counts = dict(zip(relations, facts["relation"].unique_counts(), strict=True))
    examples = facts[facts["relation"].arg_unique().head(_RELATIONS_LISTED)]
    for fact in contents.facts.spelled(examples).to_dicts():
        relation = relations[fact["relation"]]
        head, tail = (contents.labels.get(fact[end], [fact[end]])[0] for end in ("head", "tail"))
        kind = ", ".join(relation.tail_types) or _leads_to(
            NodeKind(relation.kind).name.lower(), relation.unit
        )
        example = f"{head[:30]} -> {(fact['tail'] if fact['kind'] else tail)[:30]}"
        rows.append((relation.names[0], f"{counts[relation.id]:,}", kind, example))
    table(("relation", "facts", "leads to", "for example"), rows)
    if contents.plans:
        line("The same as a file for --mapping:")
        for text in "".join(f"\n{plan.to_toml()}\n" for plan in contents.plans).split("\n"):
            line(text)
    line(f"{len(facts):,} facts of {len(counts):,} relations. Nothing was written.")


def _leads_to(kind: str, unit: str) -> str:
    return f"{kind} ({unit})" if unit else kind


def info(details: dict[str, Any]) -> None:
    files = details["files"]
    more = f" and {len(files) - _FILES_LISTED:,} more" * (len(files) > _FILES_LISTED)
    more += ", with updates" * details["updated"]
    line(f"{_size(details)}, from {', '.join(files[:_FILES_LISTED])}{more}")
    for name, card in details["models"].items():
        about = ", ".join(filter(None, [card.get("encoder"), f"learned from {_taught(card)}"]))
        stale = f"; out of date, so run `hoptrail train KB --model {name}`" * card["out_of_date"]
        line(f"Model {name}: {about}{stale}")
    relations = sorted(details["relations"], key=lambda relation: -relation["facts"])
    rows = [
        (
            each["label"],
            f"{each['facts']:,}",
            "both ways" if each["mutual"] else _leads_to(each["tails"], each["unit"]),
        )
        for each in relations[:_RELATIONS_LISTED]
    ]
    table(("relation", "facts", "leads to"), rows)
    if len(relations) > len(rows):
        line(f"... and {len(relations) - len(rows):,} more; --json lists all.")
