"""Workers on Ray Data: on a cluster, or on a Ray of our own that talks to nothing outside this machine."""

import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any
from unittest.mock import patch

import orjson

from hoptrail.cli.batch_options import LOCAL
from hoptrail.cli.jobs import Done, Job, Worker
from hoptrail.errors import HoptrailError
from hoptrail.parallel import CORES

_QUIET: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.ERROR}
_SECONDS_TO_WAIT = 10
_OBJECT_STORE_BYTES = 1 << 28  # only batches of text pass through it


@contextmanager
def connected(address: str, workers: int | None) -> Iterator[tuple[int, int]]:
    """Gives the cores and the GPUs that Ray has."""
    # Both are read on import. Without the second, Ray listens on every interface, even if it is given the
    # loopback as its address, and finds its own address by way of a public one.
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address == LOCAL:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # it calls every start of a pool an error
    try:
        import ray
        import ray.data
    except ImportError:
        raise HoptrailError("--ray needs Ray Data; install it with pip install 'hoptrail[ray]'.") from None
    is_ours = not ray.is_initialized()
    try:
        if is_ours:
            _start(address, workers or CORES)
        resources = ray.cluster_resources()
        yield int(resources.get("CPU", 0)), int(resources.get("GPU", 0))
    finally:
        if is_ours:
            ray.shutdown()


def _start(address: str, cores: int) -> None:
    import ray

    try:
        with redirect_stdout(sys.stderr):
            if address != LOCAL:
                _knock(address)
                ray.init(address, **_QUIET)
                return
            # With the dashboard and usage statistics both off, Ray would still start this server, which asks
            # the clouds' metadata addresses where it runs. No option leaves it out.
            with (
                patch("ray._private.node.Node.start_api_server"),
                patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),  # if it was imported earlier
            ):
                ray.init(
                    LOCAL,
                    num_cpus=cores,
                    include_dashboard=False,
                    object_store_memory=_OBJECT_STORE_BYTES,
                    **_QUIET,
                )
    except Exception as error:  # Ray raises the built-in kinds, and plain Exception
        action = "started" if address == LOCAL else f"reached at {address}"
        raise HoptrailError(f"Ray could not be {action} ({_lines(error)[0]}).") from None


def _knock(address: str) -> None:
    """Ray goes on trying a wrong address for minutes."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if port.isdecimal():
        socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_WAIT).close()


def in_ray(job: Job, batches: list[list[Any]], workers: int, gpu_share: float) -> Iterator[Done]:
    import ray.data
    from ray.exceptions import RayError

    if not batches:
        return
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    context.issue_detectors_config.detectors = []  # they ask the server that is not started
    # A row is a whole batch, as JSON, so that Arrow needs no schema for questions and results.
    rows = ray.data.from_items(
        [{"json": orjson.dumps(batch)} for batch in batches], override_num_blocks=len(batches)
    )
    done = rows.map(
        _RowWorker,
        fn_constructor_args=(job,),
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=1,
        num_gpus=gpu_share,
    )
    try:
        for row in done.iter_rows():
            yield orjson.loads(row["json"])
    except (RayError, RuntimeError) as error:
        raise HoptrailError(
            f"A Ray worker failed ({_lines(error)[-1]}); each node needs this release of hoptrail."
        ) from None


class _RowWorker(Worker):
    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        return {"json": orjson.dumps(self.run(orjson.loads(row["json"])))}


def _lines(error: Exception) -> list[str]:
    return str(error).strip().splitlines() or [type(error).__name__]
