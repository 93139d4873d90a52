"""The generated KBs that are asked, each in a folder with its questions."""

import shutil
from pathlib import Path

from sections.cases import INPUTS, copy_of, size_name


def folder_of(millions: float) -> Path:
    return INPUTS / f"asked-{size_name(millions)}"


def kb_of(millions: float) -> Path:
    return folder_of(millions) / "kb"


def prepare_graphs(*sizes: float) -> None:
    import queries

    import hoptrail
    from sections.questions import write_all

    for millions in sizes:
        trained = queries.trained(millions)  # which also reads it into the page cache
        if not (folder := folder_of(millions)).exists():
            shutil.rmtree(draft := folder.with_suffix(".partial"), ignore_errors=True)
            write_all(hoptrail.open(copy_of(trained, draft / "kb")).names.graph, draft)
            draft.rename(folder)
    hoptrail.open(kb_of(sizes[0])).warm_up()
