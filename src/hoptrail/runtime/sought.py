"""What a wording's question word seeks, a thing or a value, whatever the model makes of the rest."""

import re

from hoptrail.graph.graph import Graph
from hoptrail.graph.schema import Relation
from hoptrail.retrieval.reading import NO_STEP, Ask, Pick, Reading, leads_to_values
from hoptrail.runtime.relation_names import stem
from hoptrail.words import Wording, join_words, relation_words

# After any other word, "who" and "which" open a relative clause.
_OPENING = (
    r"^(?:(?:and|so|please|can|could|do|you|tell|show|me|us|i|want|need|to|know|find|out"
    r"|by|for|from|with|at|in) )*"
)
_WHO = re.compile(rf"{_OPENING}whom?\b|^(?!.*(?:多少|[几什哪何吗])).*(?:谁(?![知能会告了])|哪一?位)|^哪一?位")
_WHICH = re.compile(
    rf"{_OPENING}which (?:of (?:the |these )?)?(\w+)( \w+)?|哪一?[个些款家门部所本种首座条](.)(.)?"
)
_THE_EXTREME = re.compile(
    rf"{_OPENING}what (?:is|was|s) the (?:\w+est|most \w+|m(?:ax|in)(?:imum)?) (?:\w+ )??(\w+)"
    r"(?:$| (?:of|in|at|among|for) )"
)
# Nouns that ask for a value, and nouns that never do, in any graph.
_VALUE_NOUNS = "year date day month time age number figure value amount price size 年 月 日 时 数 价 号"
_THING_NOUNS = (
    "person people man woman employee customer player student teacher author actor director company team "
    "club country city product item film movie book course school project "
    "人 员工 老师 学生 公司 国家 城市 产品 商品 电影 书 课 课程 学校"
)
_VALUES, _THINGS = ({*map(stem, nouns.split())} for nouns in (_VALUE_NOUNS, _THING_NOUNS))


def as_sought(graph: Graph, wording: Wording, reading: Reading) -> Reading:
    """The reading with or without its last step, to what was measured, as the question word has it.

    "Who has the highest salary" stops at the person; "what is the highest salary" goes on to the number.
    """
    if reading.ask != Ask.LIST or not (reading.pick or reading.then != NO_STEP):
        return reading
    measured = {reading.measure, *(each.steps[0] ^ 1 for each in reading.branches if each.compares)}
    text = join_words(wording)
    if reading.then != NO_STEP:
        if reading.then in measured and leads_to_values(graph, reading.then):
            nouns = _nouns(text)
            if _WHO.search(text) or (
                nouns and not _names_a_value(nouns, graph.schema.relations[reading.then >> 1])
            ):
                return reading._replace(then=NO_STEP)
    elif reading.pick != Pick.COMMONEST and leads_to_values(graph, reading.measure):
        extreme = _THE_EXTREME.search(text)
        if extreme and stem(extreme[1]) in _stems(graph.schema.relations[reading.measure >> 1]):
            return reading._replace(then=reading.measure)
    return reading


def gives_a_value_for_a_thing(graph: Graph, wording: Wording, reading: Reading) -> bool:
    """Whether "who" or "which film" would be answered with a number, a date, or a yes or no."""
    step = reading.arrival
    lists_values = reading.ask == Ask.LIST and step != NO_STEP and leads_to_values(graph, step)
    if not lists_values and not Ask.COUNT <= reading.ask <= Ask.WHETHER:
        return False
    text = join_words(wording)
    if _WHO.search(text):
        return True
    if not (nouns := _nouns(text)) or not lists_values:
        return False
    relation = graph.schema.relations[step >> 1]
    things = _THINGS | {stem(word) for kind in relation.head_types for word in relation_words(kind)}
    return not things.isdisjoint([nouns[0], "".join(nouns)]) and not _names_a_value(nouns, relation)


def _nouns(text: str) -> list[str]:
    """The stems of the two words after "which", one of which says what is sought."""
    return [stem(word.strip()) for word in match.groups() if word] if (match := _WHICH.search(text)) else []


def _names_a_value(nouns: list[str], relation: Relation) -> bool:
    # In "which player scored", it is only the verb that spells the relation.
    return not (_VALUES if nouns[0] in _THINGS else _stems(relation)).isdisjoint(nouns)


def _stems(relation: Relation) -> set[str]:
    """The words by which a question may name the relation's values."""
    words = (word for name in relation.names for word in relation_words(name))
    return {stem(word) for word in words if not word.isascii() or len(word) > 3} | _VALUES
