"""Answers in users' terms: ids, names, and the file and line of each fact."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hoptrail.graph.graph import Graph
from hoptrail.results import Answer, Fact
from hoptrail.retrieval.execute import CitedFact


class Finding(NamedTuple):
    node: int
    score: float
    inferred: bool
    facts: Sequence[CitedFact]


def cite(graph: Graph, files: Sequence[str], findings: Iterable[Finding]) -> list[Answer]:
    relations = graph.schema.relations
    described: dict[int, tuple[Fact, Fact, tuple[str, int]]] = {}  # chains share their first facts
    answers = []
    for node, score, inferred, facts in findings:
        answer = Answer(*graph.identify(node), score, inferred, [], [], [])
        for head, relation, tail, citation in facts:
            if citation not in described:
                (head_id, head_label), (tail_id, tail_label) = graph.identify(head), graph.identify(tail)
                file, row = graph.source(citation)
                described[citation] = (
                    (head_id, relations[relation].id, tail_id),
                    (head_label, relations[relation].names[0], tail_label),
                    (files[file], row),
                )
            ids, labels, source = described[citation]
            answer.evidence.append(ids)
            answer.evidence_labels.append(labels)
            answer.sources.append(source)
        answers.append(answer)
    return answers
