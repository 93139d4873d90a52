"""`download`. A file takes its name in the cache only once it is whole and checked."""

import logging
import sys
import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from hoptrail.cache import cache_folder
from hoptrail.downloading.catalogue import DATA_SETS, DataSet, Remote
from hoptrail.errors import HoptrailError

log = logging.getLogger(__name__)

_CHUNK_BYTES = 1 << 18


def download(name: str) -> list[Path]:
    """Fetch a public data set, unless it is in the cache already, and give the paths of its files."""
    name, data_set = find_data_set(name)
    try:
        folder = cache_folder("data") / name
    except OSError as error:
        raise HoptrailError(f"The cache cannot be written ({error}); HOPTRAIL_CACHE names another.") from None
    paths = [path for remote in data_set.remotes for path in _files(remote, folder)]
    return paths + _in_house_files(paths[0], paths[-1]) if data_set.has_in_house_split else paths


def find_data_set(name: str) -> tuple[str, DataSet]:
    known = name.strip().lower()
    if known not in DATA_SETS:
        raise HoptrailError(f"There is no data set {name!r}; choose from {', '.join(DATA_SETS)}.")
    return known, DATA_SETS[known]


def _files(remote: Remote, folder: Path) -> list[Path]:
    from hoptrail.downloading.drive import DriveFolder, is_drive_folder

    if is_drive_folder(remote.url):
        drive, paths = DriveFolder(remote.url), [folder / member for member in remote.members]
        for member, path in zip(remote.members, paths, strict=True):
            _fetch(remote, partial(drive.url_of, member), path)
        return paths
    _fetch(remote, lambda: remote.url, path := folder / remote.name)
    return _unpacked(path, remote.members) if remote.members else [path]


def _fetch(remote: Remote, find_url: Callable[[], str], path: Path) -> None:
    """`find_url` may need the network, which a file in the cache does not."""
    import pooch

    over_http = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), chunk_size=_CHUNK_BYTES)

    def downloader(_: str, draft: str, __: object) -> None:
        log.info("Downloading %s", path.name)
        over_http(find_url(), draft, None)
        with Path(draft).open("rb") as file:
            # With no checksum to fail, a page about a quota or a login would pass for the file.
            if file.read(100).lstrip().lower().startswith((b"<!doctype", b"<html")) or not file.tell():
                raise OSError("the server sent a web page, or nothing, in its place")

    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(remote.url, remote.sha256, path.name, path.parent, downloader=downloader)
    except OSError as error:  # those of requests among them
        raise HoptrailError(
            f"{path.name} could not be downloaded ({_cause(error)}). Try again, or fetch it from "
            f"{remote.url} yourself and save it as {path}."
        ) from None
    except ValueError:
        raise HoptrailError(
            f"What {remote.url} sent does not have the published checksum, so it was not kept; try again."
        ) from None


def _cause(error: BaseException) -> str:
    """The innermost, such as "Connection refused"; those around it spell out objects and addresses."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or str(error)


def _unpacked(archive: Path, members: tuple[str, ...]) -> list[Path]:
    """Only the members that we name are read, and to paths of our own."""
    paths = [archive.with_name(Path(member).name) for member in members]
    try:
        with zipfile.ZipFile(archive) as zipped, tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
            for member, path in zip(members, paths, strict=True):
                if not path.exists():
                    Path(zipped.extract(member, scratch)).replace(path)
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise HoptrailError(f"{archive} could not be unpacked ({error}).") from None
    return paths


def _in_house_files(questions: Path, ids: Path) -> list[Path]:
    """The two parts as files, which `train` and `eval` can take."""
    from hoptrail.formats.choices import read_choices
    from hoptrail.formats.in_house import in_house_split

    paths = [questions.with_name(f"inhouse_{part}.jsonl") for part in ("train", "test")]
    if all(path.exists() for path in paths):
        return paths
    examples = read_choices([questions])
    lines = dict(zip(examples, questions.read_bytes().splitlines(keepends=True), strict=True))
    try:
        with tempfile.TemporaryDirectory(dir=questions.parent) as scratch:
            for part, path in zip(in_house_split(examples, ids), paths, strict=True):
                (draft := Path(scratch, path.name)).write_bytes(b"".join(lines[each] for each in part))
                draft.replace(path)
    except OSError as error:
        raise HoptrailError(f"{questions.parent} could not be written ({_cause(error)}).") from None
    return paths
