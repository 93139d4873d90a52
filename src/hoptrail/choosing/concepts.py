"""The nodes that a question or a choice names, by its words or by their lemmas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hoptrail.choosing.terms import FUNCTION_WORDS, lemma
from hoptrail.graph import kernels
from hoptrail.linking.index import NameKind
from hoptrail.linking.kernels import EXACT, TYPO
from hoptrail.linking.names import Names
from hoptrail.words import split_words

_NAMESAKES = 16
_ARTICLES = frozenset(("a", "an", "the"))


@dataclass(frozen=True, slots=True)
class Concept:
    node: int
    degree: int
    first: int
    end: int
    share: float
    """Of the text's content words, those in this name."""
    is_inexact: bool
    """Whether it is named by a lemma or a plural, while another node has the very words."""
    is_nested: bool
    """Whether its words lie within a longer name."""


def _forms(words: list[str]) -> Iterator[tuple[list[str], Sequence[int]]]:
    """Ways to write `words`, with each word's place among them: "read a book" names `read_book`."""
    yield words, range(len(words))
    if (lemmas := [lemma(word) for word in words]) != words:
        yield lemmas, range(len(words))
    if not _ARTICLES.isdisjoint(words[1:-1]):
        places = [place for place, word in enumerate(words) if word not in _ARTICLES]
        yield [words[place] for place in places], places


def find_concepts(names: Names, words: list[str], limit: int) -> list[Concept]:
    """At most `limit`, each node once, and the rarest first."""
    is_content = [word not in FUNCTION_WORDS for word in words]
    if not any(is_content):
        is_content = [True] * len(words)
    found: list[tuple[int, int, int, bool]] = []
    for form, places in _forms(words):
        for (low, high), matches in names.matches(form, limit=_NAMESAKES).items():
            first, end = places[low], places[high - 1] + 1
            is_changed = form[low:high] != words[first:end]
            if not any(is_content[first:end]) or not (is_changed or form is words):
                continue
            is_whole = end - first == len(words)
            may_be_surname = is_whole and all(
                index.target(name)[1] == NameKind.SURNAME for index, name, _ in matches
            )
            for index, name, match in matches:
                node, kind = index.target(name)
                if match == TYPO or (kind == NameKind.SURNAME and not may_be_surname):
                    continue
                # The index ignores word breaks, but "a part" is not "apart".
                spelling = index.spelling(name)
                if is_whole or spelling[0].isdigit() or len(split_words(spelling)) == high - low:
                    found.append((node, first, end, is_changed or match != EXACT or kind > NameKind.ID))
    exact = {(first, end) for _, first, end, is_inexact in found if not is_inexact}
    spans = {(first, end) for _, first, end, _ in found}
    outermost, reach = set(), 0
    for first, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end > reach:
            outermost.add((first, end))
            reach = end
    concepts: dict[int, Concept] = {}
    for node, first, end, is_inexact in sorted(found, key=lambda each: (each[1] - each[2], each[3])):
        if node not in concepts:
            concepts[node] = Concept(
                node,
                kernels.degree(names.graph.adjacency, node),
                first,
                end,
                sum(is_content[first:end]) / sum(is_content),
                is_inexact and (first, end) in exact,
                (first, end) not in outermost,
            )
    kept = sorted(concepts.values(), key=lambda concept: (concept.is_nested, concept.is_inexact))[:limit]
    return sorted((concept for concept in kept if concept.degree), key=lambda concept: concept.degree)
