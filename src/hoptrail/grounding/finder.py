"""The phrases of questions and choices, ranked by TF-IDF and aligned with nodes."""

from collections.abc import Callable, Sequence

from hoptrail.choosing.concepts import find_concepts
from hoptrail.choosing.terms import terms
from hoptrail.grounding import parser
from hoptrail.grounding.candidates import Phrase
from hoptrail.grounding.rarity import Rarity
from hoptrail.grounding.space import Space
from hoptrail.linking.names import Names
from hoptrail.words import HAN, join_words, split_words

Generate = Callable[[Sequence[str]], list[list[str]]]

_MOST_CONCEPTS = 128


class Finder:
    """With no `space`, only the graph's own names are found: the dictionary."""

    def __init__(self, names: Names, rarity: Rarity, space: Space | None, generate: Generate | None) -> None:
        self._names, self._rarity, self._space, self._generate = names, rarity, space, generate

    def in_questions(self, texts: Sequence[str]) -> list[list[Phrase]]:
        return [_ordered(phrases) for phrases in self._aligned(self._phrases(texts, self._generate))]

    def in_choices(self, texts: Sequence[str]) -> list[list[Phrase]]:
        """A choice that is a node's name means that node alone. Any other is its own first phrase."""
        unnamed = [text for text in texts if not self._named(text)]
        parts = dict(zip(unnamed, self._phrases(unnamed, None), strict=True))
        aligned = self._aligned([list(dict.fromkeys([text, *parts.get(text, ())])) for text in texts])
        return [
            sorted(_ordered(phrases), key=lambda phrase: phrase.text != text)
            for text, phrases in zip(texts, aligned, strict=True)
        ]

    def _phrases(self, texts: Sequence[str], generate: Generate | None) -> list[list[str]]:
        # The parser and T5 read English only.
        english = [text for text in texts if self._space and not HAN.search(text)]
        found: dict[str, list[str]] = {}
        if english:
            proposals = generate(english) if generate else [[]] * len(english)
            for text, doc, proposed in zip(english, parser.parse(english), proposals, strict=True):
                if kept := parser.filtered(proposed, doc):
                    # T5 has learnt to write the question's topic first, however common a word that is.
                    found[text] = list(dict.fromkeys([kept[0], *self._rarity.ranked(kept, text)]))
                else:
                    ranked = self._rarity.ranked(parser.phrases_in(doc), text)
                    found[text] = sorted(ranked, key=parser.verbs_in(doc).__contains__)  # lone verbs last
        return [found.get(text) or self._rarity.ranked(self._names_in(text), text) for text in texts]

    def _names_in(self, text: str) -> list[str]:
        words = split_words(text)
        concepts = find_concepts(self._names, words, _MOST_CONCEPTS)
        spans = sorted({(each.first, each.end) for each in concepts if not each.is_nested})
        return [join_words(words[first:end]) for first, end in spans]

    def _named(self, phrase: str) -> list[int]:
        words = split_words(phrase)
        concepts = find_concepts(self._names, words, _MOST_CONCEPTS)
        whole = (each for each in concepts if each.end - each.first == len(words))
        return [each.node for each in sorted(whole, key=lambda each: each.is_inexact)]

    def _aligned(self, texts: list[list[str]]) -> list[list[Phrase]]:
        distinct = dict.fromkeys(phrase for phrases in texts for phrase in phrases)
        aligned = {text: Phrase(text, nodes, 1.0) for text in distinct if (nodes := self._named(text))}
        if self._space and (unnamed := [text for text in distinct if text not in aligned]):
            nodes, cosines = (each.tolist() for each in self._space.nearest(self._space.embed(unnamed)))
            for text, node, cosine in zip(unnamed, nodes, cosines, strict=True):
                if cosine > 0 and split_words(text):
                    aligned[text] = Phrase(text, [node], cosine)
        return [[aligned[phrase] for phrase in phrases if phrase in aligned] for phrases in texts]


def _ordered(phrases: list[Phrase]) -> list[Phrase]:
    """Names before near matches, and last those that add no word, as "pen" after "fountain pen"."""
    covered: set[str] = set()
    fresh, repeated = [], []
    for phrase in sorted(phrases, key=lambda phrase: phrase.cosine < 1):
        if covered.issuperset(own := terms(split_words(phrase.text))):
            repeated.append(phrase)
        else:
            fresh.append(phrase)
        covered.update(own)
    return fresh + repeated
