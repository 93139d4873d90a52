"""The relations that a subgraph may use."""

import numpy as np

from hoptrail.arrays import Array
from hoptrail.errors import HoptrailError
from hoptrail.graph.schema import Schema

_MARKS_OF_CONCEPTNET = {"atlocation", "capableof", "isa", "relatedto", "usedfor"}
# These tell of a word's form, origin or register, or of single people and places, not of how things are.
_NOT_COMMON_SENSE = ("derivedfrom", "etymologically", "externalurl", "formof", "hascontext", "dbpedia/")
_NAMES_SHOWN = 12


def allowed_relations(schema: Schema, wanted: str) -> Array:
    """A flag for each relation."""
    ids = [_plain(relation.id) for relation in schema.relations]
    keyword = _plain(wanted)
    if keyword in ("auto", "all"):
        dropped = _NOT_COMMON_SENSE if keyword == "auto" and _MARKS_OF_CONCEPTNET.issubset(ids) else ()
        return np.array([not each.startswith(dropped) for each in ids], bool)
    allowed = np.zeros(len(ids), bool)
    for name in wanted.removesuffix(",").split(","):
        named = [_plain(name) in map(_plain, (each.id, *each.names)) for each in schema.relations]
        if not any(named):
            known = ", ".join(relation.id for relation in schema.relations[:_NAMES_SHOWN])
            raise HoptrailError(f"relations: this graph has no {name.strip()!r}; among its own are {known}.")
        allowed |= named
    return allowed


def _plain(name: str) -> str:
    return name.strip().removeprefix("/r/").casefold()
