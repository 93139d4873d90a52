"""A question and its choices, as words and as nodes."""

from collections.abc import Iterable

from hoptrail.choosing.concepts import find_concepts
from hoptrail.choosing.limits import plain, plain_choices
from hoptrail.choosing.negation import affirmed
from hoptrail.choosing.terms import terms
from hoptrail.choosing.vectors import Vectors
from hoptrail.linking.names import Names
from hoptrail.words import split_words

_QUESTION_CONCEPTS = 48
_CHOICE_CONCEPTS = 12


class Case:
    def __init__(self, names: Names, question: str, choices: Iterable[str]) -> None:
        self.question = plain(question)
        self.words = split_words(self.question)
        self.terms = dict.fromkeys(terms(self.words))
        self.concepts = find_concepts(names, self.words, _QUESTION_CONCEPTS)
        self.name_spans = {(each.first, each.end) for each in self.concepts if not each.is_nested}
        self.affirmed = affirmed(self.question, self.concepts)
        """The question without its negation, if it asks which choice something is not true of."""
        given = plain_choices(choices)
        self.choices = list(dict.fromkeys(given))
        """Each only once."""
        self.places = [self.choices.index(choice) for choice in given]
        """Of each choice that was given."""
        self.choice_words = [split_words(choice) for choice in self.choices]
        self.choice_concepts = [find_concepts(names, words, _CHOICE_CONCEPTS) for words in self.choice_words]
        self.vectors: Vectors | None = None
        """Set by a model that has an encoder, when it first needs them."""

    def texts(self) -> list[list[str]]:
        return [self.words, *self.choice_words]
