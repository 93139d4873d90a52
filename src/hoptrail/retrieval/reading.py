"""What a question was taken to ask."""

from dataclasses import dataclass

from hoptrail.graph.graph import Graph


@dataclass(frozen=True, slots=True)
class Branch:
    """Up to three steps from one node. It stands for the set of nodes that they reach."""

    start: int
    steps: tuple[int, ...]
    may_return: bool = True

    def describe(self, graph: Graph) -> str:
        arrows = []
        for step in self.steps:
            relation = graph.schema.relations[step >> 1]
            name = relation.names[0]
            arrows.append(f"<-{name}->" if relation.mutual else f"<-{name}-" if step & 1 else f"-{name}->")
        return f"{graph.identify(self.start)[1]} {' * '.join(arrows)} ?"


@dataclass(frozen=True, slots=True)
class Reading:
    """The nodes that every branch reaches.

    Only `execute` gives a reading its meaning, so another way to combine, filter or sum up
    the branches is a field here and a stage there.
    """

    branches: tuple[Branch, ...]

    def describe(self, graph: Graph) -> str:
        return " and ".join(branch.describe(graph) for branch in self.branches)
