"""Questions to try: written from the names of relations, and kept only if the KB answers them rightly."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

from hoptrail.browsing.schema import Starts
from hoptrail.graph.graph import Graph
from hoptrail.graph.kernels import offered_steps
from hoptrail.results import Result
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Branch, Reading
from hoptrail.words import HAN, join_words, relation_words

_RELATIONS_TRIED = 12
_SECOND_STEPS_TRIED = 2
_MOST_ANSWERS = 10
_EDGES_FOLLOWED = 1000
_LONGEST_NAME = 40
_LEAST_CONFIDENCE = 0.7

_PREPOSITIONS = {"at", "by", "for", "from", "in", "of", "on", "through", "to", "with"}
_SAID_OF_PEOPLE = {"born", "lives", "married", "member", "plays", "reports", "studies", "teaches", "works"}


@dataclass(frozen=True, slots=True)
class _Draft:
    question: str
    branch: Branch
    answers: frozenset[str]


def example_questions(
    graph: Graph, starts: Starts, ask_many: Callable[[list[str]], list[Result]], count: int
) -> list[str]:
    """Questions of one step and of two in turn, each about another entity and ending in another relation."""
    drafts = [draft for branch in _branches(graph, starts) if (draft := _draft(graph, branch))]
    answered = [
        draft
        for draft, result in zip(drafts, ask_many([draft.question for draft in drafts]), strict=True)
        if result.confidence >= _LEAST_CONFIDENCE and {each.id for each in result.answers} == draft.answers
    ]
    by_length = ([each for each in answered if len(each.branch.steps) == length] for length in (1, 2))
    chosen: list[Branch] = []
    questions = []
    for draft in filter(None, chain.from_iterable(zip_longest(*by_length))):
        branch = draft.branch
        if all(branch.start != other.start and branch.steps[-1] != other.steps[-1] for other in chosen):
            chosen.append(branch)
            questions.append(draft.question)
    return questions[:count]


def _branches(graph: Graph, starts: Starts) -> Iterator[Branch]:
    relations = graph.schema.relations
    for relation in sorted(range(len(relations)), key=lambda each: -relations[each].facts)[:_RELATIONS_TRIED]:
        for step in (2 * relation, 2 * relation + 1):
            for start in starts.get(step, ()):
                yield (first := Branch(start, (step,)))
                for middle in execute(graph, Reading((first,)), _EDGES_FOLLOWED).nodes[:1].tolist():
                    onward = offered_steps(graph.adjacency, middle).tolist()
                    onward = [other for other in onward if not other & 1 and other >> 1 != relation]
                    yield from (Branch(start, (step, other)) for other in onward[:_SECOND_STEPS_TRIED])


def _draft(graph: Graph, branch: Branch) -> _Draft | None:
    outcome = execute(graph, Reading((branch,)), _EDGES_FOLLOWED)
    name = graph.identify(branch.start)[1]
    if outcome.truncated or not 0 < len(outcome.nodes) <= _MOST_ANSWERS or len(name) > _LONGEST_NAME:
        return None
    # Of a name like a path, only the last part is a phrase.
    labels = [graph.schema.relations[step >> 1].names[0].rpartition("/")[2] for step in branch.steps]
    phrases = [relation_words(label) for label in labels]
    if not all(phrases):
        return None
    if name.replace("_", "").isalpha():
        name = name.replace("_", " ")
    write = _in_chinese if HAN.search("".join(labels)) else _in_english
    question = write(name, phrases, bool(branch.steps[0] & 1), len(outcome.nodes) > 1)
    answers = frozenset(graph.identify(node)[0] for node in outcome.nodes.tolist())
    return _Draft(question, branch, answers) if question else None


def _in_chinese(name: str, phrases: list[list[str]], is_backward: bool, are_several: bool) -> str | None:
    *before, last = nouns = [join_words(words) for words in phrases]
    if is_backward or any(noun.endswith(("于", "在")) for noun in before):
        return None
    if last.endswith(("于", "在")):
        return f"{'的'.join([name, *before])}{last}哪里？"
    ending = "有哪些" if are_several else "是谁" if last.endswith(tuple("者人师亲员演")) else "是什么"
    return f"{'的'.join([name, *nouns])}{ending}？"


def _in_english(name: str, phrases: list[list[str]], is_backward: bool, are_several: bool) -> str | None:
    first, *others = phrases
    if is_backward:
        if first[-1] not in _PREPOSITIONS:
            return None
        words = first[1:] if first[0] == "is" else first
        is_person, is_active = words[0] in _SAID_OF_PEOPLE, words[0].endswith("s")
        if not others:
            is_past = words[0] == "born" or words[-1] == "by"
            verb = "" if is_active else "was " if is_past else "is a " if words[-1] == "of" else "is "
            return f"{'Who' if is_person else 'What'} {verb}{' '.join(words)} {name}?"
        name = f"{'everyone' if is_person else 'everything'} {'that ' * is_active}{' '.join(words)} {name}"
        phrases = others
    nouns = [_noun(words) for words in phrases]
    if not all(nouns):
        return None if is_backward or others else _asking_for_object(name, first)
    if are_several and not nouns[-1].endswith(("s", "y")) and " of " not in nouns[-1]:
        nouns[-1] += "s"
    verb = "are" if _ends_in_s(nouns[-1]) or nouns[-1] == "children" else "is"
    return f"What {verb} the {' of the '.join(reversed(nouns))} of {name}?"


def _asking_for_object(name: str, words: list[str]) -> str | None:
    """From `plays_in_club`: which club does X play in?"""
    verb, *rest = words
    split = next((place + 1 for place, word in enumerate(rest) if word in _PREPOSITIONS), 0)
    if not _ends_in_s(verb) or not rest[split:] or (verb == "is" and not split):
        return None
    clause = ["is", name] if verb == "is" else ["does", name, re.sub("(?<=[cs]h)es$|s$", "", verb)]
    return f"Which {' '.join([*rest[split:], *clause, *rest[:split]])}?"


def _ends_in_s(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us"))


def _noun(words: list[str]) -> str:
    """The relation's name as a noun, or nothing where it looks like a verb."""
    if words[-1] in _PREPOSITIONS:
        return ""
    if words[0] in ("has", "in"):
        return " ".join(words[1:])
    return "" if _ends_in_s(words[0]) else " ".join(words)
