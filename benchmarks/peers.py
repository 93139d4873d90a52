"""Ladybug and pyoxigraph, each loaded from a file of facts by its bulk loader.

A file has head, relation and tail on each line, between tabs or, in a `.txt`, bars.
"""

import shutil
import time
from pathlib import Path
from typing import Any

import polars as pl
from data import OUT

from hoptrail.formats.sheet import name_of
from hoptrail.parallel import CORES

PEERS = ("ladybug", "ladybug-tables", "pyoxigraph")
"""Ladybug loads quickest into one table, `Fact`, whose `relation` is a number that the table
`Relation(name, number)` explains. With `ladybug-tables` each relation is a table of its own name.
Either way the nodes are `Node(name)`."""
ENTITY, RELATION = "urn:e:", "urn:r:"
_SCHEMA = {
    "Node": "CREATE NODE TABLE Node(name STRING PRIMARY KEY)",
    "Relation": "CREATE NODE TABLE Relation(name STRING PRIMARY KEY, number UINT16)",
    "Fact": "CREATE REL TABLE Fact(FROM Node TO Node, relation UINT16)",
}
_NOT_IN_IRI = {mark: f"%{ord(mark):02X}" for mark in '% <>"{}|^`\\[]#'}


def database_of(peer: str, facts: Path) -> Path:
    return OUT / f"{name_of(facts)}.{peer}"


def iri(name: str, prefix: str = ENTITY) -> str:
    return prefix + name.translate(str.maketrans(_NOT_IN_IRI))


def opened(peer: str, facts: Path) -> Any:
    """A Ladybug connection or a pyoxigraph store, read-only. Loads the facts first if they never were."""
    path = database_of(peer, facts)
    if not path.exists():
        remove(peer, facts)
        load(peer, facts)
    if peer == "pyoxigraph":
        import pyoxigraph

        return pyoxigraph.Store.read_only(str(path))
    import ladybug

    return ladybug.Connection(ladybug.Database(str(path), read_only=True))


def load(peer: str, facts: Path) -> float:
    """Returns the seconds that went into deriving Ladybug's tables, which a user may have at hand."""
    path = database_of(peer, facts)
    partial = path.with_name(f"{path.name}-partial")
    seconds = _load_oxigraph(facts, partial) if peer == "pyoxigraph" else _load_ladybug(peer, facts, partial)
    partial.replace(path)
    return seconds


def remove(peer: str, facts: Path) -> None:
    """The database, and whatever an interrupted load left."""
    name = database_of(peer, facts).name
    for each in [OUT / name, *OUT.glob(f"{name}-partial*")]:
        shutil.rmtree(each) if each.is_dir() else each.unlink(missing_ok=True)


def _separator(facts: Path) -> str:
    return "|" if ".txt" in facts.suffixes else "\t"


def _scan(facts: Path) -> pl.LazyFrame:
    schema = dict.fromkeys(("head", "relation", "tail"), pl.String)
    return pl.scan_csv(facts, separator=_separator(facts), has_header=False, quote_char=None, schema=schema)


def n_triples(facts: Path) -> Path:
    """Written once, and never timed."""
    path = database_of("nt", facts)
    if not path.exists():
        head, relation, tail = (pl.col(n).str.replace_many(_NOT_IN_IRI) for n in ("head", "relation", "tail"))
        lines = _scan(facts).select(
            pl.format(f"<{ENTITY}{{}}> <{RELATION}{{}}> <{ENTITY}{{}}> .", head, relation, tail)
        )
        lines.sink_csv(partial := path.with_suffix(".partial"), include_header=False, quote_style="never")
        partial.rename(path)
    return path


def _load_oxigraph(facts: Path, path: Path) -> float:
    import pyoxigraph

    store = pyoxigraph.Store(str(path))
    store.bulk_load(path=str(n_triples(facts)), format=pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)
    store.flush()
    return 0.0


def _load_ladybug(peer: str, facts: Path, path: Path) -> float:
    import ladybug

    start, scratch = time.perf_counter(), path.with_name(f"{path.name}-files")
    scratch.mkdir(exist_ok=True)
    frame = _scan(facts).collect()
    tables = {"Node": pl.concat([frame["head"], frame["tail"]]).unique().to_frame()}
    if peer == "ladybug":
        names = frame["relation"].unique()
        tables["Relation"] = names.to_frame().with_columns(number=pl.int_range(pl.len(), dtype=pl.UInt16))
        number = pl.col("relation").cast(pl.Enum(names)).to_physical().cast(pl.UInt16)
        tables["Fact"] = frame.select("head", "tail", number)
    else:
        parts = frame.partition_by("relation", as_dict=True, include_key=False)
        tables |= {name: rows for (name,), rows in parts.items()}
    files = {name: scratch / f"{number}.parquet" for number, name in enumerate(tables)}
    for name, file in files.items():
        tables.pop(name).write_parquet(file, compression="uncompressed")
    del frame
    derived = time.perf_counter() - start
    with ladybug.Database(str(path)) as database, ladybug.Connection(database) as connection:
        for name, file in files.items():
            connection.execute(_SCHEMA.get(name, f"CREATE REL TABLE `{name}`(FROM Node TO Node)"))
            # On two threads, Ladybug 0.22 deadlocks while it indexes some millions of keys.
            connection.set_max_threads_for_exec(1 if name == "Node" else CORES)
            connection.execute(f"COPY `{name}` FROM '{file}'")
    shutil.rmtree(scratch)
    return derived
