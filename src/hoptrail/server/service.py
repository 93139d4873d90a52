"""A KB being served: the threads that work on it, and the watch for what others write to it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import orjson

from hoptrail.browsing.explorer import Explorer
from hoptrail.errors import HoptrailError
from hoptrail.folder import DEFAULT_MODEL
from hoptrail.server.bodies import MAX_QUESTIONS, Asking
from hoptrail.server.metrics import Metrics
from hoptrail.server.queues import Batcher, Lane

log = logging.getLogger(__name__)

_WATCH_SECONDS = 0.25
_BATCH = 64

_Options = tuple[int, str, bool]


class Service:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self.kb, self.metrics = explorer, explorer.kb, Metrics()
        # One thread runs the encoder while the other holds the interpreter.
        self._asking = Batcher(self._answer, size=_BATCH, room=4 * MAX_QUESTIONS, patience=2, threads=2)
        # Other models load on first use, which plain questions must not wait for.
        self._asking_otherwise = Batcher(self._answer, size=_BATCH, room=MAX_QUESTIONS, patience=30)
        self.choosing = Lane(room=16, patience=30)
        self.browsing = Lane(room=64, patience=10)
        self.writing = Lane(room=16, patience=10)
        self.metrics.waiting.set_function(lambda: self._asking.waiting + self._asking_otherwise.waiting)
        self.metrics.facts.set_function(lambda: self.kb.names.graph.fact_count)

    async def ask(self, asking: Asking) -> bytes:
        is_plain = asking.model == DEFAULT_MODEL and not asking.infer
        batcher = self._asking if is_plain else self._asking_otherwise
        options = asking.top, asking.model, asking.infer
        if asking.question is not None:
            return (await batcher.run([asking.question], options))[0]
        return b'{"results":[%b]}' % b",".join(await batcher.run(asking.questions or [], options))

    def _answer(self, questions: list[str], options: _Options) -> list[bytes]:
        top, model, infer = options
        results = self.kb.ask_many(questions, top=top, model=model, infer=infer)
        self.metrics.count_batch(results)
        return [orjson.dumps(result) for result in results]

    @asynccontextmanager
    async def running(self, _: object) -> AsyncIterator[None]:
        watch = asyncio.create_task(self._watch())
        yield
        watch.cancel()

    async def _watch(self) -> None:
        complaint = None
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            try:
                if await asyncio.to_thread(self.kb.refresh):
                    log.info(
                        "The KB has changed; now serving %s facts.", f"{self.kb.names.graph.fact_count:,}"
                    )
                complaint = None
            except (HoptrailError, OSError) as error:
                if str(error) != complaint:
                    log.warning("Still serving the KB as it was: %s", error)
                complaint = str(error)
