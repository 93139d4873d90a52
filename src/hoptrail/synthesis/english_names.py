"""How English speaks of a relation, worked out from the words of its name."""

from functools import cache

import lemminflect

from hoptrail.synthesis.language import Side
from hoptrail.words import NEW_RELATION

PREPOSITIONS = (
    *("about", "after", "against", "as", "at", "before", "by", "for", "from", "in", "into", "near", "of"),
    *("on", "over", "through", "to", "under", "with", "within"),
)
_OPENERS = ("has", "have", "had", "is", "are", "was", "were", "a", "an", "the")
_PERSON_ENDINGS = ("ent", "ant", "ist", "er", "or", "ee")

# Where English changes the root, so that no rule leads from the name to the question.
_VERBS_OF_NOUNS = {"birth": "bear", "death": "die", "author": "write", "residence": "live", "sale": "sell"}
IDIOMS = {
    ("age", "aged"): ("how old is {x}", "what age is {x}"),
    ("price", "cost", "costs"): ("how much is {x}", "how much does {x} cost", "how expensive is {x}"),
    ("salary", "income", "wage"): ("how much does {x} earn", "how much does {x} make", "what is {x} paid"),
    ("height", "elevation"): ("how tall is {x}", "how high is {x}"),
    ("length", "duration"): ("how long is {x}",),
    ("weight", "mass"): ("how heavy is {x}", "how much does {x} weigh"),
    ("size", "area"): ("how big is {x}", "how large is {x}"),
    ("type", "kind", "category", "class"): (
        "what kind of {own} is {x}",
        "what type of {own} is {x}",
        "what sort of {own} is {x}",
    ),
    ("population",): ("how many people live in {x}",),
    ("profession", "occupation", "job"): ("what does {x} do", "what does {x} do for a living"),
}
# Names that mean the same, each as a name is written; the tail stays the tail.
SAME_MEANING = (
    ("reports to", "manager", "boss", "supervisor", "managed by", "works under"),
    ("manages", "supervises", "boss of", "manager of"),
    ("parent", "parents", "child of", "son of", "daughter of"),
    ("child", "children", "kid", "parent of"),
    ("spouse", "married to", "husband", "wife"),
    ("written by", "author", "writer"),
    ("born in", "birthplace", "birth place", "place of birth"),
    ("located in", "location", "based in", "situated in"),
    ("depends on", "requires", "needs", "dependency", "prerequisite"),
    ("type", "kind", "category", "class"),
    ("led by", "leader", "head", "run by"),
    ("borders", "shares border with", "neighbour", "neighbor", "next to", "adjacent to"),
    ("employer", "employed by", "works for"),
)


@cache
def inflect(word: str, tag: str) -> str:
    if word in ("bear", NEW_RELATION):
        return "born" if word == "bear" else word
    if word.startswith("co "):
        return f"co {inflect(word[3:], tag)}"
    forms = lemminflect.getInflection(word, tag)
    return forms[0] if forms else word


@cache
def _lemma(word: str, part: str) -> str:
    return next(iter(lemminflect.getAllLemmas(word, part).get(part, ())), "")


def singular(words: list[str]) -> str:
    return " ".join([*words[:-1], _lemma(words[-1], "NOUN") or words[-1]]) if words else ""


def _agents(verb: str) -> list[str]:
    """Nouns for the one who does `verb`: teacher, editor."""
    stems = (verb.removesuffix("e"), verb + verb[-1:], verb.removesuffix("y") + "i")
    return [noun for stem in stems for noun in (stem + "er", stem + "or") if _lemma(noun, "NOUN") == noun][:1]


def _verb_behind(noun: str, endings: tuple[str, ...]) -> str:
    stems = [noun.removesuffix(ending) for ending in endings if noun.endswith(ending)]
    spellings = (verb for stem in stems for verb in (stem + "e", stem, stem[:-1], stem[:-1] + "y"))
    return next((verb for verb in spellings if len(verb) > 2 and _lemma(verb, "VERB") == verb), "")


def _add_action(verb: str, rest: str, doer: Side, other: Side, weight: float) -> None:
    doer.predicates.add([(verb, rest)], weight)
    if not rest:
        other.predicates.add([("be", f"{inflect(verb, 'VBN')} by")], weight)


def read_noun(noun: str, head: Side, tail: Side, weight: float) -> None:
    tail.nouns.add([noun], weight)
    last = noun.rpartition(" ")[2]
    if verb := _verb_behind(last, ("er", "or")) or (last == "author" and "write"):
        _add_action(verb, "", tail, head, weight)


def read_name(words: list[str], head: Side, tail: Side, same_type: bool) -> None:
    is_noun = words[0] in ("has", "have", "had")
    while len(words) > 1 and words[0] in _OPENERS:
        words = words[1:]
    if len(words) > 1 and words[-1] in ("id", "ids"):
        words = words[:-1]
    _read_words(words, head, tail, same_type, is_noun, 1.0)
    for group in SAME_MEANING:
        if " ".join(words) in group:
            for other in group:
                _read_words(other.split(), head, tail, same_type, False, 1.5 / len(group))
    for keys, idioms in IDIOMS.items():
        if words[-1] in keys or words[0] in keys:
            tail.idioms.add(idioms)
            tail.nouns.add(keys[:1], 0.5)


def _read_words(
    words: list[str], head: Side, tail: Side, same_type: bool, is_noun: bool, weight: float
) -> None:
    first, verb = words[0], _lemma(words[0], "VERB")
    split = next((place for place, word in enumerate(words) if word in PREPOSITIONS), None)
    is_past = bool(verb) and first != verb and not first.endswith(("s", "ing"))
    ends_in_preposition = split == len(words) - 1
    if len(words) > 1 and words[-1] == "by":
        head.predicates.add([("be", " ".join(words))], weight)
        if action := _lemma(words[-2], "VERB"):
            _add_action(action, "", tail, head, weight)
            tail.nouns.add(_agents(action), weight)
    elif split == 0:
        head.predicates.add([("be", first)], weight)
        tail.nouns.add([singular(words[1:])], weight)
    elif not is_noun and verb and _is_verb(words, split, is_past, same_type, tail):
        end = 1 if split is None else split + 1
        rest = " ".join(words[1:end])
        if is_past and (rest or (len(words) == 1 and tail.category in ("number", "time"))):
            head.predicates.add([("be", " ".join(words[:end]))], weight)
        if verb != "bear":
            _add_action(verb, rest, head, tail, weight)
            if end > 2:  # "share a border with"
                _add_action(verb, f"a {rest}", head, tail, weight)
            if not is_past or not rest:
                (head.kinds if rest or words[end:] else head.nouns).add(_agents(verb), weight)
        if words[end:]:
            read_noun(singular(words[end:]), head, tail, weight)
    elif ends_in_preposition and not is_noun:
        head.predicates.add([("be", " ".join(words))], weight)
        if words[-1] == "of":
            head.predicates.add([("be", " ".join([article, *words])) for article in ("a", "the")], weight)
            read_noun(singular(words[:-1]), tail, head, weight)
    else:
        _read_noun_phrase(words, split, head, tail, same_type, weight)


def _is_verb(words: list[str], split: int | None, is_past: bool, same_type: bool, tail: Side) -> bool:
    first, noun = words[0], _lemma(words[0], "NOUN")
    if not noun or is_past:
        return not first.endswith("ing") or split is not None
    if split is not None:
        return words[split] != "of"
    if first == noun or first.endswith("ing"):  # "release year"
        return False
    # "plays position" and "causes" are verbs; "parents" is not.
    return len(words) > 1 or not (same_type and tail.category == "person" and noun.endswith(_PERSON_ENDINGS))


def _read_noun_phrase(
    words: list[str], split: int | None, head: Side, tail: Side, same_type: bool, weight: float
) -> None:
    read_noun(singular(words), head, tail, weight)
    if split is not None and words[split] == "of":  # "place of birth" is "birth place"
        words = [word for word in words[split + 1 :] if word not in _OPENERS] + words[:split]
        tail.nouns.add([singular(words)], weight / 2)
        tail.nouns.add([singular(words[-1:])], weight / 3)
    if len(words) > 1:
        tail.kinds.add([singular(words[-1:])], 2 * weight)
    if same_type:
        return
    # "release year": when was it released?
    event = words[-2] if len(words) > 1 else words[0]
    verb = _VERBS_OF_NOUNS.get(event) or _lemma(event, "VERB")
    verb = verb or _verb_behind(event.replace("ication", "ishion"), ("ation", "ion", "ment", "al"))
    if verb and (len(words) > 1 or not _verb_behind(event, ("er", "or"))):
        rest = "in" if tail.category in ("time", "place") else "with"
        head.predicates.add(
            [("be", f"{inflect(verb, 'VBN')} {rest}")], weight if len(words) > 1 else weight / 3
        )
        if verb != "bear":
            head.predicates.add([(verb, rest)], weight / 3)
