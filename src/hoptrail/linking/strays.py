"""Names and numbers in a question that the graph does not have. To answer would be to ignore them."""

from collections.abc import Sequence

from hoptrail.graph.schema import Relation
from hoptrail.linking.phrasing import Phrasing
from hoptrail.linking.question import Mention, Question
from hoptrail.words import MENTION, Wording, relation_words


class StrayFinder:
    def __init__(self, phrasing: Phrasing, relations: Sequence[Relation]) -> None:
        self._phrasing = phrasing
        self._familiar = {MENTION, *phrasing.familiar, *(f"{word}s" for word in phrasing.familiar)}
        self._familiar |= {word.removesuffix("s") for word in phrasing.familiar}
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
        # Beside a name, an unusual word with a capital is more of that name; beside a mere surname, any is.
        strays = sorted(
            {
                place
                for place in range(len(question.words))
                if place not in covered and self._is_stray(question, place)
            }
            | {
                place
                for each in mentions
                for place in (each.first - 1, each.end)
                if 0 <= place < len(question.words)
                and place not in covered
                and ((each.is_surname and not each.is_marked) or question.capitals[place])
                and question.words[place] not in self._familiar
                and question.words[place] not in self._relation_words
            }
        )
        if not strays:
            return None
        first, end = strays[0], strays[0] + 1
        while first and question.capitals[first - 1]:
            first -= 1
        while end < len(question.words) and (question.capitals[end] or end in strays):
            end += 1
        return question.excerpt(first, end)

    def count_unfamiliar(self, wording: Wording) -> int:
        return sum(word not in self._familiar for word in wording)

    def least_usual(self, question: Question) -> str:
        """The likeliest place of a name that nothing marks: from the first unusual word to the last."""
        unusual = [place for place, word in enumerate(question.words) if not self._phrasing.is_usual(word)]
        return question.excerpt(unusual[0], unusual[-1] + 1) if unusual else ""

    def _is_stray(self, question: Question, place: int) -> bool:
        word = question.words[place]
        if word in self._relation_words:
            return False
        return word[0].isdigit() or (question.capitals[place] and not self._phrasing.has_met(word))
