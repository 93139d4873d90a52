"""Words that ask for only some of a reading's answers: the female players, the former club."""

import re
from typing import NamedTuple

from hoptrail.graph.graph import Graph
from hoptrail.retrieval.reading import Reading
from hoptrail.runtime.qualifiers import relation_names
from hoptrail.words import Wording, join_words, split_words

_A_NOUN = r"(?= (?!(?:of|in|at|on|to|by|for|with|from|the|an?|is|are|was|were|do|does|did|has|have)\b)[a-z])"
_A_PLURAL = r"(?= (?!(?:is|was|has|does|as)\b)(?:[a-z]+s|people|children)\b)"


class _Kind(NamedTuple):
    asked: str
    stated: str
    """In a relation's name, other words that restrict in the same way."""
    is_matter_of_degree: bool = False
    """Whether a comparison or a superlative may be what says so: "young players, under 21"."""


_KINDS = (
    _Kind(
        r"\b(?:(?:fe)?males?|women|men|girls|boys|ladies|actress(?:es)?)\b|(?<![子儿男])女(?![儿婿])|男(?!女)",
        r"sex|gender|male|wom[ae]n|\bmen\b|girl|boy|actress|[fm][ao]ther|sister|brother|daughter|\bsons?\b"
        r"|wife|husband|aunt|uncle|niece|nephew|[男女性妻夫父母兄弟姐妹子]|配偶",
    ),
    _Kind(
        r"\b(?:former(?:ly)?|previous(?:ly)?|ex|retired|upcoming)\b|(?<![目当之以])前任(?![何意])|上一任|退[役休]",
        r"former|\bpre|past|prior|before|earlier|\bex\b|\bold|follow|next|succe|after|replac|histor|alum"
        r"|retire|[先前后曾原旧继退历]",
        is_matter_of_degree=True,
    ),
    _Kind(
        rf"\b(?:assistant|deputy|vice|interim|honorary){_A_NOUN}|(?<![一这那哪几])副(?![作本标])",
        r"assist|deputy|vice|second|助",
    ),
    _Kind(
        r"\b(?<!how )(?<!years )(?<!year )"
        rf"(?:young|old|elderly|tall|short|big|small|large|long|rich|poor|cheap|expensive|heavy){_A_PLURAL}"
        r"|\b(?:teenagers|teens|veterans)\b|(?<![最更比较多])(?:年轻|年长|便宜|昂贵)的",
        r"major|main|larg|big|\btop\b|\bage",
        is_matter_of_degree=True,
    ),
    _Kind(r"\bfavou?rites?\b|最喜欢", r"favo|like|love|prefer|[喜爱]"),
    _Kind(
        rf"\b(?:foreign|living|dead|deceased|injured|non|un(?!it|der|iver)[a-z]{{3,}}(?:ed|al)){_A_NOUN}"
        r"|\b(?:twice|(?:refus|declin|fail)(?:es?|s|ed)?(?= to))\b|外籍|已故|在世的",
        r"\b(?:no|not|non|un\w+)\b|[不没无未非]",
    ),
)
_ANY = re.compile("|".join(kind.asked for kind in _KINDS))


def dropped_restriction(
    graph: Graph, wording: Wording, reading: Reading, taught: frozenset[str]
) -> str | None:
    """Why the reading has too many answers, if it does. Words `taught` by examples mean what those showed."""
    if not _ANY.search(text := join_words(wording)):
        return None
    names = relation_names(graph, reading)
    is_graded = bool(reading.pick) or any(each.compares for each in reading.branches)
    for kind in _KINDS:
        if re.search(kind.stated, names) or (kind.is_matter_of_degree and is_graded):
            continue
        for match in re.finditer(kind.asked, text):
            if match[0] not in names and not taught.issuperset(split_words(match[0])):
                return f'The graph cannot tell what "{match[0]}" applies to, and it will not be ignored.'
    return None
