"""What a worker does with a batch of questions, whether it is a process here or on a Ray cluster."""

import os
import socket
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hoptrail.cli.collector import collect_seldom
from hoptrail.errors import HoptrailError
from hoptrail.folder import Manifest, is_kb, read_manifest
from hoptrail.knowledge_base import KnowledgeBase
from hoptrail.runtime.sessions import use_cores, use_gpu

Answer = Callable[[KnowledgeBase, list[Any]], Iterable[str]]
"""Gives each question's result, as it is to be printed."""
Done = tuple[list[str], str | None]
"""A batch's results, up to the error that ended it if one did."""

_TEXT_MODEL = "HOPTRAIL_TEXT_MODEL"


@dataclass(frozen=True, slots=True)
class Job:
    """With all else that decides the answers, so that every worker gives the same."""

    answer: Answer
    path: Path
    manifest: Manifest
    cores: int = 1
    gpu: bool = False
    text_model: str = field(default_factory=lambda: os.environ.get(_TEXT_MODEL, ""))
    release: str = field(default_factory=lambda: version("hoptrail"))


class Worker:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._kb: KnowledgeBase | None = None

    def run(self, questions: list[Any]) -> Done:
        """An error is returned, since one that is raised reaches the user inside a traceback."""
        shown: list[str] = []
        try:
            self._kb = self._kb or _open(self._job)
            shown.extend(self._job.answer(self._kb, questions))
        except HoptrailError as error:
            return shown, str(error)
        return shown, None


def results(batches: Iterable[Done]) -> Iterator[str]:
    for shown, problem in batches:
        yield from shown
        if problem:
            raise HoptrailError(problem)


def _open(job: Job) -> KnowledgeBase:
    worker = f"A worker on {socket.gethostname()}"
    if (release := version("hoptrail")) != job.release:
        raise HoptrailError(f"{worker} has hoptrail {release}, not {job.release}; install the same on all.")
    if not is_kb(job.path):
        raise HoptrailError(f"{worker} cannot see {job.path}; mount or copy the KB there, at that path.")
    os.environ[_TEXT_MODEL] = job.text_model
    use_cores(job.cores)
    if job.gpu:
        use_gpu()
    kb = KnowledgeBase(job.path)
    if read_manifest(job.path) != job.manifest:  # its parts never change, and no two have one name
        raise HoptrailError(
            f"{worker} sees another version of {job.path}; bring its copy up to date, or let any update "
            "end, and run this again."
        )
    collect_seldom()
    return kb
