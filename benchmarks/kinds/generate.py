"""Questions of many kinds over three public graphs, with gold answers computed by SPARQL."""

import gzip
import json
import os
import random
import sys
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path
from string import Template

import pyoxigraph

HERE = Path(__file__).resolve().parent
DATA = Path(os.environ.get("HOPTRAIL_DATA", HERE.parents[2] / "shared" / "data"))
QUERIES = tomllib.loads((HERE / "queries.toml").read_text(encoding="utf-8"))
UNANSWERABLE = {"absent-name", "absent-relation", "absent-fact", "chatter", "inexpressible"}
TRIES = 300


def rows(path, separator):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [[cell.strip() for cell in line.split(separator)] for line in file]


class Graph:
    """A graph in pyoxigraph. Entities are `<e:index>`, and `:n` leads from a numeric one to its value."""

    def __init__(self, name):
        self.spec = spec = QUERIES[name]
        facts = rows(DATA / name / spec["file"], spec["separator"])
        self.ids = sorted({each for head, _, tail in facts for each in (head, tail)})
        self.iri = iri = {each: f"<e:{place}>" for place, each in enumerate(self.ids)}
        self.numbers = {each for each in self.ids if each.isdecimal()}
        lines = [f"{iri[head]} <r:{relation}> {iri[tail]} ." for head, relation, tail in facts]
        lines += [f"{iri[each]} <r:n> {int(each)} ." for each in self.numbers]
        self.store = pyoxigraph.Store()
        self.store.load("\n".join(lines), pyoxigraph.RdfFormat.TURTLE)
        self.select = cache(self._select)

        if "labels" in spec:
            labels = dict(rows(DATA / name / spec["labels"], "\t"))
            self.names = {each: labels.get(each, each).strip() for each in self.ids}
        else:
            self.names = {each: each.replace("_", " ") for each in self.ids}
        self.nouns = spec.get("nouns", {})
        self.merged = {each for where in spec.get("merged", []) for each in self.find(where)}
        holders = Counter(name.lower() for name in self.names.values())
        clear = {each for each, name in self.names.items() if holders[name.lower()] == 1} | set(self.nouns)
        clear -= self.merged | self.numbers | set(spec.get("skip", []))
        chance = random.Random(name)
        self.absent = set()
        for where, count in spec.get("absent", []):
            self.absent |= set(chance.sample(sorted(self.find(where) & clear), count))
        self.present = clear - self.absent

    def _select(self, query):
        """The first column, sorted: ids for entities, and numbers for literals."""
        terms = (row[0] for row in self.store.query(query, prefixes={"": "r:"}))
        return sorted(
            self.ids[int(term.value[2:])] if type(term) is pyoxigraph.NamedNode else json.loads(term.value)
            for term in terms
        )

    def find(self, where):
        return set(self.select(f"SELECT DISTINCT ?x {{ {where} }}"))

    def bind(self, text, slots):
        return Template(text).substitute({slot: self.iri.get(each, each) for slot, each in slots.items()})

    def neighbours(self, entity):
        iri = self.iri[entity]
        return self.find(f"{{ {iri} ?r ?x }} UNION {{ ?x ?r {iri} }} FILTER isIRI(?x)")

    def distance(self, start, end, avoid=frozenset()):
        """The length of the shortest undirected chain of facts, or None beyond 3."""
        near, far = self.neighbours(start) - avoid, self.neighbours(end) - avoid
        if end in near:
            return 1
        if near & far:
            return 2
        near, far = sorted((near, far), key=len)
        return 3 if any(self.neighbours(each) & far for each in near) else None


load = cache(Graph)


def draw(graph, fill, allowed, chance):
    """Distinct fillers for the slots, in order; None at a dead end."""
    slots = {}
    for slot, source in fill.items():
        if isinstance(source, str):
            choices = graph.select(f"SELECT ?x {{ {graph.bind(source, slots)} }}")
        else:
            choices = source if isinstance(source, list) else range(source["from"], source["to"] + 1)
        if allowed is graph.absent:
            choices = [each for each in choices if each in allowed]
        filler = chance.choice(choices) if choices else None
        if filler in slots.values() or not (isinstance(filler, int) or filler in allowed):
            return None
        slots[slot] = filler
    return slots


def gold(graph, kind, pattern, slots):
    """The gold fields; None where these fillers would make an empty, trivial or unclear question."""
    where, keep = (graph.bind(pattern.get(part, ""), slots) for part in ("where", "keep"))
    result = pattern.get("result", "list")
    if kind in UNANSWERABLE:
        return None if where and graph.find(where) else {"answers": []}
    if kind == "yes-no":
        return {"value": bool(graph.store.query(f"ASK {{ {where} }}", prefixes={"": "r:"}))}
    if kind == "facts":
        return {"answers": sorted(graph.neighbours(slots["a"]))}
    if kind == "connection":
        ends = [slots["a"], slots["b"]]
        distances = {graph.distance(*ends), graph.distance(*ends, avoid=graph.numbers)}
        return {"ends": ends, "distance": pattern["distance"]} if distances == {pattern["distance"]} else None

    body = f"{{ {where} }} {keep}"
    candidates, kept = graph.find(where), graph.find(body)
    if not kept or (keep and kept == candidates) or ("/:n" in body and candidates & graph.merged):
        return None
    if result == "list":
        return {"answers": sorted(kept)}
    found = graph.select(Template(QUERIES["results"][result]).substitute(body=body))
    if result == "count":
        return {"value": found[0]}
    if result in ("sum", "average"):
        return {"value": found[0]} if len(kept) > 1 else None
    return {"answers": found} if len(found) < len(kept) else None


def words(graph, slots):
    """What each slot says. A common noun is in lower case, and `{slots}` is the plural of `{slot}`."""
    said = {slot: graph.names.get(each, each) for slot, each in slots.items()}
    for slot, each in slots.items():
        if each in graph.nouns:
            said |= {slot: said[slot].lower(), f"{slot}s": graph.nouns[each]}
    return said


def of_kind(graph, kind, wordings, chance):
    """The wordings take turns until there are enough questions, or none can give a new one."""
    turns = [(name, wording) for name, own in wordings.items() for wording in own]
    chance.shuffle(turns)
    turns = [(*turn, kind != "yes-no" or place % 2 == 0) for place, turn in enumerate(turns)]
    allowed = graph.absent if kind == "absent-name" else graph.present
    made = {}
    while turns and len(made) < (100 if kind in UNANSWERABLE else 60):
        name, wording, truth = turns.pop(0)
        pattern = {} if kind == "chatter" else graph.spec[kind][name]
        fill = pattern.get("fill", {}) | ({} if truth else pattern["false"])
        for _ in range(TRIES if fill else 1):
            slots = draw(graph, fill, allowed, chance)
            fields = None if slots is None else gold(graph, kind, pattern, slots)
            if fields is None or (kind == "yes-no" and fields["value"] != truth):
                continue
            text = wording.format(**words(graph, slots))
            text = text.lower() if kind == "absent-name" and len(made) % 3 == 0 else text
            if text not in made:
                made[text] = {"question": text, "kind": kind, "pattern": name, **fields}
                turns.append((name, wording, kind != "yes-no" or not truth))
                break
    return list(made.values())


def questions(graph, split):
    file = tomllib.loads((HERE / f"{split}.toml").read_text(encoding="utf-8"))
    wordings = file[graph] | ({"chatter": file["chatter"]} if "absent" in QUERIES[graph] else {})
    return [
        question
        for kind, own in wordings.items()
        for question in of_kind(load(graph), kind, own, random.Random(f"{graph} {split} {kind}"))
    ]


def absent_entities(graph):
    """The entities to remove from the graph before asking the kind "absent-name"."""
    return set(load(graph).absent)


if __name__ == "__main__":
    for each in questions(*sys.argv[1:]):
        print(json.dumps(each, ensure_ascii=False))
