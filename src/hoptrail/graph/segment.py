"""An immutable run of nodes and facts. A graph is a base segment and a small delta."""

from enum import IntEnum
from pathlib import Path

from hoptrail.arrays import Strings, map_array, map_if_saved


class NodeKind(IntEnum):
    ENTITY = 0
    NUMBER = 1
    DATE = 2


class Segment:
    """The arrays of one segment. Nodes and facts are numbered on from those of the segment before."""

    def __init__(self, folder: Path, first_node: int = 0, first_fact: int = 0) -> None:
        self.folder = folder
        self.first_node = first_node
        self.first_fact = first_fact
        self.ids = Strings(folder, "ids")
        self.labels = Strings(folder, "labels")  # empty where the id is the name
        self.kinds = map_array(folder, "kinds")
        self.values = map_array(folder, "values")
        self.owners = map_array(folder, "owners")  # the nodes that `offsets` covers; empty for "all"
        self.offsets = map_array(folder, "offsets")
        self.edges = map_array(folder, "edges")  # step, target, citation; sorted by step within a node
        self.weights = map_array(folder, "weights")  # empty where every weight is 1
        self.sources = map_array(folder, "sources")  # file, row
        self.removed = map_array(folder, "removed")  # sorted numbers of earlier facts that no longer hold
        self.retired = map_if_saved(folder, "retired")  # sorted nodes whose facts have all been removed
        self.renamed = map_if_saved(folder, "renamed")  # earlier nodes whose names are now in this segment
