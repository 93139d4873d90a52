"""One set of facts, in every format and saved in many ways, must make one KB."""

import csv
import json
import sqlite3
from datetime import date

import networkx
import pandas
import polars as pl
import pyoxigraph
import pytest
import xlsxwriter

import hoptrail
from hoptrail import HoptrailError
from hoptrail.graph.unpacking import stated_facts

PLAYERS = [
    ("Zoë Adler", "Falcon, F.C.", 1200.5, date(1998, 2, 1)),
    ("李娜", "Falcon, F.C.", 23, date(2001, 12, 25)),
    ("Bo Lund", "Heron", 15000, date(1995, 7, 4)),
]
CLUBS = [("Falcon, F.C.", "北京"), ("Heron", "里斯本")]
HEADERS = {"players": ("name", "club", "pay", "born"), "clubs": ("name", "city")}
TABLES = {"players": PLAYERS, "clubs": CLUBS}
FACTS = [
    (row[0], relation, value)
    for table, rows in TABLES.items()
    for row in rows
    for relation, value in zip(HEADERS[table][1:], row[1:], strict=True)
]
TEXTS = [tuple(map(str, fact)) for fact in FACTS]
ENTITIES = sorted({end for head, _, tail in FACTS for end in (head, tail) if isinstance(end, str)})
LINKS = [fact for fact in FACTS if fact[2] in ENTITIES]
VALUES = [fact for fact in FACTS if fact[2] not in ENTITIES]


def contents(kb):
    """Each fact by name, with the kind and the value of its tail."""
    graph = kb.names.graph
    values = graph.segments[0].values
    return sorted(
        (
            graph.identify(head)[1],
            graph.schema.relations[relation].names[0],
            graph.identify(tail)[1],
            graph.kind(tail),
            str(values[tail]),
        )
        for head, relation, tail in stated_facts(graph)["head", "relation", "tail"].iter_rows()
    )


def delimited(path, rows, delimiter=",", encoding="utf-8", **options):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter, **options).writerows(rows)
    return path


def workbook(path, sheets, margin=0):
    with xlsxwriter.Workbook(path, {"default_date_format": "d-mmm-yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if margin:
                sheet.merge_range(0, margin, 0, margin + len(rows[0]) - 1, "Season 2024")
            for number, row in enumerate(rows, margin):
                sheet.write_row(number, margin, row)
    return path


def german(value):
    if isinstance(value, date):
        return value.strftime("%d.%m.%Y")
    return value if isinstance(value, str) else f"{value:,}".translate(str.maketrans(",.", ".,"))


def american(value):
    if isinstance(value, date):
        return f"{value.month}/{value.day}/{value.year}"
    return f" {value} " if isinstance(value, str) else f"{value:,}"


def tables(folder, spell=str, above=(), **options):
    return [
        delimited(
            folder / f"{name}.csv", [*above, HEADERS[name], *(map(spell, row) for row in rows)], **options
        )
        for name, rows in TABLES.items()
    ]


def rdf(folder, suffix):
    def iri(name):
        return pyoxigraph.NamedNode(
            f"http://example.org/{ENTITIES.index(name) if name in ENTITIES else name}"
        )

    def term(value):
        if isinstance(value, date):
            return pyoxigraph.Literal(
                str(value), datatype=pyoxigraph.NamedNode("http://www.w3.org/2001/XMLSchema#date")
            )
        return iri(value) if isinstance(value, str) else pyoxigraph.Literal(value)

    label = pyoxigraph.NamedNode("http://www.w3.org/2000/01/rdf-schema#label")
    triples = [pyoxigraph.Triple(iri(head), iri(relation), term(tail)) for head, relation, tail in FACTS]
    triples += [
        pyoxigraph.Triple(iri(name), label, pyoxigraph.Literal(name, language="en")) for name in ENTITIES
    ]
    path = folder / f"facts.{suffix}"
    path.write_bytes(pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.from_extension(suffix)))
    return path


def network():
    graph = networkx.MultiDiGraph()
    graph.add_nodes_from((number, {"name": name}) for number, name in enumerate(ENTITIES))
    for head, relation, tail in LINKS:
        graph.add_edge(ENTITIES.index(head), ENTITIES.index(tail), type=relation)
    for head, relation, value in VALUES:
        graph.nodes[ENTITIES.index(head)][relation] = str(value) if isinstance(value, date) else value
    return graph


def graphml(folder):
    networkx.write_graphml(network(), folder / "facts.graphml")
    return folder / "facts.graphml"


def neo4j(folder):
    rows = {name: rest for name, _, *rest in PLAYERS}
    nodes = [(number, name, *rows.get(name, ("", ""))) for number, name in enumerate(ENTITIES)]
    edges = [(ENTITIES.index(head), ENTITIES.index(tail), relation) for head, relation, tail in LINKS]
    return [
        delimited(folder / "nodes.csv", [(":ID", "name", "pay:float", "born:date"), *nodes]),
        delimited(folder / "edges.csv", [(":START_ID", ":END_ID", ":TYPE"), *edges]),
    ]


def sqlite(folder):
    database = sqlite3.connect(folder / "league.db")
    database.execute("create table clubs (id integer primary key, name, city)")
    database.execute(
        "create table players (id integer primary key, name, club references clubs, pay real, born)"
    )
    database.executemany("insert into clubs values (null, ?, ?)", CLUBS)
    rows = [(name, 1 + (club == "Heron"), pay, str(born)) for name, club, pay, born in PLAYERS]
    database.executemany("insert into players values (null, ?, ?, ?, ?)", rows)
    database.commit()
    database.close()
    return folder / "league.db"


def frames(library):
    return {
        name: library.DataFrame(
            {
                heading: [float(row[n]) if heading == "pay" else row[n] for row in rows]
                for n, heading in enumerate(HEADERS[name])
            }
        )
        for name, rows in TABLES.items()
    }


def parquet(folder, named):
    for name, frame in named.items():
        frame.write_parquet(folder / f"{name}.parquet")
    return sorted(folder.glob("*.parquet"))


def json_file(path, text):
    path.write_text(text)
    return path


def headed():
    return {name: [HEADERS[name], *rows] for name, rows in TABLES.items()}


RECORDS = [dict(zip(("subject", "predicate", "object"), fact, strict=True)) for fact in TEXTS]
SOURCES = {
    "csv": lambda folder: delimited(folder / "f.csv", TEXTS),
    "tsv": lambda folder: delimited(folder / "f.tsv", TEXTS, "\t"),
    "utf-16": lambda folder: delimited(folder / "f.txt", TEXTS, "\t", "utf-16"),
    "gbk": lambda folder: delimited(folder / "f.csv", TEXTS, encoding="gb18030"),
    "reordered": lambda folder: delimited(
        folder / "f.csv",
        [("Target", "Source", "Type"), *((t, h, r) for h, r, t in TEXTS)],
        encoding="utf-8-sig",
    ),
    "german": lambda folder: delimited(folder / "f.csv", [map(german, fact) for fact in FACTS], ";"),
    "american": lambda folder: delimited(folder / "f.csv", [map(american, fact) for fact in FACTS]),
    "jsonl": lambda folder: json_file(folder / "f.jsonl", "\n".join(map(json.dumps, RECORDS))),
    "json": lambda folder: json_file(folder / "f.json", json.dumps(RECORDS, indent=2)),
    "xlsx": lambda folder: workbook(folder / "f.xlsx", {"Sheet1": FACTS}),
    "parquet": lambda folder: parquet(folder, {"f": pl.DataFrame(RECORDS)}),
    **{
        suffix: lambda folder, suffix=suffix: rdf(folder, suffix)
        for suffix in ("nt", "nq", "ttl", "rdf", "jsonld")
    },
    "graphml": graphml,
    "neo4j": neo4j,
    "networkx": lambda _: network(),
    "generator": lambda _: (fact for fact in FACTS),
    "pandas": lambda _: pandas.DataFrame(FACTS),
    "polars": lambda _: pl.DataFrame(RECORDS),
    "tables": tables,
    "tables-german": lambda folder: tables(folder, german, [("Saison 2024",), ()], delimiter=";"),
    "tables-american": lambda folder: tables(folder, american, quoting=csv.QUOTE_ALL),
    "tables-xlsx": lambda folder: workbook(folder / "league.xlsx", headed()),
    "tables-xlsx-titled": lambda folder: workbook(folder / "league.xlsx", headed(), margin=2),
    "tables-parquet": lambda folder: parquet(folder, frames(pl)),
    "tables-pandas": lambda _: frames(pandas),
    "sqlite": sqlite,
}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    found = contents(hoptrail.build(TEXTS, tmp_path_factory.mktemp("clean") / "kb", train=False))
    assert [fact[:3] for fact in found] == sorted(TEXTS)
    assert ("Zoë Adler", "pay", "1200.5", 1, "1200.5") in found
    return found


@pytest.mark.parametrize("name", SOURCES)
def test_every_format_gives_the_same_graph(tmp_path, expected, name):
    key = "name" if name.startswith("tables") else ()
    kb = hoptrail.build(SOURCES[name](tmp_path), tmp_path / "kb", key=key, train=False)
    assert contents(kb) == expected
    assert [len(kb.names.nodes(each)) for each in ENTITIES] == [1] * len(ENTITIES)


@pytest.mark.parametrize("name", ["xlsx", "parquet", "ttl", "rdf", "jsonld", "json", "graphml", "sqlite"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name):
    source = SOURCES[name](tmp_path)
    path = source[0] if isinstance(source, list) else source
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 1])
    with pytest.raises(HoptrailError, match=path.name):
        hoptrail.build(path, tmp_path / "kb", train=False)
