"""Work that waits for a thread. Every queue is bounded in length and in time."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")
Options = TypeVar("Options", bound=Hashable)


class Overloaded(Exception):
    """There is no room, or no time, for more work."""


@dataclass(slots=True, eq=False)
class _Job(Generic[Item, Options, Output]):
    items: Sequence[Item]
    options: Options
    outputs: "asyncio.Future[list[Output]]"
    expiry: asyncio.TimerHandle


class Batcher(Generic[Item, Options, Output]):
    """Threads that each take together whatever arrived while all were busy. A lone request never waits.

    `room` items may wait, for `patience` seconds. A batch stops growing at `size` items.
    """

    def __init__(
        self,
        work: Callable[[list[Item], Options], list[Output]],
        *,
        size: int,
        room: int,
        patience: float,
        threads: int = 1,
    ) -> None:
        self._work, self._size, self._room, self._patience = work, size, room, patience
        self._threads, self._pool = threads, ThreadPoolExecutor(threads, "hoptrail")
        self._jobs: deque[_Job[Item, Options, Output]] = deque()
        self._draining: list[asyncio.Task[None]] = []
        self.waiting = 0

    async def run(self, items: Sequence[Item], options: Options) -> list[Output]:
        """The outputs for `items`. Only items with equal `options` share a batch."""
        if self.waiting + len(items) > self._room:
            raise Overloaded
        loop = asyncio.get_running_loop()
        expiry = loop.call_later(self._patience, lambda: self._expire(job))
        job: _Job[Item, Options, Output] = _Job(items, options, loop.create_future(), expiry)
        self._jobs.append(job)
        self.waiting += len(items)
        self._draining = [task for task in self._draining if not task.done()]
        if len(self._draining) < self._threads:
            self._draining.append(loop.create_task(self._drain()))
        return await job.outputs

    def _leave(self, job: _Job[Item, Options, Output]) -> None:
        self._jobs.remove(job)
        self.waiting -= len(job.items)
        job.expiry.cancel()

    def _expire(self, job: _Job[Item, Options, Output]) -> None:
        self._leave(job)
        if not job.outputs.done():
            job.outputs.set_exception(Overloaded())

    async def _drain(self) -> None:
        while self._jobs:
            batch, count = [self._jobs[0]], len(self._jobs[0].items)
            for job in list(self._jobs)[1:]:
                if job.options == batch[0].options and count + len(job.items) <= self._size:
                    batch.append(job)
                    count += len(job.items)
            for job in batch:
                self._leave(job)
            await self._finish(batch)

    async def _finish(self, batch: list[_Job[Item, Options, Output]]) -> None:
        items = [item for job in batch for item in job.items]
        try:
            loop = asyncio.get_running_loop()
            outputs = iter(await loop.run_in_executor(self._pool, self._work, items, batch[0].options))
        except Exception as error:
            if len(batch) > 1:  # one request's fault must not fail those beside it
                for job in batch:
                    await self._finish([job])
            elif not batch[0].outputs.done():
                batch[0].outputs.set_exception(error)
            return
        for job in batch:
            own = [next(outputs) for _ in job.items]
            if not job.outputs.done():
                job.outputs.set_result(own)


class Lane:
    """One thread for calls of one kind, so that a slow kind holds up no other."""

    def __init__(self, *, room: int, patience: float) -> None:
        self._batcher: Batcher[Callable[[], object], None, object] = Batcher(
            lambda calls, _: [call() for call in calls], size=1, room=room, patience=patience
        )

    async def run(self, call: Callable[[], Output]) -> Output:
        return (await self._batcher.run([call], None))[0]  # type: ignore[return-value]
