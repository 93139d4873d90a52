"""Models from Hugging Face's hub, or from a folder."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hoptrail.errors import HoptrailError


def fetch_model(name: str, files: Sequence[str], optional: Sequence[str] = (), *, advice: str = "") -> Path:
    """A folder with `files`, and any `optional` ones. The network is used only if the former are absent."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    with suppress(Exception):
        source = Path(snapshot_download(name, allow_patterns=[*files, *optional], local_files_only=True))
        if all((source / file).exists() for file in files):
            return source
    try:
        return Path(snapshot_download(name, allow_patterns=[*files, *optional]))
    except Exception as error:  # the hub's client raises its transport's errors as well as its own
        cause = str(error).partition("\n")[0]
        raise HoptrailError(
            f"The model {name} is no folder here and could not be downloaded ({cause}).{advice}"
        ) from None
