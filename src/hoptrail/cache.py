"""Where hoptrail keeps what it can make again."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import orjson
from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("HOPTRAIL_CACHE") or user_cache_path("hoptrail"), name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def digest(*recipe: object) -> str:
    """A name for what is made from `recipe`."""
    return hashlib.sha256(orjson.dumps(recipe, option=orjson.OPT_SERIALIZE_NUMPY)).hexdigest()[:20]


def stamp(source: str | Path) -> object:
    """For a recipe: a file or a folder as it is now, or else the name as given, such as a hub's."""
    path = Path(source).resolve()
    if not source or not path.exists():
        return str(source)
    files = sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]
    return str(path), [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def made_once(folder: Path, write: Callable[[Path], None]) -> Path:
    """`folder`, which `write` fills unless an earlier call did. If it exists, it is whole."""
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            write(draft)
            with suppress(OSError):  # another process got there first
                draft.rename(folder)
    return folder
