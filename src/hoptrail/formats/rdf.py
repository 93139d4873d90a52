"""RDF in any of its syntaxes."""

import hashlib
import io
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyoxigraph
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat

from hoptrail.errors import HoptrailError
from hoptrail.formats.frames import cell_text
from hoptrail.formats.nouns import plain_noun
from hoptrail.formats.sheet import Origin
from hoptrail.formats.statements import Form, Row, Statements
from hoptrail.literals import plain_number

log = logging.getLogger(__name__)

_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_XSD = "http://www.w3.org/2001/XMLSchema#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
# The first is the best source of a name, and the last two give only aliases.
_NAMING = {
    predicate: rank
    for rank, predicate in enumerate(
        (
            f"{_SKOS}prefLabel",
            "http://www.w3.org/2000/01/rdf-schema#label",
            "http://schema.org/name",
            "https://schema.org/name",
            "http://xmlns.com/foaf/0.1/name",
            f"{_SKOS}altLabel",
            f"{_SKOS}hiddenLabel",
        )
    )
}
_FIRST_ALIAS = _NAMING[f"{_SKOS}altLabel"]
_XML_DECLARATION = re.compile(r"\A<\?xml[^>\n]*>")
_ENTITY_OF_ENTITIES = re.compile(r"<!ENTITY[^>]*&\w+;[^>]*&\w+;")


class _Lines(io.RawIOBase):
    """Hands the parser one line at a time, so that the line of each statement is known."""

    def __init__(self, data: bytes) -> None:
        self._data, self._is_at_start, self.number = io.BytesIO(data), True, 0

    def read(self, size: int = -1) -> bytes:
        line = self._data.readline(size)
        self.number += bool(line) and self._is_at_start
        self._is_at_start = line.endswith(b"\n")
        return line


def read_rdf(path: Path, text: str, suffix: str, into: Statements) -> None:
    origin, rows = Origin(path), list[Row]()
    names: defaultdict[str, list[tuple[int, str, str]]] = defaultdict(list)
    blanks: dict[str, str] = {}
    scope = hashlib.blake2b(text.encode(), digest_size=4).hexdigest()

    def identify(term: Any) -> str:
        return (
            blanks.setdefault(term.value, f"_:{scope}-{len(blanks)}")
            if type(term) is BlankNode
            else str(term.value)
        )

    iris, unread = set[str](), []
    for line, (subject, predicate, target, _) in _quads(origin, text, suffix):
        relation = predicate.value
        value = _literal_text(target) if type(target) is Literal else ""
        if type(target) not in (NamedNode, BlankNode) and not value:
            unread.append(line)
        elif value and relation in _NAMING:
            names[identify(subject)].append(
                (_NAMING[relation], (target.language or "").partition("-")[0], value)
            )
        else:
            head, tail = identify(subject), value or identify(target)
            rows.append((head, relation, tail, None, line, Form.VALUE.value if value else Form.ID.value))
            iris.update((head, relation) if value else (head, relation, tail))
    if unread:
        note = "%s: %d statements, the first on line %d, have an empty text or a triple as object; not read."
        log.warning(note, path, len(unread), unread[0])
    rows = _without_ontology(origin, rows, names)
    _name(names, into)
    used = {part for row in rows for part in row[:3]} & iris
    into.fallback_names |= {iri: _last_part(iri) for iri in sorted(used) if not iri.startswith("_:")}
    typed = [(head, tail) for head, relation, tail, *_ in rows if relation == _TYPE]
    nouns = {
        kind: plain_noun(into.labels.get(kind, [_last_part(kind)])[0]) for kind in {kind for _, kind in typed}
    }
    into.add_types([head for head, _ in typed], [nouns[kind] for _, kind in typed])
    of_named = {relation for head, relation, *_ in rows if head in names or not head.startswith("_:")}
    into.of_records |= {row[1] for row in rows} - of_named
    into.add_rows(origin, rows)
    into.descriptions.append(f"{path}: RDF, {len(rows):,} statements and the names of {len(names):,} things")


def _quads(origin: Origin, text: str, suffix: str) -> Iterator[tuple[int, Any]]:
    """The parser has no way to fetch a context or an entity, so a file that needs one is refused."""
    syntax = RdfFormat.from_extension(suffix) or RdfFormat.RDF_XML
    if syntax == RdfFormat.RDF_XML and _ENTITY_OF_ENTITIES.search(text):
        raise HoptrailError(f"{origin}: its XML entities multiply one another, so it is not read.")
    lines: Any = _Lines(_XML_DECLARATION.sub("", text).encode())  # which may name another encoding
    try:
        for quad in pyoxigraph.parse(lines, syntax, base_iri="file:///", lenient=syntax != RdfFormat.JSON_LD):
            yield lines.number, quad
    except SyntaxError as error:
        problem = f"this is not valid {syntax.name} ({error.msg})."
        if "remote context" in error.msg.lower():
            problem = (
                "its @context is at another address, which is never fetched; put the context in the file."
            )
        raise origin.error(error.lineno or lines.number, problem) from None


def _literal_text(literal: Literal) -> str:
    text, datatype = cell_text(literal.value), literal.datatype.value.removeprefix(_XSD)
    try:
        if datatype in ("double", "float"):
            return plain_number(float(text))
        if datatype in ("integer", "int", "long", "short", "decimal", "gYear") or datatype.endswith(
            "Integer"
        ):
            return re.sub(r"^\+?(-?)0*(?=[0-9])|\.0*$", r"\1", text)
    except ValueError:
        return text
    return re.sub(r"(Z|[-+][0-9]{2}:[0-9]{2})$", "", text) if datatype == "date" else text


def _without_ontology(origin: Origin, rows: list[Row], names: dict[str, Any]) -> list[Row]:
    """A property's domain or range is no fact about a thing."""
    relations = {row[1] for row in rows}
    declared = {head for head, relation, tail, *_ in rows if relation == _TYPE and _is_property_class(tail)}
    for unused in declared - relations:
        names.pop(unused, None)
    kept = [row for row in rows if row[0] not in relations and row[0] not in declared]
    if len(kept) < len(rows):
        log.warning(
            "%s: %d statements describe properties, and are not read as facts.", origin, len(rows) - len(kept)
        )
    return kept


def _is_property_class(iri: str) -> bool:
    return iri.startswith("http://www.w3.org/") and iri.endswith("Property")


def _name(names: dict[str, list[tuple[int, str, str]]], into: Statements) -> None:
    """A thing is shown in the file's commonest language, and found in any."""
    uses = Counter(language for found in names.values() for _, language, _ in found)
    order = sorted(uses, key=lambda language: (language != "", -uses[language], language != "en", language))
    for identifier, found in names.items():
        found.sort(key=lambda name: (name[0] >= _FIRST_ALIAS, order.index(name[1]), name[0]))
        is_nameless = found[0][0] >= _FIRST_ALIAS and identifier not in into.labels
        if is_nameless:
            into.fallback_names[identifier] = _last_part(identifier)
        into.name(
            identifier, [_last_part(identifier) if is_nameless else None, *(name for _, _, name in found)]
        )


def _last_part(iri: str) -> str:
    return cell_text(unquote(re.split("[/#]" if "/" in iri else ":", iri.rstrip("/#"))[-1])) or iri
