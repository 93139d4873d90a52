"""Words that change a question, and that its likeliest reading would silently drop.

Each check takes the wording, with names masked, and says whether the reading lacks what some word demands.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from hoptrail.graph.graph import Graph
from hoptrail.graph.schema import Relation
from hoptrail.graph.segment import NodeKind
from hoptrail.retrieval.reading import NO_STEP, Ask, Join, Link, Pick, Reading
from hoptrail.runtime.relation_names import stem
from hoptrail.words import MENTION, NUMBER_SIGN, Wording, join_words, spelled_names

_EVERY = re.compile(
    r"\b(?:(?<!at )(?<!in )all|every(?:one|body)?|each(?! other)|always|most of|half of|mostly)\b"
    r"|所有(?![者权人])|全[都部]|每一?[个位]|(?<![首古])都[是在有会]"
)
_JOINED_NAMES = re.compile(rf"{MENTION} ?(?:and|[和与跟及]) ?{MENTION}")
_ONLY = re.compile(
    rf"\b(?:only|sole|solely|exclusively)\b(?! {NUMBER_SIGN})"
    rf"|唯一|(?<![几一两这那哪不])[只仅](?!有?{NUMBER_SIGN})"
)
_ONLY_A_NAME = re.compile(rf"^(?:who|which|how many)\b.*(?<!the) only (?:[a-z]+ )?{MENTION}")
_LACKS = re.compile(
    r"(?<!\bi )\b(?:do|does|did)(?: not|n t) have\b|\b(?:(?:has|have|had|with|there) no|neither)\b"
    r"(?! (?:more|less|fewer|later|earlier|idea|clue)\b)|(?<!有)没有(?![呢啊呀吗]?$)"
)
# A bare yes or no would be taken the wrong way round, or be no answer.
_NO_PLAIN_YES = re.compile(
    r"^is it (?:false|untrue|wrong|incorrect|not true)\b|\b\w+er or \w+er than\b|more or less than"
)
_EXPECTS_YES = re.compile(r"^(?:do|does|did|is|are|was|were|has|have)n ?t\b")
_NEGATIVE_NAME = re.compile(r"\b(?:no|not|non|without|lacks?|lacking|free|missing)\b|[不没无未缺]")
# "Best paid" and "best selling" say what is meant.
_JUDGES = re.compile(
    r"\b(?:best|better|wors[te])\b(?! (?:paid|\w+ed|\w+ing|sell\w*)\b)|[最更][好差棒](?![卖评])"
)
_MERIT = re.compile(r"rat(?:ing|ed)|score|rank|grade|stars|points|mark|评|分|排名|成绩")
_FEW = "(?:two|three|four|five|six|seven|eight|nine|ten|few)"
_SEVERAL_EXTREMES = re.compile(
    rf"\b(?:(?:first|last|top|\w+est|(?<!at )most \w+|which) {_FEW}|{_FEW} (?:most|least|\w+est))\b"
    r"|(?:最.{1,4}的|[前哪])[两三四五六七八九十]"
)
_IN_GROUPS = re.compile(r"\b(?:in|for|by|of|at|from|does|did) each\b(?! other)|每一?[个位种]|各个")
_DIFFERENCE = re.compile(
    r"\b(?:difference (?:in|of|between)|how (?:much|many) (?:more|less|fewer|\w+er than)|how long ago"
    r"|how many (?:years|months|weeks|days)\b.*\b(?:between|apart|ago|since))\b"
    r"|相差|相隔|比.*[^是有为](?:多少|几[岁年天])"
)
_TWO_NUMBERS = re.compile(
    rf"\b(?:in|on|aged|exactly) (?:the )?{NUMBER_SIGN} {MENTION} and (?:in |on )?(?:the )?{NUMBER_SIGN}"
    rf"|{NUMBER_SIGN} {MENTION}[年岁][和与]{NUMBER_SIGN}(?!.*间)"
)
_MORE_THINGS = re.compile(r"\b(?:more|fewer) (?!recent)\w+s than\b|比.*[多少]吗")
_VAGUE = re.compile(r"\b(?:almost|nearly|(?<!most )(?<!more )recently)\b")
_PART_OF_A_PERIOD = re.compile(
    rf"\b(?:(?<!as )(?:early|mid|late)|(?:half|start|beginning|middle|end|turn) of(?: the)?) {NUMBER_SIGN}"
    rf"|{NUMBER_SIGN} {MENTION}的?(?:[初末]|[早中晚后前]期|[上下]半|中叶)"
)
_WHETHER_THE_SAME = re.compile(r"^(?:do|does|did|is|are|was|were)\b.* the same\b")
_TIME = re.compile(r"year|date|年份|日期")
# "The father of the director of X" and "who married the director of X" each go on from the director.
_GOES_ON = re.compile(rf"(?:\bthe (\w+) of|^who (\w+ed)) the (\w+) of (?:the )?{MENTION}")
_ADDS_NO_STEP = re.compile(
    r"(?:name|title|identit|list|kind|type|value|amount|number|date|year|place|call)\w*"
)


@dataclass(frozen=True)
class _Read:
    graph: Graph
    text: str
    reading: Reading

    @cached_property
    def names(self) -> str:
        return relation_names(self.graph, self.reading)

    def relation(self, step: int) -> Relation:
        return self.graph.schema.relations[step >> 1]

    def says(self, pattern: re.Pattern[str]) -> bool:
        """Unless the word is a relation's own, as in `read_only`."""
        match = pattern.search(self.text)
        return bool(match and match[0] not in self.names)


def drops_a_qualifier(graph: Graph, wording: Wording, reading: Reading) -> bool:
    read = _Read(graph, join_words(wording), reading)
    checks = (
        _quantifier,
        _negation,
        _extreme,
        _arithmetic,
        _second_number,
        _vagueness,
        _sameness,
        _last_step,
    )
    return any(drops(read) for drops in checks)


def _quantifier(read: _Read) -> bool:
    if read.reading.ask != Ask.WHETHER:
        return bool(_ONLY_A_NAME.search(read.text)) and read.says(_ONLY)
    # "All" may also close a list of names, or follow a relation to its end.
    is_read = _JOINED_NAMES.search(read.text) or any(
        each.link == Link.CHAIN for each in read.reading.branches
    )
    return read.says(_ONLY) or (read.says(_EVERY) and not is_read)


def _negation(read: _Read) -> bool:
    branches = read.reading.branches
    excludes = any(each.join == Join.NOT for each in branches)
    if read.reading.ask == Ask.WHETHER and (
        read.says(_NO_PLAIN_YES) or (excludes and read.says(_EXPECTS_YES))
    ):
        return True
    is_read = excludes or any(each.compares for each in branches)
    return not is_read and read.says(_LACKS) and not _NEGATIVE_NAME.search(read.names)


def _extreme(read: _Read) -> bool:
    if read.reading.pick and read.says(_SEVERAL_EXTREMES):
        return True
    if read.reading.pick not in (Pick.LARGEST, Pick.SMALLEST) or not read.says(_JUDGES):
        return False
    measure = spelled_names(read.relation(read.reading.measure).names)
    return not _MERIT.search(measure) and not any(
        len(word) > 3 and word in measure for word in read.text.split()
    )


def _arithmetic(read: _Read) -> bool:
    """A figure for each group, a difference, or a count that was taken for a date."""
    if read.reading.ask in (Ask.COUNT, Ask.SUM, Ask.AVERAGE) and read.says(_IN_GROUPS):
        return True
    if (read.reading.ask or len(read.reading.branches) > 1 or "ago" in read.text) and read.says(_DIFFERENCE):
        return True
    compared = (
        read.relation(each.steps[0]) for each in read.reading.branches if each.compares and not each.bound
    )
    is_by_time = any(
        each.kind == NodeKind.DATE or _TIME.search(spelled_names(each.names)) for each in compared
    )
    return is_by_time and read.says(_MORE_THINGS)


def _second_number(read: _Read) -> bool:
    """Films made "in 1979 and 1982" are those of either year, and not of both or of a range."""
    return not any(each.join == Join.OR for each in read.reading.branches) and read.says(_TWO_NUMBERS)


def _vagueness(read: _Read) -> bool:
    return (not read.reading.pick and read.says(_VAGUE)) or read.says(_PART_OF_A_PERIOD)


def _sameness(read: _Read) -> bool:
    """Some connection between two films does not say whether they have the same director."""
    return read.reading.ask == Ask.CONNECTION and read.says(_WHETHER_THE_SAME)


def _last_step(read: _Read) -> bool:
    branches = read.reading.branches
    if (
        not read.reading.is_plain
        or len(branches) != 1
        or len(branches[0].steps) != 1
        or branches[0].steps[0] & 1
    ):
        return False
    if not (match := _GOES_ON.search(read.text)):
        return False
    outer, inner = match[1] or match[2], match[3]
    return stem(inner) in read.names and stem(outer) not in read.names and not _ADDS_NO_STEP.fullmatch(outer)


def relation_names(graph: Graph, reading: Reading) -> str:
    """The words of all the relations in a reading."""
    paths = (step for each in reading.branches for step in each.steps)
    steps = {reading.measure, reading.then, *reading.among[:1], *paths} - {NO_STEP}
    return " ".join(spelled_names(graph.schema.relations[step >> 1].names) for step in steps)
