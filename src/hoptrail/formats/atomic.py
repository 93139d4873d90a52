"""ATOMIC 2020 (Hwang et al. 2021), with its phrases spelled as ConceptNet's terms so that the two meet."""

import logging

import polars as pl

from hoptrail.formats.sheet import Sheet
from hoptrail.formats.statements import Form, Statements
from hoptrail.formats.triples import under_fact_header

log = logging.getLogger(__name__)

# The x relations are about PersonX, and the o relations about the others.
_NAMES = {
    "xAttr": "shows one to be",
    "xEffect": "has the effect",
    "xIntent": "is done in order to",
    "xNeed": "needs beforehand",
    "xReact": "makes one feel",
    "xReason": "is done because of",
    "xWant": "makes one want",
    "oEffect": "has the effect on others",
    "oReact": "makes others feel",
    "oWant": "makes others want",
    "isFilledBy": "has its blank filled by",
}
_AS_IN_CONCEPTNET = {"HasSubEvent": "HasSubevent", "ObjectUse": "UsedFor"}
_RELATIONS = {
    *(*_NAMES, *_AS_IN_CONCEPTNET, "AtLocation", "CapableOf", "Causes", "Desires", "HasProperty"),
    *("HinderedBy", "MadeUpOf", "NotDesires", "isAfter", "isBefore"),
}
_OPENING_ROWS = 20
_NO_ANSWER = ["", "none"]
_PERSON, _BLANK = r"\bperson ?([xyz])(?:'?s\b)?\b", r"_{2,}"
_WORD = r"[\p{L}\p{N}]+(?:['.][\p{L}\p{N}]+)*"


def atomic_rows(sheet: Sheet) -> pl.DataFrame | None:
    """With the head, the relation and the tail first, if it has ATOMIC's relations, some its alone."""
    sheet, places = under_fact_header(sheet, ()) or (sheet, list(range(sheet.width)))
    if len(places) < 3:
        return None
    columns = {str(n): str(place) for n, place in enumerate(places)}
    opening = sheet.first.head(_OPENING_ROWS).select(**columns)
    are_usual = 2 * opening["1"].is_in(list(_RELATIONS)).sum() >= len(opening)
    has_weights = len(places) > 3 and opening["3"].count()
    if has_weights or not are_usual or not sheet.has_row(pl.col(columns["1"]).is_in(list(_NAMES))):
        return None
    rows = sheet.cells.select("row", **columns)
    return rows.slice(opening["1"].is_not_null().arg_max() or 0)  # under any title


def read_atomic(sheet: Sheet, rows: pl.DataFrame, into: Statements) -> None:
    is_odd = pl.any_horizontal(pl.col("0", "1").is_null(), pl.exclude("row", "0", "1", "2").is_not_null())
    if len(odd := rows.filter(is_odd)):
        raise sheet.origin.error(odd["row"][0], "expected ATOMIC's three columns: head, relation and tail.")
    phrases = _phrases(pl.concat([rows["0"], rows["2"]]).drop_nulls().unique(maintain_order=True))
    head, tail = (pl.col(n).replace_strict(phrases["text"], phrases["id"], default="") for n in "02")
    facts = rows.select("row", head=head, relation=pl.col("1").replace(_AS_IN_CONCEPTNET), tail=tail)
    facts = facts.filter(pl.col("head") != "", ~pl.col("tail").is_in(_NO_ANSWER))
    if left := len(rows) - len(facts):
        log.warning('%s: %s rows are left out, whose tail is "none" or empty.', sheet.origin, f"{left:,}")
    into.add(sheet.origin, facts, Form.ID)
    into.relation_names.update({relation: [name] for relation, name in _NAMES.items()})
    used = pl.concat([facts["head"], facts["tail"]]).implode()
    events = phrases.filter("is_event", pl.col("id").is_in(used)).unique(
        "id", keep="first", maintain_order=True
    )
    for identifier, *names in events.select("id", "label", "alias").iter_rows():
        into.name(identifier, names)
    into.descriptions.append(f"{sheet.origin}: {len(facts):,} facts of ATOMIC 2020")


def _phrases(texts: pl.Series) -> pl.DataFrame:
    """Each one's id. An event also gets a label and an alias, since no question says "PersonX"."""
    label = (
        pl.col("text")
        .str.to_lowercase()
        .str.replace_all("’", "'", literal=True)
        .str.replace_all(r"\bperson ?([xyz])'?s\b", "person $1's")
        .str.replace_all(r"\bperson([xyz])\b", "person $1")
        .str.replace_all(r"\s+", " ")
        .str.strip_chars('" .')
    )
    placeholder = f"{_PERSON}|{_BLANK}"
    alias = _words(pl.col("label").str.replace_all(placeholder, " "))
    return (
        texts.to_frame("text")
        .with_columns(label=label)
        .with_columns(
            id=_term(_words(pl.col("label").str.replace_all(_BLANK, " something "))),
            is_event=pl.col("label").str.contains(placeholder),
            # One word is as a rule a concept of its own.
            alias=pl.when(_term(alias).str.contains("_", literal=True)).then(alias),
        )
    )


def _words(text: pl.Expr) -> pl.Expr:
    return text.str.extract_all(_WORD).list.join(" ")


def _term(words: pl.Expr) -> pl.Expr:
    """ConceptNet leaves out articles and a leading "to", unless nothing else is there."""
    bare = (" " + words + " ").str.replace_all(r" (?:(?:a|an|the) )+", " ").str.replace(r"^ to ", "")
    bare = bare.str.strip_chars()
    return pl.when(bare != "").then(bare).otherwise(words).str.replace_all(" ", "_", literal=True)
