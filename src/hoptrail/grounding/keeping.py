"""Folders that are made once in the user's cache, and linked from there into a model."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from hoptrail.cache import cache_folder

_VERSION = b"1"


def digest(parts: Iterable[bytes | memoryview]) -> str:
    total = hashlib.sha256(_VERSION)
    for part in parts:
        total.update(hashlib.sha256(part).digest())
    return total.hexdigest()[:20]


def kept(kind: str, key: str, write: Callable[[Path], None]) -> Path:
    """The folder that `write` filled, now or in an earlier run."""
    folder = cache_folder(kind) / key
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, kind)
            draft.mkdir()
            write(draft)
            with suppress(OSError):  # another process got there first
                draft.rename(folder)
    return folder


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
