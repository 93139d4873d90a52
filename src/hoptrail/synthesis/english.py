"""English sentence patterns. Their subject matter comes from the graph and the encoder."""

import re
from random import Random

from hoptrail.synthesis.english_names import (
    IDIOMS,
    PREPOSITIONS,
    SAME_MEANING,
    inflect,
    read_name,
    read_noun,
    singular,
)
from hoptrail.synthesis.grammar import read_grammar
from hoptrail.synthesis.language import Language, Predicate, Side

_BE = ("is", "is", "are", "are", "was", "were")
_BE_NOT = ("is not", "are not", "was not", "were not", "isn t", "aren t", "wasn t", "weren t")
_DO_NOT = ("do not", "did not", "does not", "don t", "doesn t", "didn t", "never")
_WH_WORDS = {"person": "who", "place": "where", "time": "when", "number": "what", "thing": "what"}
_OWN_WORD = 0.45  # the least weight of a predicate that comes from the name itself
_HARMLESS_ADJECTIVES = ("main", "primary", "exact", "listed", "known", "actual", "various", "different")
_OPENINGS = (
    *("tell me", "can you tell me", "do you know", "please", "i want to know", "i would like to know"),
    *("could you tell me", "so", "and", "hey", "any idea", "remind me", "i wonder", "find out", "check"),
)
_ENDINGS = ("please", "again", "exactly", "thanks", "anyway", "currently", "now", "for me", "overall")
_DROPPABLE = {"the", "a", "is", "are", "does", "do", "that"}
_ONES_WHOSE = re.compile(r"(?:(?:that|which|who) (?:is|are|was|were) )?ones whose")


def _any_number(noun: str, random: Random) -> str:
    before, _, last = noun.rpartition(" ")
    if random.random() < 0.5 and " of " not in noun:
        noun = f"{before} {inflect(last, 'NNS')}"
    return f"{random.choice(_HARMLESS_ADJECTIVES)} {noun}" if random.random() < 0.04 else noun


def _finite(predicate: Predicate, random: Random) -> str:
    verb, rest = predicate
    if verb == "be":
        return f"{random.choice(_BE)} {rest}"
    if random.random() < 0.08:
        return f"{random.choice(('has', 'have'))} {inflect(verb, 'VBN')} {rest}"
    return f"{inflect(verb, random.choice(('VBZ', 'VB', 'VBD')))} {rest}"


def _without_preposition(words: str) -> str:
    stem, _, last = words.strip().rpartition(" ")
    return stem if last in PREPOSITIONS else words


def _wh_word(source: Side, target: Side, random: Random) -> str:
    """Things that act are also asked for with "who", and things that others are in with "where"."""
    if target.category == "thing" and random.random() < 0.4:
        if any(verb != "be" and weight >= _OWN_WORD for (verb, _), weight in target.predicates.items()):
            return "who"
        if any(
            rest.endswith(("in", "at")) and weight >= _OWN_WORD
            for (_, rest), weight in source.predicates.items()
        ):
            return "where"
    return _WH_WORDS[target.category]


def _slots(source: Side, target: Side, random: Random) -> dict[str, str]:
    kind = _any_number(target.kinds.pick(random), random)
    if random.random() < 0.06:  # one noun may qualify another
        kind = f"{target.kinds.pick(random)} {kind}"
    determiner = random.choice(("which", "which", "what"))
    which = f"{determiner} {kind}"
    bare = _wh_word(source, target, random)
    slots = {
        "be": random.choice(_BE),
        "kind": kind,
        "determiner": determiner,
        "which": which,
        "what": random.choice(("who", "who", "what")) if bare == "who" else "what",
        "list": random.choice(
            (
                *("list", "name", "show", "show me", "give me", "find", "list all", "tell me") * 2,
                "get",
                "i d like",
                "i want",
            )
        ),
        "the": random.choice(("the", "the", "the", "", "all the", "some", "a")),
        "that": random.choice(("that", "that", "which", "who" if bare == "who" else "that")),
        "of": random.choice(("of",) * 12 + ("for", "for", "in", "in", "on", "to")),
    }
    slots["wh"] = which if random.random() < 0.6 else "who" if bare == "who" else "what"
    if bare in ("where", "when"):
        slots["where"] = bare
    if target.category == "place" and source.category != "person":
        slots["placed"] = ""
    if target.category == "number":
        slots["numeric"] = ""
    if target.nouns:
        slots["noun"] = _any_number(target.nouns.pick(random), random)
    if source.nouns:
        slots["role"] = source.nouns.pick(random)
    if target.predicates:
        verb, rest = predicate = target.predicates.pick(random)
        slots["does"] = _finite(predicate, random)
        slots["doing"] = rest if verb == "be" else f"{inflect(verb, 'VBG')} {rest}"
        for slot, full in (("acts", "does"), ("acting", "doing")):
            slots[slot] = _without_preposition(slots[full])
        slots["not_do"] = (
            f"{random.choice(_BE_NOT)} {rest}" if verb == "be" else f"{random.choice(_DO_NOT)} {verb} {rest}"
        )

    if source.predicates:
        verb, rest = predicate = source.predicates.pick(random)
        slots["done"] = _finite(predicate, random)
        if verb != "be":
            slots["made"] = inflect(verb, "VBN")
        slots["aux"], slots["do"] = (
            (random.choice(_BE), rest)
            if verb == "be"
            else ("has", f"{inflect(verb, 'VBN')} {rest}")
            if random.random() < 0.1
            else (random.choice(("does", "did", "do")), f"{verb} {rest}")
        )
        stem, _, last = slots["do"].strip().rpartition(" ")
        slots["stem"] = _without_preposition(slots["do"])
        if last == "by" and target.category == "thing":
            slots["passive"] = stem
        if last in PREPOSITIONS:
            slots["prep"] = last
    return slots


def _peers(start: Side, middle: Side, random: Random) -> Side:
    peers = Side(kinds=start.kinds, category=start.category)
    shared = (middle.nouns if middle.nouns and random.random() < 0.8 else middle.kinds).pick(random)
    some = _any_number(shared, random)
    peers.predicates.add(
        [("share", f"{some} with"), ("share", f"{random.choice(('a', 'the', 'the same'))} {shared} with")]
    )
    peers.predicates.add([("have", f"the same {some} {random.choice(('as', 'as', 'as', 'with'))}")])
    if start.predicates:
        verb, rest = start.predicates.pick(random)
        peers.predicates.add([(verb, f"{rest} the same {some} {random.choice(('as', 'as', 'with'))}")])
        if verb != "be" and start.category == "person":
            together = (
                f"{rest} {some} together with",
                f"{rest} {some} with",
                "together with",
                "with",
                "alongside",
            )
            peers.predicates.add([(verb, ending) for ending in together], 1.5)
            peers.predicates.add([(f"co {verb}", f"{some} with")], 0.3)
            peers.nouns.add([f"co {verb}"], 0.3)
    if start.nouns:
        peers.nouns.add(f"{prefix} {start.nouns.pick(random)}" for prefix in ("co", "co", "fellow"))
    if middle.predicates:
        also = f"also {_finite(middle.predicates.pick(random), random)}"
        peers.predicates.add([("be", f"ones whose {some} {also}")], 0.8)
    return peers


def _loosen(question: str, random: Random) -> str:
    words = _ONES_WHOSE.sub("whose", question).split()
    if random.random() < 0.12:
        words[1:] = [word for word in words[1:] if word not in _DROPPABLE or random.random() < 0.4]
    if random.random() < 0.1 and words[1:2] == ["is"]:
        words[1] = "s"
    if random.random() < 0.12:
        words.insert(0, random.choice(_OPENINGS))
    if random.random() < 0.03:
        words.append(random.choice(_ENDINGS))
    return " ".join(words)


ENGLISH = Language(
    code="en",
    read_name=read_name,
    read_noun=read_noun,
    predicates=lambda verb, rest: [(verb, rest), ("be", f"{inflect(verb, 'VBN')} {rest or 'by'}")],
    singular=lambda noun: singular(noun.split()),
    verb_forms=lambda verb, random: {
        "": verb,
        "_does": _finite((verb, ""), random),
        "_done": inflect(verb, "VBN"),
    },
    slots=_slots,
    peers=_peers,
    loosen=_loosen,
    idioms=[idiom for idioms in IDIOMS.values() for idiom in idioms],
    usual_relations=SAME_MEANING,
    opposites=(
        (("born", "died"), ("birthplace", "death place"), ("birth", "death")),
        (("start", "end"), ("starts", "ends"), ("started", "ended")),
        (("import", "export"), ("imports", "exports")),
        (("buyer", "seller"), ("buys", "sells")),
        (("father", "mother"),),
        (("brother", "sister"),),
        (("minimum", "maximum"), ("min", "max")),
        (("arrival", "departure"),),
    ),
    prepositions=("", "", "in", "in", "for", "at", "on", "with"),
    vague_predicates=(
        *(("be", preposition) for preposition in ("in", "in", "from", "at", "on", "under", "for", "with")),
        *(
            ("have", ""),
            ("have", ""),
            ("belong", "to"),
            ("be", "part of"),
            ("come", "from"),
            ("fall", "under"),
        ),
        *(("be", "associated with"), ("be", "found in"), ("appear", "in"), ("include", ""), ("use", "")),
    ),
    vague_kinds={
        "person": ("person", "people", "one"),
        "place": ("place", "location"),
        "time": ("year", "date", "time"),
        "number": ("number", "value"),
        "thing": ("thing", "one", "item"),
    },
    place_kinds={
        "town": ("city", "city", "town"),
        "region": ("region", "state", "province", "city", "town"),
        "country": ("country", "country", "nation"),
    },
    mention={"{x}": 10, "the {kind} {x}": 1.5, "{kind} {x}": 0.5, "the {x} {kind}": 0.25, "the {x}": 0.6},
    refer={
        "the {noun} {of} {x}": 5,
        "{x} s {noun}": 2,
        "the {x} {noun}": 0.9,
        "{x} {noun}": 0.7,
        "{the} {kind} {that} {does} {x}": 2.5,
        "{the} {kind} {doing} {x}": 3,
        "{x} {made} {kind}": 0.7,
        "{the} {kind} {that} {x} {done}": 1,
        "{the} {kind} {x} {done}": 1.5,
        "the {kind} {where} {x} {done}": 0.5,
        "{the} {kind} whose {role} {be} {x}": 0.4,
        "{the} {kind} with the {role} {x}": 0.4,
        "{telling}{the} {kind} {of} {x}": 0.4,
        "{telling}{x} s {kind}": 0.4,
        "whoever {does} {x}": 0.1,
    },
    refer_loosely={
        "{telling}(the|) {x} {kind}": 2,
        "{telling}{x} s {kind}": 1.5,
        "{the} {kind} with {x} (as (a|the|) {role}|in the {role})": 0.6,
        "{telling}{the} {kind} (at|in|from|of|with|by|for|on) {x}": 3,
    },
    ask={
        "{what} {be} {phrase}": 4,
        "{wh} {be} {phrase}": 0.7,
        "{list} {phrase}": 2,
        "{phrase}": 1.5,
        "{phrase} {be} {what}": 0.3,
        "{what} {be} the name of {phrase}": 0.2,
        "{where} {be} {phrase}": 0.5,
        "{wh} {does} {x}": 6,
        "{wh} {aux} {x} {do}": 5,
        "{x} {done} {wh}": 1.5,
        "{wh} {x} {done}": 0.3,
        "{prep} {which} {aux} {x} {stem}": 0.8,
        "{where} {aux} {x} {stem}": 5,
        "how {be} {x} {passive}": 1,
        "{wh} {be} {x} the {role} of": 0.7,
        "{x} {be} the {role} of {wh}": 0.5,
        "{wh} has {x} as {role}": 0.3,
        "{wh} have the {role} {x}": 0.4,
        "what {noun} {be} {x}": 1.2,
        "what {noun} does {x} have": 0.5,
        "{wh} {be} the {kind} {that} {x} {done}": 0.2,
        "which {noun} {be} {x} in": 0.3,
        "what kind of {noun} {be} {x}": 0.1,
        "{telling}{placed}{which} {be} {x} in": 2,
        "{telling}{placed}in {which} {be} {x}": 1.5,
        "{placed}where {be} {x}": 1.5,
        "{numeric}how many {noun} does {x} have": 1,
        "{numeric}how much {be} the {noun} of {x}": 0.5,
    },
    ask_time={"{where} {aux} {x} {stem}": 3, "what year {aux} {x} {stem}": 1},
    ask_others={
        "{what} else {does} {x}": 1,
        "{what} else {aux} {x} {do}": 1,
        "what other {kind} {does} {x}": 1,
        "which other {kind} {aux} {x} {do}": 1,
        "{wh} also {does} {x}": 0.5,
        "{x} also {done} {wh}": 1,
        "{x} {be} also the {role} of {wh}": 0.7,
        "{list} other {kind} {doing} {x}": 0.7,
    },
    both={"both {x} and {y}": 1, "{x} and {y}": 1},
    restrict={
        "{x} {sought}": 2,
        "{sought} {doing} {x}": 2,
        "{sought} {that} {does} {x}": 0.7,
        "{sought} of {x}": 0.3,
    },
    append={
        "{question} and {does} {x}": 2,
        "{question} and also {does} {x}": 0.3,
        "{question} {doing} {x}": 2,
        "{question} {that} {does} {x}": 0.7,
        "{question} with {role} {x}": 0.4,
    },
    grammar=read_grammar("english"),
)
