"""MetaQA over HTTP on loopback, with an `update` midway: python benchmarks/serving.py [SECONDS [KB]]

Run it on an idle machine. Each client sends its next question as soon as it has an answer, and none is
repeated until all 78,231 are used. The server works on a copy of the KB.
"""

import asyncio
import itertools
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import accuracy
import data
import psutil

CLIENTS = 16
WARM_UP_SECONDS = 2
HOPTRAIL = [sys.executable, "-m", "hoptrail"]
NEW_FILM = "The Unheard Benchmark"

_LENGTH = re.compile(rb"content-length: (\d+)")


def request(question: str) -> bytes:
    body = json.dumps({"question": question}).encode()
    head = "POST /ask HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


async def client(port: int, requests: Iterator[bytes], until: float, log: list[tuple[float, str]]) -> bytes:
    """Logs each request's seconds and status; returns the last body. A broken connection ends the run."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    body = b""
    while (began := time.perf_counter()) < until and (sent := next(requests, None)):
        writer.write(sent)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(_LENGTH.search(head)[1]))
        log.append((time.perf_counter() - began, head[9:12].decode()))
    writer.close()
    return body


async def load(port: int, requests: Iterator[bytes], seconds: float) -> list[tuple[float, str]]:
    log: list[tuple[float, str]] = []
    until = time.perf_counter() + seconds
    await asyncio.gather(*(client(port, requests, until, log) for _ in range(CLIENTS)))
    return log


async def memory(server: psutil.Process, seconds: float) -> list[int]:
    samples = [server.memory_info().rss >> 20]
    for _ in range(6):
        await asyncio.sleep(seconds / 6)
        samples.append(server.memory_info().rss >> 20)
    return samples


async def update(port: int, kb: Path, delay: float) -> str:
    await asyncio.sleep(delay)
    facts, began = kb.with_name("new.tsv"), time.perf_counter()
    facts.write_text(f"{NEW_FILM}\tdirected_by\tAkira Kurosawa\n")
    process = await asyncio.create_subprocess_exec(
        *HOPTRAIL, "update", kb, "--add", facts, stdout=subprocess.DEVNULL
    )
    if await process.wait():
        return "FAILED"
    written = time.perf_counter()
    while time.perf_counter() < written + 10:
        if b"Akira Kurosawa" in await client(
            port, iter([request(f"who directed {NEW_FILM}")]), written + 10, []
        ):
            return (
                f"written in {written - began:.1f} s, and served {time.perf_counter() - written:.2f} s later"
            )
        await asyncio.sleep(0.05)
    return "NOT SERVED"


async def measure(server: psutil.Process, port: int, kb: Path, seconds: float) -> None:
    examples = data.metaqa("test") + data.metaqa("dev")
    questions = data.unbracketed(data.sample(examples, len(examples)))
    requests = itertools.cycle([request(example.question) for example in questions])
    await load(port, requests, WARM_UP_SECONDS)
    cpu_before = sum(server.cpu_times()[:2])
    log, megabytes, updated = await asyncio.gather(
        load(port, requests, seconds), memory(server, seconds), update(port, kb, seconds / 2)
    )
    cpu = 1000 * (sum(server.cpu_times()[:2]) - cpu_before) / len(log)
    times = [1000 * took for took, _ in log]
    cuts = statistics.quantiles(times, n=100)
    print(f"{len(log) / seconds:.0f} questions a second; the server's CPU time for each: {cpu:.2f} ms")
    print(f"median {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, slowest {max(times):.0f} ms")
    print(f"statuses: {dict(Counter(status for _, status in log))}")
    print(f"resident MB, every {seconds / 6:.0f} s: {megabytes}")
    print(f"update: {updated}")


def main(seconds: str = "60", path: str | None = None) -> None:
    source = path or accuracy.metaqa_trained(data.unbracketed)[0].path
    with tempfile.TemporaryDirectory() as folder:
        kb = shutil.copytree(source, Path(folder, "metaqa.kb"))
        with psutil.Popen(
            [*HOPTRAIL, "serve", kb, "--port", "0"], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                port = int(re.search(r":(\d+)", server.stdout.readline())[1])
                asyncio.run(measure(server, port, kb, float(seconds)))
            finally:
                server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
