"""Telling when a line asks more than one thing. A result answers one, and the rest must not be dropped."""

import re
from itertools import islice

from hoptrail.graph.graph import Graph
from hoptrail.linking.question import Hypothesis, Question
from hoptrail.retrieval.reading import Ask, Reading
from hoptrail.words import MENTION, Wording, join_words, relation_words

_BREAK = re.compile(r"[?？;；!！。,，:：\n]|\.\s")
_COMMAS = ",，:："
_ASKING = r"what|who|whom|whose|which|when|where|why|how"
_VERBS = r"is|are|was|were|do|does|did|has|have|can|list|name|tell|show|give|find"
_OPENS = re.compile(rf"^(?:(?:and|also|then|plus|but|in|by|for|to|of) )*(?:({_ASKING})|{_VERBS})\b")
_RELATIVE = re.compile(r"^(?:\w+ )?(?:who|whom|whose|which|where|when)\b")
# Within a clause, a question word begins a new question after "and" or straight after a name.
_JOINED = re.compile(
    rf"(?: and|{MENTION})(?: also)? (?:what|how|why|(?:when|where) (?:is|are|was|were|do|does|did))\b"
    r"(?! .* in common)"
)
_JOINED_UNLESS_RELATIVE = re.compile(
    r"^(?:(?! (?:that|who|which|whose) ).)* and(?: also)? (?:who|which|whose) "
)
_ASKS_IN_CHINESE = re.compile(
    r"(?:(?:谁|什么|哪|多少|(?<![前好十这那])几(?![何乎])|啥|何[时地处])(?!都)[年月]?)+"
)
_ASKS_YES_OR_NO = re.compile(r"吗|是否|呢$")
_COURTESY = re.compile(
    r"\b(?:you|anyone|anybody|help|idea|please|thanks|know|knows|hi|hello|right|ok)\b"
    r"|知道|告诉|了解|清楚|记得|请|帮|说|好|你|^分别|^都"
)
_ASKS_NOTHING = re.compile(r"谁(?:知道|能|可以|会|来|告诉|了解|清楚|记得|晓得)|(?:不管|[不无]论).*")
_AND = {"and", "plus", *"和与及"}
_JOINS_NOTHING = {"aheadand", "tryand", "goand", "参与", "涉及", "普及", "共和", "总和", "饱和"}
_DETERMINERS = {"the", "its", "his", "her", "their"}


def has_several_questions(graph: Graph, question: Question, hypothesis: Hypothesis) -> bool:
    """Names are masked first: "who directed Who Framed Roger Rabbit?" is one question."""
    count = 0
    for before, text, after in _clauses(graph, question, hypothesis):
        if MENTION not in text and _COURTESY.search(text):
            continue
        if not text.replace(MENTION, "").isascii():
            text = _ASKS_NOTHING.sub("", text)
            own = len(_ASKS_IN_CHINESE.findall(text)) or bool(_ASKS_YES_OR_NO.search(text))
        elif before in _COMMAS and count:
            opening = _OPENS.search(text)
            own = bool(opening and opening[1]) and not (_RELATIVE.search(text) and after in _COMMAS)
        else:
            own = bool(_OPENS.search(text))
            own += own and bool(_JOINED.search(text) or _JOINED_UNLESS_RELATIVE.search(text))
        # "The capital of France? And of Peru?" needs no question word.
        is_marked = after in "?？" and (before in "?？" if count else text != MENTION)
        count += own or is_marked
    return count > 1


def _clauses(graph: Graph, question: Question, hypothesis: Hypothesis) -> list[tuple[str, str, str]]:
    """The text of each, between the marks before and after it, which are "." at the ends of the line."""
    text, spans = question.text, question.spans
    if not spans or not _BREAK.search(text, spans[0][0], spans[-1][1]):
        return [(".", join_words(hypothesis.wording), ".")]
    mentions = {each.first: each for each in hypothesis.mentions}
    clauses, words, before, place = [], [], ".", 0
    while place < len(spans):
        mention = mentions.get(place)
        words.append(MENTION if mention else question.words[place])
        place = max(mention.end if mention else 0, place + 1)
        is_last = place == len(spans)
        gap = text[spans[place - 1][1] : None if is_last else spans[place][0]]
        after = mark[0][0] if (mark := _BREAK.search(gap)) else ""
        if (
            after in (".", "\n")
            and not is_last
            and not (text[spans[place][0]].isupper() and len(words[-1]) not in (2, 3))
        ):
            after = ","  # it may end an abbreviation, or a wrapped line
        elif mention and any(graph.identify(node)[1][-1:] == after for node in islice(mention.nodes, 3)):
            after = ","  # Airplane!
        if after or is_last:
            clauses.append((before, join_words(words), after or "."))
            words, before = [], after
    return clauses


def drops_a_conjunct(graph: Graph, wording: Wording, reading: Reading) -> bool:
    """Whether a reading of one path stands for "the capital and currency of France"."""
    if _AND.isdisjoint(wording) or len(reading.branches) != 1 or reading.ask == Ask.FACTS:
        return False
    (branch,) = reading.branches
    if not branch.steps or branch.link or reading.among or reading.pick:
        return False
    names = (name for step in branch.steps for name in graph.schema.relations[step >> 1].names)
    spelled = {word for name in names for word in relation_words(name)}
    return any(
        word in _AND - spelled
        and (after in _DETERMINERS or MENTION not in (before, after))
        and before + word not in _JOINS_NOTHING
        for before, word, after in zip(wording, wording[1:], wording[2:], strict=False)
    )
