"""Answers in users' terms: ids, names, and the file and line of each fact."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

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
    findings = list(findings)
    nodes = {node for each in findings for head, _, tail, _ in each.facts for node in (head, tail)}
    nodes.update(each.node for each in findings)
    named = dict(
        zip(nodes, zip(*graph.identify_all(np.array(list(nodes), np.int32)), strict=True), strict=True)
    )
    described: dict[int, tuple[Fact, Fact, tuple[str, int]]] = {}  # chains share their first facts
    answers = []
    for node, score, inferred, facts in findings:
        answer = Answer(*named[node], score, inferred, [], [], [])
        for head, relation, tail, citation in facts:
            if citation not in described:
                (head_id, head_label), (tail_id, tail_label) = named[head], named[tail]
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
