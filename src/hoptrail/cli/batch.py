"""Answering a file of questions. Large files go to one process a core, since threads share an interpreter."""

import gc
import multiprocessing
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain
from pathlib import Path

from hoptrail.knowledge_base import KnowledgeBase, batch_size
from hoptrail.parallel import CORES, chunks, in_pool
from hoptrail.results import Result

QUESTIONS_FOR_A_PROCESS = 2000


@cache
def _open_once(path: Path) -> KnowledgeBase:
    kb = KnowledgeBase(path)
    gc.freeze()
    return kb


def answer_all(
    kb: KnowledgeBase, questions: list[str], show: Callable[[Result], str], top: int, model: str, infer: bool
) -> Iterator[str]:
    """Each result as `show` writes it, in order."""
    processes = min(CORES, len(questions) // QUESTIONS_FOR_A_PROCESS)
    if processes < 2:
        return map(show, kb.ask_each(questions, top=top, model=model, infer=infer))
    # Not forked: ONNX Runtime may have threads running. Ctrl-C is for the parent, which then stops the pool.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(processes, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    work = partial(_answer_batch, kb.path, show, top, model, infer)
    return chain.from_iterable(in_pool(pool, work, chunks(questions, batch_size(top))))


def _answer_batch(
    path: Path, show: Callable[[Result], str], top: int, model: str, infer: bool, questions: list[str]
) -> list[str]:
    return [
        show(result) for result in _open_once(path).ask_each(questions, top=top, model=model, infer=infer)
    ]
