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
