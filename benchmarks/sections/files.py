"""One generated graph, saved in each format that `build` reads."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import networkx
import polars as pl
import pyoxigraph
import synthetic

_RDF = ("nt", "ttl", "rdf", "jsonld")
_COLUMNS_OF_A_TABLE = 10


def facts_of(millions: float) -> pl.DataFrame:
    return pl.concat(synthetic.chunks(int(millions * 10**6)))


def write_all(millions: float, folder: Path) -> None:
    facts = facts_of(millions)
    nodes = pl.concat([facts["head"], facts["tail"]]).unique(maintain_order=True)
    numbered = facts.with_columns(pl.col("head", "tail").replace_strict(nodes, range(len(nodes))))
    facts.write_csv(folder / "facts.tsv", separator="\t", include_header=False, quote_style="never")
    (folder / "facts.csv.gz").write_bytes(gzip.compress(facts.write_csv().encode(), 1))
    facts.write_ndjson(folder / "facts.jsonl")
    facts.write_parquet(folder / "facts.parquet")
    facts.write_excel(folder / "facts.xlsx")
    _write_rdf(nodes, numbered, folder)
    networkx.write_graphml(network(facts), folder / "facts.graphml")
    pl.DataFrame({":ID": range(len(nodes)), "name": nodes}).write_csv(folder / "nodes.csv")
    edges = numbered.rename({"head": ":START_ID", "relation": ":TYPE", "tail": ":END_ID"})
    edges.write_csv(folder / "edges.csv")
    _write_tables(facts, folder)
    _write_assertions(facts, folder / "assertions.csv")


def network(facts: pl.DataFrame) -> networkx.MultiDiGraph:
    edges = ((head, tail, {"relation": relation}) for head, relation, tail in facts.iter_rows())
    return networkx.MultiDiGraph(edges)


def _write_rdf(nodes: pl.Series, numbered: pl.DataFrame, folder: Path) -> None:
    """Numbered entities, each with a label."""
    label = pyoxigraph.NamedNode("http://www.w3.org/2000/01/rdf-schema#label")

    def iri(name: object) -> pyoxigraph.NamedNode:
        return pyoxigraph.NamedNode(f"http://example.org/{name if isinstance(name, str) else f'e{name}'}")

    triples = [pyoxigraph.Triple(*map(iri, fact)) for fact in numbered.iter_rows()]
    triples += [pyoxigraph.Triple(iri(at), label, pyoxigraph.Literal(name)) for at, name in enumerate(nodes)]
    for suffix in _RDF:
        pyoxigraph.serialize(triples, folder / f"facts.{suffix}")


def _write_tables(facts: pl.DataFrame, folder: Path) -> None:
    """As many cells as there are facts, in a row for each thing."""
    count = len(facts) // _COLUMNS_OF_A_TABLE
    things = pl.DataFrame({"name": facts["head"].unique(maintain_order=True).head(count)})
    for relation in synthetic.RELATIONS[:_COLUMNS_OF_A_TABLE]:
        tails = facts.filter(pl.col("relation") == relation.name)["tail"]
        things = things.with_columns(tails.sample(count, with_replacement=True, seed=0).alias(relation.name))
    things.write_csv(folder / "things.csv")
    with closing(sqlite3.connect(folder / "things.db")) as database, database:
        database.execute(f"create table things (name primary key, {', '.join(things.columns[1:])})")
        database.executemany(
            f"insert into things values ({','.join('?' * things.width)})", things.iter_rows()
        )


def _write_assertions(facts: pl.DataFrame, path: Path) -> None:
    head, tail = (
        "/c/en/" + pl.col(end).str.to_lowercase().str.replace_all(r"\W+", "_") for end in ("head", "tail")
    )
    relation = "/r/" + pl.col("relation")
    uri = pl.format("/a/[{}/,{}/,{}/]", relation, head, tail)
    rows = facts.select(a=uri, r=relation, h=head, t=tail, details=pl.lit('{"weight": 1.0}'))
    rows.write_csv(path, separator="\t", include_header=False, quote_style="never")
