"""`build --no-train` from each format."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sections.cases import INPUTS, Case, Cell, command, peak_megabytes, seconds, size_name

CORNER = "From"
SIZES = (0.01, 0.2)

_FILES = {
    "TSV": "facts.tsv",
    "CSV, gzipped": "facts.csv.gz",
    "JSON Lines": "facts.jsonl",
    "Parquet": "facts.parquet",
    "a workbook": "facts.xlsx",
    "a table of things": "things.csv",
    "SQLite": "things.db",
    "N-Triples": "facts.nt",
    "Turtle": "facts.ttl",
    "RDF/XML": "facts.rdf",
    "JSON-LD": "facts.jsonld",
    "GraphML": "facts.graphml",
    "Neo4j's files": "nodes.csv edges.csv",
    "ConceptNet's assertions": "assertions.csv",
}
_OBJECTS = ("a polars frame", "a list of triples", "a networkx graph")


def files_of(millions: float) -> Path:
    return INPUTS / f"files-{size_name(millions)}"


def prepare() -> None:
    for millions in SIZES:
        if not (folder := files_of(millions)).exists():
            from sections.files import write_all

            shutil.rmtree(draft := folder.with_suffix(".partial"), ignore_errors=True)
            draft.mkdir(parents=True)
            write_all(millions, draft)
            draft.rename(folder)
    _by_command("TSV", SIZES[0])  # a first build compiles its kernels


def cases() -> Iterator[Case]:
    for measure, names in ((_by_command, _FILES), (_in_python, _OBJECTS)):
        for name in names:
            for millions in SIZES:
                yield Case(f"{name}, {size_name(millions)}", partial(measure, name, millions))


def _by_command(name: str, millions: float) -> list[Cell]:
    files = [files_of(millions) / each for each in _FILES[name].split()]
    key = ["--key", "name"] * (files[0].name == "things.csv")
    with tempfile.TemporaryDirectory() as folder:
        took = seconds(command, "build", *files, *key, "-o", Path(folder, "kb"), "--no-train")
    return _cells(name, "CLI", millions, took)


def _in_python(name: str, millions: float) -> list[Cell]:
    import polars as pl

    import hoptrail

    facts = pl.read_parquet(files_of(millions) / "facts.parquet")
    if name == "a list of triples":
        facts = facts.rows()
    elif name == "a networkx graph":
        from sections.files import network

        facts = network(facts)
    with tempfile.TemporaryDirectory() as folder:
        took = seconds(hoptrail.build, facts, Path(folder, "kb"), train=False)
    return _cells(name, "Python", millions, took)


def _cells(name: str, interface: str, millions: float, took: float) -> list[Cell]:
    size = size_name(millions)
    figures = {"Interface": interface, f"{size}: s": f"{took:.1f}", f"{size}: MB": peak_megabytes(interface)}
    return [(name, column, str(figure)) for column, figure in figures.items()]
