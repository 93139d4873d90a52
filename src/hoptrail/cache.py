"""Where hoptrail keeps what it can make again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("HOPTRAIL_CACHE") or user_cache_path("hoptrail"), name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
