"""Every timing, as Markdown tables: python benchmarks/everything.py [SECTION...] [--again]

Run it on an idle machine. `features` stands for build, ask, batches and train; with no section, all are run.
Each result is saved as it comes, and is not measured twice unless --again says so.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from sections import asking, batches, building, training
from sections.cases import OUT, Case, in_own_process, table

FEATURES = {"build": building, "ask": asking, "batches": batches, "train": training}
SCRIPTS = {
    "loading": "scale.py 10",
    "scale": "scale.py 100 --peers",
    "readings": "queries.py readings",
    "questions": "queries.py warm cold",
    "subgraphs": "grounding.py speed",
    "embeddings": "embeddings.py race",
    "encoder": "speed.py warm cold batch",
    "learning": "speed.py learning",
    "choices": "choices.py latency",
    "serving": "serving.py",
    "updates": "own_data.py updates",
}
"""The benchmarks that run a peer beside hoptrail, or that are long."""


class Saved:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.results = json.loads(path.read_text("utf-8")) if path.exists() else {}

    def add(self, name: str, result: object) -> None:
        self.results[name] = result
        draft = self._path.with_suffix(".partial")
        draft.write_text(json.dumps(self.results, indent=1), "utf-8")
        draft.replace(self._path)


def run_feature(section: str, saved: Saved, again: bool) -> tuple[str, list[str]]:
    """Its table, and the cases that failed, which the next run tries again."""
    module, failed = FEATURES[section], []
    cases: dict[str, Case] = {f"{section}: {case.name}": case for case in module.cases()}
    if waiting := [name for name in cases if again or name not in saved.results]:
        in_own_process(module.prepare)
    for name in waiting:
        began = sum(os.times()[2:4])
        saved.results.pop(name, None)
        try:
            saved.add(name, in_own_process(cases[name].measure))
        except Exception as error:
            failed.append(f"{name}: {error}")
        print(f"{name}: {sum(os.times()[2:4]) - began:.1f} CPU s", file=sys.stderr, flush=True)
    return table(module.CORNER, [cell for name in cases for cell in saved.results.get(name, ())]), failed


def run_script(section: str, saved: Saved, again: bool) -> tuple[str, list[str]]:
    if again or section not in saved.results:
        script, *arguments = SCRIPTS[section].split()
        command = [sys.executable, Path(__file__).with_name(script), *arguments]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        if done.returncode:
            return done.stdout, [f"{section}: exit status {done.returncode}"]
        saved.add(section, done.stdout.strip())
    text = saved.results[section]
    return text if "|" in text else "\n".join(f"- {line}" for line in text.splitlines()), []


def main() -> None:
    known = [*FEATURES, *SCRIPTS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(["features", *known]))
    parser.add_argument("--again", action="store_true", help="measure these sections afresh")
    options = parser.parse_args()
    sections = [each for name in options.sections for each in (FEATURES if name == "features" else [name])]
    if unknown := set(sections) - set(known):
        parser.error(f"there is no section {min(unknown)!r}")
    OUT.mkdir(exist_ok=True)
    saved, failed = Saved(OUT / "everything.json"), []
    for section in sections or known:
        text, own = (run_feature if section in FEATURES else run_script)(section, saved, options.again)
        print(f"## {section}\n\n{text}\n", flush=True)
        failed += own
    if failed:
        raise SystemExit("\n".join(["These failed:", *failed]))


if __name__ == "__main__":
    main()
