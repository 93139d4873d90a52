"""Questions that compare the choices with each other: which of these is the highest?"""

from typing import TYPE_CHECKING

import numpy as np

from hoptrail.choosing.case import Case
from hoptrail.choosing.conventions import proper_places, without_pointer
from hoptrail.choosing.matching import Proofs, nodes_named
from hoptrail.choosing.scoring import Scorer
from hoptrail.choosing.stated import Stated
from hoptrail.choosing.terms import is_chinese, is_graded
from hoptrail.linking.names import Names
from hoptrail.retrieval.execute import MAX_EDGES_PER_STEP, execute
from hoptrail.retrieval.measures import measure
from hoptrail.retrieval.members import Members
from hoptrail.retrieval.reading import NO_STEP, Branch, Join, Link, Pick

if TYPE_CHECKING:
    from hoptrail.runtime.answerer import Answerer


def find_extreme(paths: "Answerer", scorer: Scorer, names: Names, case: Case) -> Stated | None:
    """None unless the facts give every choice's measure: one that they lack might be the largest."""
    if case.affirmed is not None or not any(map(is_graded, case.words)):
        return None
    graph, places = names.graph, proper_places(case)
    rivals = {place: nodes_named(names, case, case.choices[place]) for place in places}
    if len(rivals) < 2 or not all(rivals.values()):
        return None
    question = without_pointer(case.question)
    stem, pair = question.rstrip("?？.。:： "), [graph.identify(rivals[place][0])[0] for place in places[:2]]
    naming_two = "{}，[{}]还是[{}]？" if is_chinese(case.words) else "{}, [{}] or [{}]?"
    if not (read := paths.read(question) or paths.read(naming_two.format(stem, *pair))):
        return None
    reading, confidence = read
    conditions = tuple(each for each in reading.branches if each.link != Link.SELF)
    is_one_extreme = reading.pick in (Pick.LARGEST, Pick.SMALLEST) and reading.top == 1
    if not is_one_extreme or reading.ask or reading.then != NO_STEP:
        return None
    if question == case.question and (conditions or len(places) < len(case.choices)):
        return None  # "the oldest at Porto" is one person, among the choices or not
    nodes = sorted({node for own in rivals.values() for node in own})
    measures = measure(graph, Members.of(nodes), reading.measure, MAX_EDGES_PER_STEP)
    measured = set(measures.members.nodes[measures.places].tolist())
    if any(len(measured.intersection(own)) != 1 for own in rivals.values()):
        return None
    either = [
        Branch(node, (), link=Link.SELF, join=Join.OR if at else Join.AND)
        for at, node in enumerate(sorted(measured))
    ]
    outcome = execute(graph, reading._replace(branches=(*conditions, *either), among=()))
    proofs: Proofs = {
        place: [scorer.cited(outcome.evidence(row))]
        for place, own in rivals.items()
        for row in np.flatnonzero(np.isin(outcome.nodes, own)).tolist()
        if outcome.evidence(row)
    }
    return Stated(proofs, confidence, outcome.reading.describe(graph)) if proofs else None
