import asyncio
from threading import Event

import pytest

from hoptrail.server.queues import Batcher, Overloaded


def behind_a_busy_worker(jobs, size=4, room=100, patience=60):
    """What `jobs` give when they arrive during another, and the batches that were run."""
    started, release, batches = Event(), Event(), []

    def work(items, factor):
        started.set()
        release.wait()
        batches.append(items)
        return [factor // item for item in items]

    async def run():
        batcher = Batcher(work, size=size, room=room, patience=patience)
        first = asyncio.create_task(batcher.run([1], 1))
        await asyncio.to_thread(started.wait)
        others = asyncio.gather(*(batcher.run(*job) for job in jobs), return_exceptions=True)
        await (others if patience < 1 else asyncio.sleep(0))
        release.set()
        outputs = (await asyncio.gather(first, others))[1]
        assert batcher.waiting == 0
        return outputs

    return asyncio.run(run()), batches[1:]


def test_jobs_with_equal_options_share_a_batch_and_get_their_own_outputs():
    outputs, batches = behind_a_busy_worker([([1, 2], 12), ([3], 6), ([3, 4], 12), ([6], 12), ([], 6)])
    assert outputs == [[12, 6], [2], [4, 3], [2], []]
    assert batches == [[1, 2, 3, 4], [3], [6]]


def test_a_fault_fails_only_its_own_job():
    (good, bad, other), _ = behind_a_busy_worker([([1], 6), ([0], 6), ([2], 6)])
    assert (good, type(bad), other) == ([6], ZeroDivisionError, [3])


@pytest.mark.parametrize(("limit", "done"), [({"room": 2}, [[1, 2]]), ({"patience": 0.2}, [])])
def test_work_beyond_the_limits_is_refused_and_never_run(limit, done):
    outputs, batches = behind_a_busy_worker([([1, 2], 6), ([3], 6)], **limit)
    assert (type(outputs[1]), batches) == (Overloaded, done)
