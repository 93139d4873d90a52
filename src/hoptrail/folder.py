"""A KB on disk: immutable parts under one manifest, which is swapped atomically."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from hoptrail.errors import HoptrailError

FORMAT = 1
DEFAULT_MODEL = "paths"
CARD = "model.json"
_MANIFEST = "hoptrail.json"
_DRAFT = "hoptrail.json.new"
_LOCK = "hoptrail.lock"
_SECONDS_TO_WAIT = 10
_PARTS = "parts"
_PART_NAME = re.compile(r"[a-z]+-\w+")


@dataclass(slots=True)
class Manifest:
    """Which parts make up the KB."""

    format: int = FORMAT
    segments: list[str] = field(default_factory=list)
    """The base, and the delta if there is one."""
    files: list[str] = field(default_factory=list)
    """Names of the files that the facts came from."""
    models: dict[str, str] = field(default_factory=dict)
    examples: str | None = None
    sentences: str | None = None
    mapping: str | None = None
    updated: bool = False
    """Whether the graph holds changes that its first files lack."""

    def segment_folders(self, root: Path) -> list[Path]:
        return [part_folder(root, name) for name in self.segments]

    def parts(self) -> set[str]:
        return {
            *self.segments,
            *self.models.values(),
            *filter(None, [self.examples, self.sentences, self.mapping]),
        }


def part_folder(root: Path, name: str) -> Path:
    return root / _PARTS / name


def card_in(folder: Path) -> dict[str, Any]:
    """How the model in `folder` was trained."""
    return dict(orjson.loads((folder / CARD).read_bytes()))


def damaged(root: Path, detail: object) -> HoptrailError:
    return HoptrailError(f"{root} is damaged ({detail}); restore it from a copy, or build a new KB.")


def is_kb(root: Path) -> bool:
    return (root / _MANIFEST).is_file()


def read_manifest(root: Path) -> Manifest:
    if not is_kb(root):
        problem = "is not a KB" if root.exists() else "does not exist"
        raise HoptrailError(f"{root} {problem}; make a KB with `hoptrail build FACTS -o KB`.")
    try:
        fields = orjson.loads((root / _MANIFEST).read_bytes())
        if fields["format"] > FORMAT:
            raise HoptrailError(
                f"{root} was saved by a newer hoptrail (format {fields['format']}); upgrade to open it."
            )
        manifest = Manifest(**fields)
        if not manifest.segments or not all(map(_PART_NAME.fullmatch, manifest.parts())):
            raise ValueError("its manifest names no graph, or a part outside the folder")
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(root, error) from None
    return manifest


class Writer:
    """New parts and a new manifest, none of which a reader sees until `writing` ends."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.manifest = read_manifest(root) if (root / _MANIFEST).exists() else Manifest()
        self.published = self.manifest.parts()
        self.scraps: list[Path] = []
        """Folders of work in progress, which are deleted once the writing has succeeded."""

    def new_part(self, kind: str) -> Path:
        folder = part_folder(self.root, f"{kind}-{os.urandom(6).hex()}")
        folder.mkdir(parents=True)
        return folder

    def publish(self) -> None:
        for name in self.manifest.parts() - self.published:
            folder = part_folder(self.root, name)
            _flush(*folder.rglob("*"), folder, folder.parent)
        draft = self.root / _DRAFT
        draft.unlink(missing_ok=True)
        draft.write_bytes(orjson.dumps(self.manifest, option=orjson.OPT_INDENT_2))
        _flush(draft)
        draft.replace(self.root / _MANIFEST)
        _flush(self.root)
        self.delete_scraps()

    def delete_scraps(self) -> None:
        for folder in self.scraps:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def writing(root: Path) -> Iterator[Writer]:
    """Change the KB at `root`, or make it. Whatever happens, the old KB or the new one is left whole."""
    from filelock import FileLock, Timeout

    is_ours = (root / _MANIFEST).exists() or (root / _LOCK).exists()
    is_new = not root.exists()
    if not (is_new or is_ours or (root.is_dir() and not any(root.iterdir()))):
        raise HoptrailError(f"{root} exists and is not a KB, so it was left alone; choose another name.")
    try:
        _refuse_links(root)
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / _LOCK, timeout=_SECONDS_TO_WAIT):
            writer = Writer(root)
            try:
                yield writer
                writer.publish()
            finally:
                _sweep(root, is_new)
    except Timeout:
        raise HoptrailError(
            f"{root} is being written by another process; try again when that has ended."
        ) from None
    except OSError as error:
        raise HoptrailError(f"{root} could not be written ({error.strerror or error}).") from None
    except Exception as error:  # safetensors and tokenizers wrap a full disk in errors of their own
        if isinstance(error, HoptrailError) or not (code := re.search(r"\(os error (\d+)\)", str(error))):
            raise
        raise HoptrailError(f"{root} could not be written ({os.strerror(int(code[1]))}).") from None


@contextmanager
def rehearsing(root: Path) -> Iterator[Writer]:
    """A writer that sees the KB at `root`, and whose work is thrown away."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as scratch:
        shutil.copyfile(root / _MANIFEST, Path(scratch, _MANIFEST))
        writer = Writer(Path(scratch))
        (writer.root / _PARTS).mkdir()
        for name in writer.published:
            part_folder(writer.root, name).symlink_to(part_folder(root.absolute(), name), True)
        yield writer
        writer.delete_scraps()


def _refuse_links(root: Path) -> None:
    """Through a link, someone else's KB could have files elsewhere overwritten, deleted or copied in."""
    paths = [root / name for name in (_MANIFEST, _DRAFT, _LOCK, _PARTS)]
    within = (Path(top, name) for top, folders, files in os.walk(root / _PARTS) for name in folders + files)
    if link := next((path for path in chain(paths, within) if path.is_symlink()), None):
        raise HoptrailError(f"{link} is a symbolic link, and a KB that holds one is never written to.")


def _sweep(root: Path, is_new: bool) -> None:
    """Delete the parts that the manifest on disk does not name. Open readers keep their mappings."""
    if is_new and not (root / _MANIFEST).exists():
        shutil.rmtree(root / _PARTS, ignore_errors=True)
        with suppress(OSError):
            for name in (_DRAFT, _LOCK):
                (root / name).unlink(missing_ok=True)
            root.rmdir()
        return
    in_use = Writer(root).published
    for folder in (root / _PARTS).glob("*"):
        if folder.name not in in_use and _PART_NAME.fullmatch(folder.name):
            shutil.rmtree(folder, ignore_errors=True)


def _flush(*paths: Path) -> None:
    for path in paths:
        if os.name == "posix" or path.is_file():  # Windows cannot open a folder
            descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
