"""GraphML, read with expat, which knows each element's line and fetches nothing."""

from pathlib import Path
from xml.parsers import expat

from hoptrail.formats.frames import cell_text
from hoptrail.formats.property_graph import PropertyGraph
from hoptrail.formats.sheet import Origin
from hoptrail.formats.statements import Statements


def read_graphml(path: Path, text: str, into: Statements) -> None:
    _Reader(Origin(path), into).read(text)


class _Reader:
    def __init__(self, origin: Origin, into: Statements) -> None:
        self._origin, self._graph = origin, PropertyGraph(origin, into)
        self._keys: dict[str, dict[str, str]] = {}
        self._open: list[tuple[int, dict[str, str], dict[str, str]]] = []  # line, attributes, data
        self._key, self._text, self._is_directed = "", list[str](), True
        self._parser = expat.ParserCreate(namespace_separator=" ")

    def read(self, text: str) -> None:
        parser = self._parser
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._text.append, self._refuse_entity
        try:
            parser.Parse(text, True)
        except expat.ExpatError as error:
            raise self._origin.error(
                error.lineno, f"this is not valid XML ({expat.ErrorString(error.code)})."
            ) from None
        self._graph.finish()

    def _refuse_entity(self, *_: object) -> None:
        raise self._origin.error(
            self._parser.CurrentLineNumber, "GraphML that declares XML entities is not read."
        )

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(" ")[2]
        if tag == "key":
            self._key = attributes.get("id", "")
            self._keys[self._key] = attributes
        elif tag == "graph":
            self._is_directed = attributes.get("edgedefault") != "undirected"
        elif tag in ("node", "edge"):
            self._open.append((self._parser.CurrentLineNumber, attributes, {}))
        elif tag in ("data", "default"):
            self._key = attributes.get("key", self._key)
            self._text.clear()
        elif tag == "hyperedge":
            raise self._origin.error(self._parser.CurrentLineNumber, "a hyperedge cannot be read as a fact.")

    def _end(self, name: str) -> None:
        tag = name.rpartition(" ")[2]
        if tag == "default" and self._key in self._keys:
            self._keys[self._key]["default"] = "".join(self._text)
        elif tag == "data" and self._open:
            self._open[-1][2][self._key] = "".join(self._text)
        elif tag in ("node", "edge"):
            line, attributes, data = self._open.pop()
            properties = self._properties(tag, data)
            if tag == "edge":
                is_directed = (
                    attributes["directed"] == "true" if "directed" in attributes else self._is_directed
                )
                head, tail = (cell_text(attributes.get(end)) for end in ("source", "target"))
                self._graph.add_edge(
                    line, head, tail, {"label": attributes.get("label")} | properties, is_directed
                )
            elif identifier := cell_text(attributes.get("id")):
                self._graph.add_node(line, identifier, {"labels": attributes.get("labels")} | properties)
            else:
                raise self._origin.error(line, "this node has no id.")

    def _properties(self, tag: str, data: dict[str, str]) -> dict[str, object]:
        defaults = {
            key: each["default"]
            for key, each in self._keys.items()
            if "default" in each and each.get("for", "all") in (tag, "all")
        }
        properties: dict[str, object] = {}
        for key, text in (defaults | data).items():
            about = self._keys.get(key, {})
            # yEd keeps a node's name as the only text within its drawing.
            name = about.get("attr.name") or ("label" if "yfiles.type" in about else key)
            is_float = about.get("attr.type") in ("float", "double")
            properties[name] = text.strip().removesuffix(".0") if is_float else text
        return properties
