"""Putting files from the cache into a model, without taking their room twice."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path


def link_files(files: Iterable[Path], folder: Path) -> None:
    """None of these files is ever changed, so a hard link is as good as a copy."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        target = folder / file.name
        target.unlink(missing_ok=True)
        try:
            os.link(file, target)
        except OSError:  # another disk
            shutil.copyfile(file, target)
