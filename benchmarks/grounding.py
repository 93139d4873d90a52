"""Concepts and subgraphs on ConceptNet: python benchmarks/grounding.py [concepts] [graphs] [speed]

The node vectors and the fine-tuned T5 are kept in the user's cache, so only a first run is slow.
"""

import gc
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from statistics import fmean

import data
import numpy as np

import hoptrail
from hoptrail.choosing.terms import terms
from hoptrail.folder import is_kb, read_manifest
from hoptrail.formats.choices import ChoiceExample, read_choices
from hoptrail.formats.in_house import in_house_split
from hoptrail.graph.graph import Graph
from hoptrail.grounding.candidates import kept_phrases
from hoptrail.grounding.grounder import Grounder, PairGraph, prepare
from hoptrail.grounding.kernels import CHOICE, QUESTION
from hoptrail.grounding.settings import GroundingSettings
from hoptrail.linking.names import Names
from hoptrail.words import split_words

PARSER = GroundingSettings(concepts="parser")
PASSES = 3


@cache
def conceptnet() -> Names:
    root = data.OUT / "conceptnet.kb"
    if not is_kb(root):
        hoptrail.build(data.DATA / "conceptnet/conceptnet-en.tsv.gz", root, train=False)
    return Names(Graph(read_manifest(root).segment_folders(root)))


@cache
def questions(split: str) -> list[ChoiceExample]:
    examples = read_choices(data.DATA.glob(f"csqa/{split}_rand_split.jsonl*"), need_answers=True)
    if split == "train":
        return in_house_split(examples, data.DATA / "csqa/inhouse_split_qids.txt")[0]
    return examples


@cache
def prepared(concepts: str):
    folder = data.OUT / f"grounding-{concepts}"
    prepare(conceptnet(), questions("train"), GroundingSettings(concepts=concepts), 42, folder)
    return folder


def grounder(settings: GroundingSettings) -> Grounder:
    return Grounder(prepared("t5" if settings.concepts == "t5" else "parser"), conceptnet(), settings)


def timed(work: Callable[[], object], count: int) -> tuple[object, float]:
    """What `work` gives, and its CPU time in ms for each of `count`."""
    gc.disable()  # one pass over networkx's graph would take longer than the work
    start = time.process_time()
    result, seconds = work(), time.process_time() - start
    gc.enable()
    return result, 1000 * seconds / count


def table(heading: str, rows: list[list[str]]) -> None:
    columns = heading.split("|")
    for row in (columns, ["---"] * len(columns), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def lemmas(phrase: str) -> tuple[str, ...]:
    return tuple(terms(split_words(phrase)))


def concepts(count: int = 200) -> None:
    """Each method's kept phrases against the targets of dev questions, which T5 has not seen."""
    from hoptrail.grounding.t5_training import target_of

    examples, rows, targets = data.sample(questions("dev"), count), [], []
    asked = [(each.question, ()) for each in examples]
    for method in ("parser", "dictionary", "t5"):
        settings = GroundingSettings(concepts=method)
        own = grounder(settings)
        own.candidates([("Which loud dogs would be warming up?", ())])
        found, together = timed(lambda own=own: own.candidates(asked), count)
        _, alone = timed(lambda own=own: [own.candidates([each]) for each in asked[:20]], 20)
        pairs = list(zip(examples, found, strict=True))
        targets = targets or [set(map(lemmas, target_of(each.concept, its.question))) for each, its in pairs]
        kept = [{lemmas(phrase.text) for phrase in kept_phrases(its.question, settings)} for its in found]
        shared = sum(len(ours & target) for ours, target in zip(kept, targets, strict=True))
        recall = fmean(lemmas(each.concept) in ours for each, ours in zip(examples, kept, strict=True))
        first = fmean(
            [lemmas(each.concept)] == [lemmas(p.text) for p in its.question[:1]] for each, its in pairs
        )
        shares = (shared / sum(map(len, kept)), shared / sum(map(len, targets)), recall, first)
        figures = (fmean(map(len, kept)), *(100 * share for share in shares), together, alone)
        rows.append([method, *(f"{figure:.1f}" for figure in figures)])
    table("Method|Phrases|Precision|Recall|Concept kept|Concept first|ms, batched|ms, alone", rows)


def joined(graph: PairGraph) -> list[bool]:
    """Whether one fact, two at most, or any number lead from the question to the choice."""
    links = np.eye(len(graph.nodes), dtype=bool)
    links[graph.facts[:, 0], graph.facts[:, 2]] = links[graph.facts[:, 2], graph.facts[:, 0]] = True
    ends = np.ix_(graph.roles == QUESTION, graph.roles >= CHOICE)
    return [np.linalg.matrix_power(links, steps)[ends].any() for steps in (1, 2, len(links))]


def graphs(count: int = 400) -> None:
    """How often right and wrong choices are joined to the question, on training questions."""
    examples, rows = questions("train")[:count], []
    found = grounder(PARSER).candidates([(each.question, each.choices) for each in examples])
    is_right = np.array([at == each.answer for each in examples for at in range(len(each.choices))])
    changes = {"alignment": (0.8,), "edges": (0.25, 0.45), "components": ("largest",), "pruning": (False,)}
    for change in [{}, *({name: value} for name, values in changes.items() for value in values)]:
        own = grounder(replace(PARSER, **change))
        pairs = [graph for seeds in own.seeds(found) for graph in own.subgraphs(seeds)]
        links = 100 * np.array([joined(graph) for graph in pairs])
        shares = zip(links[is_right].mean(axis=0), links[~is_right].mean(axis=0), strict=True)
        sizes = (fmean(len(graph.nodes) for graph in pairs), fmean(len(graph.facts) for graph in pairs))
        label = ", ".join(f"`{name}={value}`" for name, value in change.items()) or "defaults"
        cells = [
            *(f"{size:.1f}" for size in sizes),
            *(f"{right:.0f} / {wrong:.0f}" for right, wrong in shares),
        ]
        rows.append([label, *cells])
    table("Settings|Nodes|Facts|Joined by 1 fact, right / wrong|By 2 or fewer|At all", rows)


def speed(count: int = 100) -> None:
    """The others have no limit at hubs, so ours does without it here."""
    from subgraph_rivals import WithNetworkx, WithPyg, as_lists, stated_facts

    from hoptrail.grounding.space import Space

    settings, graph = replace(PARSER, hub_limit=1_000_000), conceptnet().graph
    own = grounder(settings)
    seeds = own.concepts([(each.question, each.choices) for each in questions("dev")[:count]])
    grounder(settings).subgraphs(seeds[0])  # loads the kernels

    def run(extractor, share: int = 1) -> tuple[list, float]:
        some = seeds[: count // share]
        return timed(lambda: [pair for each in some for pair in extractor.subgraphs(each)], 5 * len(some))

    # The others are handed a filtered graph. Ours filters as it goes, which only its first pass pays for.
    ours, first_time = run(own)
    our_time = min(run(own)[1] for _ in range(PASSES))
    times = {"hoptrail": our_time, "hoptrail, first pass": first_time}
    codes = Space(prepared("parser") / "vectors", graph).codes
    for name, kind, share in (("networkx", WithNetworkx, 1), ("PyTorch Geometric", WithPyg, 10)):
        gc.disable()
        rival = kind(graph.schema, stated_facts(graph), codes, settings)
        theirs, times[name] = min((run(rival, share) for _ in range(PASSES)), key=lambda each: each[1])
        assert theirs == [as_lists(pair) for pair in ours[: len(theirs)]], f"{name} gave other subgraphs"
    rows = [[name, f"{each:.3f}", f"{each / our_time:.1f}"] for name, each in times.items()]
    table("Library|ms a pair|Times as long", rows)


if __name__ == "__main__":
    cases = {case.__name__: case for case in (concepts, graphs, speed)}
    if unknown := set(sys.argv[1:]) - set(cases):
        raise SystemExit(f"There is no case {min(unknown)!r}; choose from {', '.join(cases)}.")
    for wanted in sys.argv[1:] or cases:
        cases[wanted]()
