"""Plain sentences: one a line, or paragraphs of them."""

import re
from pathlib import Path

from hoptrail.errors import HoptrailError
from hoptrail.formats.text import read_text

MAX_SENTENCE_CHARACTERS = 2000

_PARAGRAPH_CHARACTERS = 200
# Not after an initial or a short title such as "Dr.".
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)\s+(?=[A-Z\"“])|(?<=[。！？])(?![”」])"
)
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def read_sentences(path: Path) -> list[tuple[int, str]]:
    """Each sentence with its line number. Quotes around a line, as a spreadsheet saves them, are dropped."""
    sentences = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        text = " ".join(line.split())
        if quoted := _QUOTED.fullmatch(text):
            text = quoted[1].replace('""', '"')
        for part in _SENTENCE_END.split(text) if len(text) > _PARAGRAPH_CHARACTERS else [text]:
            if len(part) > MAX_SENTENCE_CHARACTERS:
                problem = (
                    f"a sentence is over {MAX_SENTENCE_CHARACTERS:,} characters long; put one on each line."
                )
                raise HoptrailError.at(path, number, problem)
            if any(map(str.isalnum, part)):
                sentences.append((number, part.strip()))
    if not sentences:
        raise HoptrailError(f"{path}: there are no sentences in this file.")
    return sentences
