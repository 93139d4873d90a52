"""`map` on every core, in order, reading ahead only as far as keeps the cores busy."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def in_pool(pool: Executor, work: Callable[[Item], Output], items: Iterable[Item]) -> Iterator[Output]:
    running: deque[Future[Output]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * CORES:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def in_threads(work: Callable[[Item], Output], items: Iterable[Item]) -> Iterator[Output]:
    # One thread more than cores, since one is always waiting for the interpreter.
    return in_pool(ThreadPoolExecutor(CORES + 1), work, items)
