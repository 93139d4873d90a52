"""Words that change a question, and that a reading would silently drop: "all", "only", "best"."""

import re

from hoptrail.graph.graph import Graph
from hoptrail.retrieval.reading import NO_STEP, Ask, Link, Pick, Reading
from hoptrail.words import MENTION, NUMBER_SIGN, Wording, join_words, relation_words

_EVERY = re.compile(
    r"\b(?:(?<!at )all|every(?:one|body)?|each(?! other)|always|most of|half of|mostly)\b"
    r"|所有(?![者权人])|全[都部]|每一?[个位]|(?<![首古])都[是在有会]"
)
_JOINED_NAMES = re.compile(rf"{MENTION} ?(?:and|[和与跟及]) ?{MENTION}")
_ONLY = re.compile(
    rf"\b(?:only|sole|solely|exclusively)\b(?! {NUMBER_SIGN})|唯一|(?<![几一两这那哪不])[只仅]"
)
_ONLY_A_NAME = re.compile(rf"^(?:who|which|how many)\b.*(?<!the) only (?:[a-z]+ )?{MENTION}")
# "Best paid" and "best selling" say what is meant.
_JUDGES = re.compile(
    r"\b(?:best|better|worst|worse)\b(?! (?:paid|\w+ed|\w+ing|sell\w*)\b)|[最更][好差棒](?![卖评])"
)
_MERIT = re.compile(r"rat(?:ing|ed)|score|rank|grade|stars|points|mark|评|分|排名|成绩")


def drops_a_qualifier(graph: Graph, wording: Wording, reading: Reading) -> bool:
    text = join_words(wording)

    def has(pattern: re.Pattern[str]) -> bool:
        """Unless the word is a relation's own, as in `read_only`."""
        match = pattern.search(text)
        return bool(match and match[0] not in _names(graph, reading))

    if reading.ask == Ask.WHETHER:
        # "All" may also close a list of names, or follow a relation to its end.
        is_read = _JOINED_NAMES.search(text) or any(each.link == Link.CHAIN for each in reading.branches)
        return has(_ONLY) or (has(_EVERY) and not is_read)
    if reading.pick in (Pick.LARGEST, Pick.SMALLEST) and has(_JUDGES):
        measure = _names(graph, Reading((), measure=reading.measure))
        return not _MERIT.search(measure) and not any(len(word) > 3 and word in measure for word in wording)
    return bool(_ONLY_A_NAME.search(text)) and has(_ONLY)


def _names(graph: Graph, reading: Reading) -> str:
    steps = {reading.measure, reading.then, *(step for each in reading.branches for step in each.steps)}
    names = (name for step in steps - {NO_STEP} for name in graph.schema.relations[step >> 1].names)
    return " ".join(join_words(relation_words(name)) for name in names)
