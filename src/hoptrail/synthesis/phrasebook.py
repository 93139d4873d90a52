"""For one language, the ways to speak of each end of each relation."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from hoptrail.arrays import Array
from hoptrail.graph.schema import Schema
from hoptrail.synthesis.language import Choices, Language, Side
from hoptrail.synthesis.lexicon import Lexicon, unit
from hoptrail.synthesis.nearness import far_words, near_words
from hoptrail.synthesis.survey import Arrivals
from hoptrail.words import HAN, join_words, relation_words, split_words

_SAME = 0.6  # the cosine from which two names count as one relation
_TYPE_NOUNS = 20
_LIGHT_VERBS = 120  # the commonest verbs fit any relation, so none of them is foreign to a graph
_BLAND_ADJECTIVES = 60
_SAME_TYPE_SHARE = 0.1


def spoken_words(name: str) -> list[str]:
    """The words of a name that people would say: of a path or an IRI, its last part."""
    last = re.split(r"[/#]", name.rstrip("/#"))[-1] if re.match(r"/|\w+://", name) else name
    return relation_words(last) or ["link"]


class Phrasebook:
    def __init__(
        self, language: Language, schema: Schema, arrivals: list[Arrivals], lexicon: Lexicon
    ) -> None:
        self.language = language
        self._schema, self._arrivals = schema, arrivals
        self._nouns, self._noun_vectors = lexicon.group(language.code, "noun")
        self._verbs, self._verb_vectors = lexicon.group(language.code, "verb")
        self._commonness = -0.05 * np.log(100 + np.arange(len(self._nouns)))
        self._are_agents = 0.15 * np.array(
            [noun.endswith(("er", "or", "ist", "ian")) for noun in self._nouns]
        )
        self._meanings = lexicon.meanings(
            [join_words(spoken_words(each.names[0])) for each in schema.relations]
        )
        self._entity_names = {join_words(split_words(name)) for each in arrivals for name in each.names}
        self._sides = [side for relation in range(len(schema.relations)) for side in self._read(relation)]
        self.opposites = list(self._absent_opposites())
        terms = self._add_near_words(lexicon)
        own_nouns = [Choices({**side.nouns, **side.kinds}) for side in self._sides]
        for step in range(len(self._sides)):
            self._add_kinds(step, own_nouns)
        prepositions: dict[str, set[str]] = {}
        for verb, rest in (
            each for side in self._sides for each, weight in side.predicates.items() if weight >= 1
        ):
            prepositions.setdefault(verb, set()).add(rest)
        for relation in range(len(schema.relations)):
            self._add_loose_predicates(relation, prepositions)
        types = [each.meaning for each in arrivals if each.meaning is not None]
        known = np.vstack([self._meanings, *types, terms])
        self.foreign_nouns = self._unused(far_words(self._nouns, self._noun_vectors, known))
        self.foreign_verbs = self._unused(
            far_words(self._verbs[_LIGHT_VERBS:], self._verb_vectors[_LIGHT_VERBS:], known)
        )
        in_use = {idiom for side in self._sides for idiom in side.idioms}
        self.foreign_idioms = [
            idiom for idiom in language.idioms if idiom not in in_use and "{own}" not in idiom
        ]
        self.foreign_relations = [
            name
            for group in language.usual_relations
            if (lexicon.meanings(group) @ known.T).max() < _SAME and len(self._unused(group)) == len(group)
            for name in group
        ]
        adjectives, vectors = lexicon.group(language.code, "adjective")
        self.foreign_adjectives = self._unused(
            far_words(adjectives[_BLAND_ADJECTIVES:], vectors[_BLAND_ADJECTIVES:], known)
        )
        self.light_verbs = self._verbs[:_LIGHT_VERBS]

    def arrival(self, step: int) -> Side:
        """The end that `step` arrives at; `step ^ 1` gives the end that it leaves."""
        return self._sides[step]

    def stated_types(self, step: int) -> list[str]:
        """What the files call the nodes that `step` arrives at, in this language."""
        relation = self._schema.relations[step >> 1]
        nouns = (
            join_words(spoken_words(name))
            for name in (relation.head_types if step & 1 else relation.tail_types)
        )
        return [
            self.language.singular(noun)
            for noun in nouns
            if bool(HAN.search(noun)) == (self.language.code == "zh")
        ]

    def is_same_type(self, relation: int) -> bool:
        """Whether heads and tails are alike, so that only the wording tells the direction."""
        forward, back = 2 * relation, 2 * relation + 1
        both_people = self._arrivals[forward].category == self._arrivals[back].category == "person"
        shares = (self._schema.companions(step).get(step ^ 1, 0) for step in (forward, back))
        return both_people or max(shares) >= _SAME_TYPE_SHARE

    def _absent_opposites(self) -> Iterator[tuple[int, list[str]]]:
        """Relations whose opposite the graph lacks, each with the words of that opposite's name."""
        names = [f" {' '.join(spoken_words(each.names[0]))} " for each in self._schema.relations]
        for pairs in self.language.opposites:
            spaced = [[f" {' '.join(split_words(part))} " for part in pair] for pair in pairs]
            for side in (0, 1):
                if not any(pair[1 - side] in name for pair in spaced for name in names):
                    for pair, (relation, name) in product(spaced, enumerate(names)):
                        if pair[side] in name:
                            yield relation, name.replace(pair[side], pair[1 - side]).split()

    def _unused(self, phrases: Sequence[str]) -> list[str]:
        """Those that share no first word, and no Chinese character, with the way this graph is spoken of."""
        used = {kind for side in self._sides for kind in side.kinds}
        used.update(verb for side in self._sides for verb, _ in side.predicates)
        used |= self._entity_names
        characters = {each for relation in self._schema.relations for each in HAN.findall(relation.names[0])}
        return [each for each in phrases if each.split()[0] not in used and characters.isdisjoint(each)]

    def _read(self, relation: int) -> tuple[Side, Side]:
        tail, head = (Side(category=self._arrivals[2 * relation + end].category) for end in (0, 1))
        for name in self._schema.relations[relation].names:
            if bool(HAN.search(name)) == (self.language.code == "zh"):
                self.language.read_name(spoken_words(name), head, tail, self.is_same_type(relation))
        if not (tail.nouns or head.nouns or head.predicates or tail.predicates):
            # The name is in another language; a multilingual encoder's nearest nouns translate it.
            tail.nouns.add([join_words(spoken_words(self._schema.relations[relation].names[0]))])
            for place in np.argsort(-(self._noun_vectors @ self._meanings[relation]))[:3]:
                self.language.read_noun(self._nouns[place], head, tail, 0.7)
        for side, step in ((tail, 2 * relation), (head, 2 * relation + 1)):
            side.kinds.add(self.stated_types(step), 2.0)
        if self._schema.relations[relation].mutual:
            tail.nouns = head.nouns = Choices(head.nouns | tail.nouns)
            tail.predicates = head.predicates = Choices(head.predicates | tail.predicates)
        return tail, head

    def _add_near_words(self, lexicon: Lexicon) -> Array:
        """Widen the nouns and verbs with words near them. Returns the meanings of the original ones."""
        nouns = list(dict.fromkeys(noun for side in self._sides for noun in (*side.nouns, *side.kinds)))
        verbs = list(
            dict.fromkeys(verb for side in self._sides for verb, _ in side.predicates if verb != "be")
        )
        meanings = lexicon.meanings(nouns + verbs) if nouns or verbs else self._meanings[:0]
        taken = {*nouns, *verbs, *self._entity_names, *(word for _, name in self.opposites for word in name)}
        near_nouns = near_words(nouns, meanings[: len(nouns)], self._nouns, self._noun_vectors, taken)
        near_verbs = near_words(verbs, meanings[len(nouns) :], self._verbs, self._verb_vectors, taken)
        originals = [(list(side.nouns), list(side.kinds), list(side.predicates)) for side in self._sides]
        for step, (side, (own_nouns, kinds, predicates)) in enumerate(
            zip(self._sides, originals, strict=True)
        ):
            # A near word may well be the converse (parent, child), which types cannot set right here.
            if self.is_same_type(step >> 1):
                own_nouns, predicates = [], []
            for noun in own_nouns:
                for word, weight in near_nouns.get(noun, ()):
                    self.language.read_noun(word, self._sides[step ^ 1], side, weight * side.nouns[noun])
            for kind in kinds:
                for word, weight in near_nouns.get(kind, ()):
                    side.kinds.add([word], weight * side.kinds[kind])
            for verb, rest in predicates:
                for word, weight in near_verbs.get(verb, ()):
                    side.predicates.add([(word, rest)], weight * side.predicates[verb, rest])
        return meanings

    def _add_kinds(self, step: int, own_nouns: list[Choices[str]]) -> None:
        side, arrivals = self._sides[step], self._arrivals[step]
        companions = self._schema.companions(step ^ 1)
        for noun, weight in side.nouns.items():
            side.kinds.add([noun], weight)
        if arrivals.meaning is not None:
            for offered, share in companions.items():
                if share >= 0.7 and offered != step ^ 1:
                    for noun, weight in own_nouns[offered ^ 1].items():
                        side.kinds.add([noun], 0.4 * weight)
            # A type is named by what its members are called and by what is said about them.
            topics = unit(
                np.sum(
                    [share * self._meanings[offered >> 1] for offered, share in companions.items()], axis=0
                )
            )
            taken = {noun for offered in companions for noun in own_nouns[offered]} | self._entity_names
            fitness = self._noun_vectors @ (arrivals.meaning + topics) + self._commonness
            if side.category != "person":
                fitness -= self._are_agents
            ranked = np.argsort(-fitness)[: 5 * _TYPE_NOUNS]
            nouns = [self._nouns[place] for place in ranked if self._nouns[place] not in taken][:_TYPE_NOUNS]
            total = 0.5 if side.kinds else 1.2
            for rank, noun in enumerate(nouns):
                side.kinds.add([noun], total / (rank + 2))
        side.kinds.add(self.language.place_kinds.get(arrivals.place, ()), 0.8 * sum(side.kinds.values()))
        side.own_kinds = Choices({kind: weight**2 for kind, weight in side.kinds.items()})
        side.kinds.add(self.language.vague_kinds[side.category], 0.25 if side.category != "time" else 0.8)

    def _add_loose_predicates(self, relation: int, in_names: dict[str, set[str]]) -> None:
        """Where types tell the direction, a verb serves both ways and with any preposition.

        Above all with those that it has in other names: "plays for" a club too, and not only a country.
        """
        if self.is_same_type(relation):
            return
        ends = self._sides[2 * relation : 2 * relation + 2]
        verbs = [
            (verb, weight) for side in ends for (verb, _), weight in side.predicates.items() if verb != "be"
        ]
        holds_values = self._schema.relations[relation].kind  # which "under" compares
        vague = [each for each in self.language.vague_predicates if not (holds_values and each[1] == "under")]
        for side in ends:
            for verb, weight in verbs:
                side.predicates.add([(verb, word) for word in self.language.prepositions], 0.25 * weight)
            for (verb, rest), weight in list(side.predicates.items()):
                if verb != "be" and weight >= 1:
                    others = sorted(in_names.get(verb, set()) - {rest, ""})
                    side.predicates.add([(verb, other) for other in others], 0.6 * weight)
            side.predicates.add(vague, 0.3)
