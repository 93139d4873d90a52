"""What a question was taken to ask."""

from enum import IntEnum
from typing import NamedTuple

from hoptrail.graph.graph import Graph
from hoptrail.literals import Literal

NO_NODE = NO_STEP = -1


class Link(IntEnum):
    """What a branch stands for."""

    PATH = 0
    """The nodes that its steps reach."""
    CHAIN = 1
    """The same, with the last step taken again and again."""
    SELF = 2
    SUBJECT = 3
    """Its start, of which a yes or no is asked."""
    # The nodes whose measure compares so with the bound, or with the start's own measure.
    MORE = 4
    AT_LEAST = 5
    LESS = 6
    AT_MOST = 7
    EQUAL = 8


class Join(IntEnum):
    AND = 0
    OR = 1
    """With the branch before it, and so under that one's `NOT`."""
    NOT = 2


class Pick(IntEnum):
    ALL = 0
    LARGEST = 1
    SMALLEST = 2
    COMMONEST = 3
    """Those that the last step of the one branch reaches from the most nodes."""


class Ask(IntEnum):
    LIST = 0
    COUNT = 1
    SUM = 2
    AVERAGE = 3
    WHETHER = 4
    """Whether the subjects are among the nodes or, with no subject, whether there are any."""
    FACTS = 5
    CONNECTION = 6


_SIGNS = {Link.MORE: ">", Link.AT_LEAST: ">=", Link.LESS: "<", Link.AT_MOST: "<=", Link.EQUAL: "="}


class Branch(NamedTuple):
    """A set of nodes, as one mention gives it. A comparison's one step leads from its measure to them."""

    start: int
    steps: tuple[int, ...]
    may_return: bool = True
    link: Link = Link.PATH
    join: Join = Join.AND
    bound: Literal | None = None

    @property
    def compares(self) -> bool:
        return self.link >= Link.MORE

    def describe(self, graph: Graph) -> str:
        start = self.bound.text if self.bound else graph.identify(self.start)[1]
        if self.compares:
            measure = _measure(graph, self.steps[0] ^ 1)
            return f"{measure} {_SIGNS[self.link]} {start if self.bound else f'that of {start}'}"
        if not self.steps:
            return start
        arrows = " * ".join(_arrow(graph, step) for step in self.steps)
        return f"{start} {arrows}{'...' * (self.link == Link.CHAIN)} ?"


class Reading(NamedTuple):
    """Stages in the order of these fields, but for `top`. Only `execute` gives them their meaning."""

    branches: tuple[Branch, ...]
    among: tuple[int, ...] = ()
    """A type: the nodes that any of these steps arrives at. It serves where no branch gives nodes."""
    pick: Pick = Pick.ALL
    measure: int = NO_STEP
    """A step to a node's number or date; a step to entities measures how many they are."""
    then: int = NO_STEP
    ask: Ask = Ask.LIST
    top: int = 1
    """How many `pick` takes, besides those that tie with the last of them."""

    @property
    def is_plain(self) -> bool:
        """Whether it only intersects paths."""
        return not (self.among or self.pick or self.ask or self.then != NO_STEP) and not any(
            branch.link or branch.join for branch in self.branches
        )

    @property
    def has_nodes(self) -> bool:
        """Whether there are nodes to start from, and not only tests for them."""
        links = [branch.link for branch in self.branches]
        return (
            not any(links)
            or bool(self.among)
            or Link.SUBJECT in links
            or any(map(gives_nodes, self.groups()))
        )

    @property
    def arrival(self) -> int:
        """A step that arrives at the type of the answers."""
        if self.then != NO_STEP:
            return self.then
        return (
            self.among[0]
            if self.among
            else next((each.steps[-1] for each in self.branches if each.steps), NO_STEP)
        )

    def uses(self, relation: int) -> bool:
        steps = (
            *self.among,
            self.measure,
            self.then,
            *(step for each in self.branches for step in each.steps),
        )
        return any(step >> 1 == relation for step in steps)

    def groups(self) -> list[list[Branch]]:
        """The branches but for subjects, in runs that `OR` joins."""
        groups: list[list[Branch]] = []
        for branch in self.branches:
            if branch.link != Link.SUBJECT:
                if branch.join != Join.OR or not groups:
                    groups.append([])
                groups[-1].append(branch)
        return groups

    def describe(self, graph: Graph) -> str:
        if self.is_plain:
            return " and ".join([branch.describe(graph) for branch in self.branches])
        terms = [f"* {_arrow(graph, self.among[0])} ?"] if self.among else []
        groups = self.groups()
        for group in groups:
            term = " or ".join(branch.describe(graph) for branch in group)
            is_negated = group[0].join == Join.NOT
            needs_brackets = len(group) > 1 and (is_negated or len(groups) > 1 or self.among)
            terms.append("not " * is_negated + (f"({term})" if needs_brackets else term))
        text = " and ".join(terms)
        if self.pick:
            by = "" if self.pick == Pick.COMMONEST else f" by {_measure(graph, self.measure)}"
            size = f"{self.top} " if self.top > 1 else ""
            text = f"{size}{self.pick.name.lower()}{by} of ({text})"
        if self.then != NO_STEP:
            text = f"({text}) {_arrow(graph, self.then)} ?"
        if subjects := [branch.describe(graph) for branch in self.branches if branch.link == Link.SUBJECT]:
            return f"whether {' and '.join(subjects)} fits ({text})"
        if self.ask in (Ask.SUM, Ask.AVERAGE):
            return f"{self.ask.name.lower()} of {_measure(graph, self.measure)} over ({text})"
        return (
            f"{'any' if self.ask == Ask.WHETHER else self.ask.name.lower()} of ({text})" if self.ask else text
        )


def gives_nodes(group: list[Branch]) -> bool:
    """Whether a group is a set of its own, and not only a test for the nodes of the others."""
    return group[0].join != Join.NOT and not any(branch.compares for branch in group)


def leads_to_values(graph: Graph, step: int) -> bool:
    return not step & 1 and bool(graph.schema.relations[step >> 1].kind)


def _arrow(graph: Graph, step: int) -> str:
    relation = graph.schema.relations[step >> 1]
    name = relation.names[0]
    return f"<-{name}->" if relation.mutual else f"<-{name}-" if step & 1 else f"-{name}->"


def _measure(graph: Graph, step: int) -> str:
    if leads_to_values(graph, step):
        return graph.schema.relations[step >> 1].names[0]
    return f"count(? {_arrow(graph, step)} *)"
