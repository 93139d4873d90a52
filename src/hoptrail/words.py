"""Text as words, folded so that case, accents, width and punctuation do not matter."""

import re
import unicodedata
from collections.abc import Iterable

_HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HAN = re.compile(f"[{_HAN}]")
MENTION = "\ufffc"
"""The word that stands for an entity in a wording. Folding never produces it."""

NUMBER_SIGN = "#"
"""Stands before a `MENTION` that is a number or a date: "under" one is not as "under" a manager."""
NEW_RELATION = "\ue00f"
"""The word that stands, likewise, for the name of a relation that the model was not trained on."""

Wording = tuple[str, ...]
"""A question's words, with `MENTION` in place of each entity."""

# A word is one Han character, a run of other letters and digits, or one symbol ("C++" is not "C").
# Numbers keep their sign and their inner punctuation.
_WORD = re.compile(
    r"[A-Za-z]++(?![^ _])|"  # the usual case, for speed
    rf"[{_HAN}]|(?:(?<![^\s(\[])-(?=\d))?(?:[^\W_{_HAN}]|[\u0300-\u036f]|(?<=\d)[.,:/-](?=\d))+|[^\w\s]"
)
_SPACE_BESIDE_HAN = re.compile(f" (?=[{_HAN}])|(?<=[{_HAN}]) ")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Unicode does not decompose these, but people type them without the stroke or ligature.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


def _fold(word: str) -> str:
    if len(word) == 1 and not word.isalnum():
        is_symbol = unicodedata.category(word) in ("Sc", "Sm", "So") or word in "#%&"
        if not is_symbol or word == MENTION:
            return ""
    if word.isascii():
        return _THOUSANDS.sub("", word).lower() if "," in word else word.lower()
    letters = unicodedata.normalize("NFKD", word).casefold().translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def locate_words(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The folded words of `text`, and the characters that each came from."""
    words, spans = [], []
    for match in _WORD.finditer(text):
        word = match[0]
        word = word.lower() if word.isascii() and word.isalnum() else _fold(word)
        if word:
            words.append(word)
            spans.append(match.span())
    return words, spans


def split_words(text: str) -> list[str]:
    return locate_words(text)[0]


def relation_words(name: str) -> list[str]:
    """The words of a name such as `placeOfBirth`, `HAS_PART` or `/people/person/spouse`."""
    return split_words(_CAMEL_HUMP.sub(" ", name))


def join_words(words: Wording | list[str]) -> str:
    """Words as running text: spaced, but not beside Han characters."""
    text = " ".join(words)
    return text if text.isascii() else _SPACE_BESIDE_HAN.sub("", text)


def spelled_names(names: Iterable[str]) -> str:
    """All of a relation's names, as one text to search."""
    return " ".join(join_words(relation_words(name)) for name in names)
