"""Noun phrases, verbs and named entities, from spaCy's parser."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from hoptrail.choosing.terms import FUNCTION_WORDS, terms
from hoptrail.errors import HoptrailError
from hoptrail.words import split_words

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token

_MODEL = "en_core_web_sm"
_NOUNS = ("NOUN", "PROPN")
_OPENERS = ("DET", "PRON", "PART", "PUNCT", "SPACE", "CCONJ", "ADV")


def is_installed() -> bool:
    return all(map(find_spec, ("spacy", "faiss", _MODEL)))


def check_installed(concepts: str) -> None:
    if not is_installed():
        raise HoptrailError(
            f"concepts={concepts} needs spaCy, its English model and FAISS: run `pip install "
            f'"hoptrail[paper]"` and `python -m spacy download {_MODEL}`, or set concepts=dictionary.'
        )


@cache
def _pipeline() -> "Language":
    import spacy

    return spacy.load(_MODEL, exclude=["lemmatizer"])  # the name index has lemmas of its own


def parse(texts: Iterable[str]) -> Iterator["Doc"]:
    return iter(_pipeline().pipe(" ".join(text.split()) for text in texts))


def phrases_in(doc: "Doc") -> list[str]:
    """Entities, noun phrases and the compounds that end them, nouns, and verbs alone and with objects."""
    found = [entity.text for entity in doc.ents]
    for chunk in doc.noun_chunks:
        if chunk.root.pos_ in _NOUNS:
            found += _noun_phrases(chunk)
    for token in filter(_is_content, doc):
        found.append(token.text)
        if token.pos_ == "VERB":
            parts = (child for child in token.rights if child.dep_ in ("dobj", "prt"))
            found += [f"{token} {part}" for part in parts if part.pos_ != "PRON" and part.pos_ != "DET"]
    return [phrase for phrase in dict.fromkeys(found) if terms(split_words(phrase))]


def verbs_in(doc: "Doc") -> set[str]:
    return {token.text for token in doc if token.pos_ == "VERB"}


def filtered(phrases: Iterable[str], doc: "Doc") -> list[str]:
    """Those with a word that the text uses as a noun or a verb, or in a name."""
    content = (token for token in doc if _is_content(token) or token.ent_type_)
    usable = {term for token in content for term in terms(split_words(token.text))}
    return [phrase for phrase in phrases if usable.intersection(terms(split_words(phrase)))]


def _is_content(token: "Token") -> bool:
    return token.pos_ in (*_NOUNS, "VERB") and token.lower_ not in FUNCTION_WORDS


def _noun_phrases(chunk: "Span") -> list[str]:
    doc, end = chunk.doc, chunk.root.i + 1
    # What owns the thing, as in "the dog's bone", is no part of its name.
    first = max([chunk.start, *(token.i + 1 for token in doc[chunk.start : end - 1] if token.tag_ == "POS")])
    while doc[first].pos_ in _OPENERS:
        first += 1
    return [doc[first:end].text, doc[max(first, end - 2) : end].text]
