"""Nodes and edges with properties, as GraphML and networkx have them."""

import logging
from collections.abc import Mapping
from typing import Any

from hoptrail.formats.frames import cell_text
from hoptrail.formats.nouns import NAME_HEADINGS, plain_noun
from hoptrail.formats.sheet import PYTHON, SEVERAL, Origin
from hoptrail.formats.statements import Form, Row, Statements

log = logging.getLogger(__name__)

TYPE = "type"
_TYPE_FIELDS = ("labels", "labelv", "type")
_RELATION_FIELDS = (
    "relation",
    "predicate",
    "relationship",
    "type",
    "label",
    "labele",
    "interaction",
    "name",
    "key",
)
_DRAWING = {"x", "y", "r", "g", "b", "pos"}
_UNNAMED_RELATION = "links to"


class PropertyGraph:
    def __init__(self, origin: Origin, into: Statements) -> None:
        self._origin, self._into = origin, into
        self._rows: list[Row] = []
        self._unread: set[str] = set()

    def add_node(self, row: int, identifier: str, properties: Mapping[Any, object]) -> None:
        fields = _fields(properties)
        name = _take(fields, NAME_HEADINGS)
        self._into.name(identifier, name.split(SEVERAL))
        self._into.fallback_names[identifier] = identifier
        for noun in filter(None, _take(fields, _TYPE_FIELDS).replace(":", SEVERAL).split(SEVERAL)):
            self._rows.append((identifier, TYPE, noun, None, row, Form.ID.value))
        self._unread |= _DRAWING.intersection(fields)
        for relation, values in fields.items():
            if relation not in _DRAWING:
                self._rows += [
                    (identifier, relation, each, None, row, Form.VALUE.value)
                    for each in values.split(SEVERAL)
                    if each
                ]

    def add_edge(
        self, row: int, head: str, tail: str, properties: Mapping[Any, object], is_directed: bool
    ) -> None:
        fields = _fields(properties)
        relation, weight = _take(fields, _RELATION_FIELDS) or _UNNAMED_RELATION, _take(fields, ("weight",))
        if not (head and tail):
            raise self._origin.error(row, "this edge lacks its source or its target.")
        try:
            if not 0 <= float(weight or 1) < 1e30:
                raise ValueError
        except ValueError:
            raise self._origin.error(
                row, f"a weight is a number of 0 or more, but here it is {weight!r}."
            ) from None
        self._rows.append((head, relation, tail, float(weight) if weight else None, row, Form.ID.value))
        self._unread.update(fields)
        if not is_directed:
            self._into.mutual.add(relation)

    def finish(self) -> None:
        if self._unread:
            note = "%s: these properties of edges or of the drawing are not read: %s."
            log.warning(note, self._origin, ", ".join(sorted(self._unread)))
        typed = [(head, tail) for head, relation, tail, *_ in self._rows if relation == TYPE]
        nouns = {kind: plain_noun(kind) for kind in {kind for _, kind in typed}}
        self._into.add_types([head for head, _ in typed], [nouns[kind] for _, kind in typed])
        self._into.add_rows(self._origin, self._rows)
        self._into.descriptions.append(f"{self._origin}: a graph, {len(self._rows):,} edges and properties")


def _fields(properties: Mapping[Any, object]) -> dict[str, str]:
    return {cell_text(key): text for key, value in properties.items() if (text := cell_text(value))}


def _take(fields: dict[str, str], usual: tuple[str, ...]) -> str:
    keys = {key.lower(): key for key in fields}
    return next((fields.pop(keys[name]) for name in usual if name in keys), "")


def is_networkx(source: object) -> bool:
    return hasattr(source, "is_multigraph") and hasattr(source, "edges")


def read_networkx(source: Any, into: Statements) -> None:
    graph = PropertyGraph(PYTHON, into)
    for row, (node, properties) in enumerate(source.nodes(data=True), 1):
        graph.add_node(row, _node_id(node), properties)
    edges = source.edges(data=True, keys=True) if source.is_multigraph() else source.edges(data=True)
    for row, (head, tail, *keys, properties) in enumerate(edges, 1):
        named = {"key": keys[0]} if keys and isinstance(keys[0], str) else {}
        graph.add_edge(row, _node_id(head), _node_id(tail), named | properties, source.is_directed())
    graph.finish()


def _node_id(node: object) -> str:
    return cell_text(node).replace(SEVERAL, ", ")
