"""Names and numbers in a question that the graph does not have. To answer would be to ignore them."""

from collections.abc import Sequence

from hoptrail.graph.schema import Relation
from hoptrail.linking.phrasing import Phrasing
from hoptrail.linking.question import Mention, Question
from hoptrail.words import Wording, relation_words


class StrayFinder:
    def __init__(self, phrasing: Phrasing, relations: Sequence[Relation]) -> None:
        self._phrasing = phrasing
        self._pathless = {
            form for word in phrasing.pathless for form in (word, word + "s", word.removesuffix("s"))
        }
        self._relation_words = {
            word for each in relations for name in each.names for word in relation_words(name)
        }

    def find(self, question: Question, mentions: Sequence[Mention], unclear: Sequence[Mention]) -> str | None:
        """The first piece of text that looks like a name, and that `mentions` do not account for."""
        covered = {place for mention in mentions for place in range(mention.first, mention.end)}
        for typo in unclear:
            inside = [each.gain for each in mentions if typo.first < each.end and each.first < typo.end]
            if typo.gain > max(0, sum(inside)) and not covered.issuperset(range(typo.first, typo.end)):
                return question.excerpt(typo.first, typo.end)
        for words in question.quoted():
            if not covered.issuperset(words) and not (mentions and covered.isdisjoint(words)):
                return question.excerpt(words.start, words.stop)
        strays = [
            place
            for place in range(len(question.words))
            if place not in covered and self._is_stray(question, place)
        ]
        if not strays:
            return None
        first, end = strays[0], strays[0] + 1
        while first and question.capitals[first - 1]:
            first -= 1
        while end < len(question.words) and (question.capitals[end] or end in strays):
            end += 1
        return question.excerpt(first, end)

    def is_foreign(self, wording: Wording) -> bool:
        """For a question with no path to bear it out: whether it has a word that none of its kind had."""
        return not all(word in self._pathless or self._phrasing.is_usual(word) for word in wording)

    def least_usual(self, question: Question) -> str:
        """The likeliest place of a name that nothing marks: from the first unusual word to the last."""
        unusual = [place for place, word in enumerate(question.words) if not self._phrasing.is_usual(word)]
        return question.excerpt(unusual[0], unusual[-1] + 1) if unusual else ""

    def _is_stray(self, question: Question, place: int) -> bool:
        word = question.words[place]
        if word in self._relation_words:
            return False
        return word[0].isdigit() or (question.capitals[place] and not self._phrasing.has_met(word))
