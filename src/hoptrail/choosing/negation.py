"""Questions that ask which choice something is not true of."""

import re
from collections.abc import Sequence

from hoptrail.choosing.concepts import Concept
from hoptrail.words import locate_words

NEGATION = re.compile(
    r"\b(?:not|never|cannot|except|neither)\b|\Bn['’]t\b|\b(?:is|are|was|were|do|does|did|has|have)nt\b"
    r"|没有|[不没未]|并非|除了",
    re.IGNORECASE,
)

# Without its negation, a word may need mending: "ca" is left of "can't".
_MENDED = {"cannot": "can", "can't": "can", "won't": "will", "shan't": "shall"}
_WORD_END = re.compile(r"[a-z]*$", re.IGNORECASE)
_CLAUSE = re.compile(r"[^.,;?!。，；？！]+")
_ASKS = re.compile(r"\b(?:what|which|who|whom|whose|where|when|why|how)\b|[谁哪几]|什么|多少", re.IGNORECASE)
_ASIDE = re.compile(
    r"\b(?:if|(?<=\w )when|because|so|although|though|unless|since)\b.*?(?=\bwh|[.,;?!]|$)"
    r"|(?:如果|因为|虽然)[^，。]*",
    re.IGNORECASE,
)
_OTHER_SENSE = re.compile(r"not only|or not\b|(?<=(.))[不没]\1|不[同仅但少错过]|未来", re.IGNORECASE)


def affirmed(question: str, concepts: Sequence[Concept]) -> str | None:
    """The question without the negation in the clause that asks; None if it has none.

    "If it does not rain, where do we go?" has none, and a negation within a name is none.
    """
    negations = list(NEGATION.finditer(question))
    if not negations:
        return None
    clauses = [clause for clause in _CLAUSE.finditer(question) if clause[0].strip()]
    asking = [clause for clause in clauses if _ASKS.search(clause[0])] or clauses
    spans = locate_words(question)[1]
    exempt = [match.span() for each in (_OTHER_SENSE, _ASIDE) for match in each.finditer(question)]
    exempt += [
        (spans[each.first][0], spans[each.end - 1][1]) for each in concepts if each.end - each.first > 1
    ]
    for negation in negations:
        low, high = negation.span()
        is_asked = low >= asking[-1].start()
        if is_asked and not any(first <= low and high <= end for first, end in exempt):
            stem = _WORD_END.findall(question[:low])[0] if negation[0].isascii() or "’" in negation[0] else ""
            word = (stem + negation[0]).lower().replace("’", "'")
            kept = _MENDED.get(word, word[:-2] if word.endswith("nt") else stem)
            return " ".join((question[: low - len(stem)] + kept + question[high:]).split())
    return None
