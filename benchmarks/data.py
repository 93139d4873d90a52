"""The public question sets, and the variations on MetaQA that the benchmarks use."""

import os
import random
import re
import string
from dataclasses import replace
from pathlib import Path

from hoptrail.formats.questions import Example, read_examples

HERE = Path(__file__).parent
DATA = Path(os.environ.get("HOPTRAIL_DATA", HERE.parents[1] / "shared" / "data"))
OUT = HERE / "out"
EVERYDAY = sorted(path.parent.name for path in HERE.glob("everyday/*/facts.tsv"))

_NAME = re.compile(r"\[(.*)\]")


def graph_files(name: str) -> tuple[list[Path], list[Path]]:
    """A set's files of facts and of labels."""
    folder = HERE / "everyday" / name if name in EVERYDAY else DATA / name
    if not folder.is_dir():
        raise SystemExit(f"{folder} is missing; point HOPTRAIL_DATA at the data (see docs/benchmarks.md).")
    if name == "fb15k-237":
        return sorted(folder.glob("*.txt.gz")), [folder / "entity2text.txt"]
    return [*folder.glob("facts.*"), *folder.glob("kb.txt*")], list(folder.glob("labels.*"))


def questions(name: str, split: str) -> list[Example]:
    folder = HERE / "everyday" / name if name in EVERYDAY else DATA / name
    # The everyday sets list no answers for counts and the like, which operators.py measures.
    return [
        each for each in read_examples(next(folder.glob(f"{split}.jsonl*"))) if each.type != "beyond-paths"
    ]


def metaqa(split: str) -> list[Example]:
    """Typed by number of hops; `entities` is the bracketed name."""
    return [
        replace(example, type=f"{hops}-hop", entities=tuple(_NAME.findall(example.question)))
        for hops in (1, 2, 3)
        for example in read_examples(next(DATA.glob(f"metaqa/{hops}-hop/vanilla/qa_{split}.txt*")))
    ]


def sample(examples: list[Example], count: int) -> list[Example]:
    return random.Random(0).sample(examples, count)


def unbracketed(examples: list[Example], lower: bool = False) -> list[Example]:
    texts = (_NAME.sub(r"\1", example.question) for example in examples)
    return [
        replace(each, question=text.lower() if lower else text)
        for each, text in zip(examples, texts, strict=True)
    ]


def mistype(name: str, chance: random.Random) -> str:
    """With one letter dropped, added, changed or swapped with the next, if it has 8 letters or more."""
    letters = [place for place, character in enumerate(name) if character.isalpha()]
    typed = name
    while len(letters) >= 8 and typed.lower() == name.lower():
        at, letter = chance.choice(letters), chance.choice(string.ascii_lowercase)
        edits = [name[at + 1 :], letter + name[at:], letter + name[at + 1 :]]
        edits += [name[at + 1] + name[at] + name[at + 2 :]] if at + 1 in letters else []
        typed = name[:at] + chance.choice(edits)
    return typed


def mistyped(examples: list[Example]) -> list[Example]:
    chance = random.Random(0)
    texts = (_NAME.sub(lambda name: f"[{mistype(name[1], chance)}]", each.question) for each in examples)
    return [replace(each, question=text) for each, text in zip(examples, texts, strict=True)]


def wording(example: Example) -> str:
    return _NAME.sub("X", example.question)


def held_out_wordings() -> set[str]:
    """A third of the wordings of each of MetaQA's question types."""
    files = (DATA / f"metaqa/{hops}-hop/qa_dev_qtype.txt" for hops in (1, 2, 3))
    by_type: dict[str, set[str]] = {}
    for example, kind in zip(
        metaqa("dev"), (kind for file in files for kind in file.read_text().split()), strict=True
    ):
        by_type.setdefault(kind, set()).add(wording(example))
    chance = random.Random(0)
    return {each for own in by_type.values() for each in chance.sample(sorted(own), round(len(own) / 3))}
