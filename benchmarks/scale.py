"""Builds of synthetic graphs beside the peers' bulk loads, each in a process of its own. Prints Markdown.

    python benchmarks/scale.py 10                   # millions of facts; with both peers
    python benchmarks/scale.py 10 100 --peers       # with none

Run it on an idle machine. The KBs and the peers' databases stay in benchmarks/out; see peers.py.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import peers
import synthetic

from hoptrail.folder import read_manifest

_LOAD = "import pathlib, sys, peers; print(peers.load(sys.argv[1], pathlib.Path(sys.argv[2])))"
# Inputs are made in other processes too, since a child's peak memory starts from its parent's.
_CONVERT = "import pathlib, sys, peers; peers.n_triples(pathlib.Path(sys.argv[1]))"


def measured(*arguments: object) -> tuple[float, float, float, str]:
    """Of a Python process: wall seconds, CPU seconds, peak GB with mapped pages, and what it printed."""
    began, command = time.perf_counter(), [sys.executable, *map(str, arguments)]
    paths = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": paths}
    environment.pop("POLARS_MAX_THREADS", None)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak, output


def gigabytes(path: Path) -> float:
    return sum(each.stat().st_size for each in [path, *path.rglob("*")] if each.is_file()) / 1e9


def build(facts: Path) -> tuple[float, float, float, float]:
    """Into a new folder, so that deleting an old graph is not timed. An earlier KB, with its model, stays."""
    kb, fresh = facts.with_suffix(".kb"), facts.with_suffix(".fresh.kb")
    shutil.rmtree(fresh, ignore_errors=True)
    figures = measured("-m", "hoptrail", "build", facts, "-o", fresh, "--no-train")[:3]
    size = gigabytes(read_manifest(fresh).segment_folders(fresh)[0])
    shutil.rmtree(fresh) if kb.exists() else fresh.rename(kb)
    return *figures, size


def warm(path: Path) -> None:
    """Every loader finds its input in the page cache, and no earlier writing still under way."""
    with path.open("rb") as file:
        while file.read(1 << 24):
            pass
    os.sync()


def main(sizes: list[float], rivals: list[str]) -> None:
    measured(synthetic.__file__, 1, *sizes)
    build(synthetic.path_of(1))  # numba compiles once for all later runs
    print("| Facts | Loader | Wall, s | Against hoptrail | CPU, s | Peak memory, GB | On disk, GB |")
    print("|---|---|---|---|---|---|---|")
    for millions in sizes:
        warm(facts := synthetic.path_of(millions))
        own, *others = build(facts)
        rows = [("hoptrail", own, others)]
        for peer in rivals:
            peers.remove(peer, facts)
            if peer == "pyoxigraph":
                measured("-c", _CONVERT, facts)
            warm(peers.n_triples(facts) if peer == "pyoxigraph" else facts)
            wall, *others, derived = measured("-c", _LOAD, peer, facts)
            rows.append((peer, wall, [*others, gigabytes(peers.database_of(peer, facts))]))
            if float(derived):
                rows.append((f"{peer}, given its tables", wall - float(derived), []))
        for name, wall, others in rows:
            rest = "{:.0f} | {:.2f} | {:.2f}".format(*others) if others else "| |"
            print(f"| {millions:g} million | {name} | {wall:.1f} | {wall / own:.1f} | {rest} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("millions", type=float, nargs="+")
    parser.add_argument("--peers", nargs="*", choices=peers.PEERS, default=["ladybug", "pyoxigraph"])
    options = parser.parse_args()
    main(options.millions, options.peers)
