"""Answering a file of questions. A large one goes to many processes, since threads share an interpreter."""

import logging
import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from hoptrail.cli.batch_options import Hardware
from hoptrail.cli.jobs import Answer, Done, Job, Worker, results
from hoptrail.errors import HoptrailError
from hoptrail.folder import read_manifest
from hoptrail.knowledge_base import KnowledgeBase, batch_size
from hoptrail.parallel import CORES, chunks, in_pool
from hoptrail.results import Result
from hoptrail.runtime.sessions import gpu_problem, is_built_for_gpu, use_gpu
from hoptrail.snapshot import CHOICE_MODEL

if TYPE_CHECKING:
    from hoptrail.choosing.results import ChoiceResult

log = logging.getLogger(__name__)

QUESTIONS_FOR_A_PROCESS, CHOICES_FOR_A_PROCESS = 2000, 150
WORKERS_FOR_A_GPU = 4  # each holds a CUDA context and a copy of the weights
_CHOICES_IN_A_BATCH = 16
_MOST_TEXT_MODELS = 8  # each process holds its own, so further cores go to threads


@dataclass(frozen=True, slots=True)
class _Task:
    answer: Answer
    batch: int
    for_a_process: int
    """The fewest questions that repay the start of a process, or of a GPU."""
    most_processes: int
    is_mostly_model: bool


def answer_all(
    kb: KnowledgeBase, questions: list[str], show: Callable[[Result], str], on: Hardware, **options: Any
) -> Iterable[str]:
    """Each result as `show` writes it, in order. The `options` are those of `ask`."""
    answer, batch = partial(_asked, show, options), batch_size(options["top"])
    return _run(kb, questions, _Task(answer, batch, QUESTIONS_FOR_A_PROCESS, CORES, False), on)


def choose_all(
    kb: KnowledgeBase, questions: list[Any], show: "Callable[[ChoiceResult], str]", on: Hardware, model: str
) -> Iterable[str]:
    """The same for pairs of a question and its choices."""
    # The other models run in torch, which takes every core or the GPU by itself.
    most = _MOST_TEXT_MODELS if model == CHOICE_MODEL else 1
    task = _Task(partial(_chosen, show, model), _CHOICES_IN_A_BATCH, CHOICES_FOR_A_PROCESS, most, True)
    return _run(kb, questions, task, on)


def _asked(
    show: Callable[[Result], str], options: dict[str, Any], kb: KnowledgeBase, questions: list[str]
) -> Iterable[str]:
    return map(show, kb.ask_each(questions, **options))


def _chosen(
    show: "Callable[[ChoiceResult], str]", model: str, kb: KnowledgeBase, questions: list[Any]
) -> Iterable[str]:
    return map(show, kb.choose_each(questions, model=model))


def _run(kb: KnowledgeBase, questions: list[Any], task: _Task, on: Hardware) -> Iterable[str]:
    list(task.answer(kb, []))  # a model that the KB lacks shows now, before any worker is started
    batches = list(chunks(questions, task.batch))
    if on.ray:
        return results(_on_ray(kb, batches, task, on))
    worth = len(questions) // task.for_a_process
    processes = min(len(batches), on.workers or min(CORES, worth, task.most_processes))
    gpu = _uses_gpu(task, on, processes, lambda: worth > 0 and not gpu_problem())
    if gpu and not on.workers:
        processes = min(processes, WORKERS_FOR_A_GPU)
    if processes > 1:
        job = Job(task.answer, kb.path, read_manifest(kb.path), max(1, CORES // processes), gpu)
        return results(_in_processes(job, batches, processes))
    if gpu:
        use_gpu()
        kb = KnowledgeBase(kb.path)
    return task.answer(kb, questions)


def _uses_gpu(task: _Task, on: Hardware, workers: int, is_at_hand: Callable[[], bool]) -> bool:
    """Most of `ask` is linking and walking the graph, so many cores outdo the few workers of a GPU."""
    if on.device != "auto":
        return on.device == "cuda"
    if uses := (task.is_mostly_model or workers <= WORKERS_FOR_A_GPU) and is_at_hand():
        log.info("Using the GPU; --device cpu says otherwise.")
    return uses


def _on_ray(kb: KnowledgeBase, batches: list[list[Any]], task: _Task, on: Hardware) -> Iterator[Done]:
    from hoptrail.cli.cluster import connected, in_ray

    with connected(on.ray or "", on.workers) as (cores, gpus):
        if on.device == "cuda" and not gpus:
            raise HoptrailError("Ray knows of no GPU in this cluster.")
        workers = on.workers or max(1, cores)
        gpu = _uses_gpu(task, on, workers // max(1, gpus), lambda: gpus > 0 and is_built_for_gpu())
        if gpu and not on.workers:
            workers = min(workers, gpus * WORKERS_FOR_A_GPU)
        job = Job(task.answer, kb.path, read_manifest(kb.path), gpu=gpu)
        gpu_share = 1 / -(-workers // gpus) if gpu else 0
        yield from in_ray(job, batches, min(workers, len(batches)), gpu_share)


_workers: list[Worker] = []  # the one of this process


def _start_worker(job: Job) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops the pool
    _workers.append(Worker(job))


def _run_batch(questions: list[Any]) -> Done:
    return _workers[0].run(questions)


def _in_processes(job: Job, batches: list[list[Any]], processes: int) -> Iterator[Done]:
    context = multiprocessing.get_context("spawn")  # not forked: ONNX Runtime may have threads running
    try:
        yield from in_pool(
            ProcessPoolExecutor(processes, context, _start_worker, (job,)), _run_batch, batches
        )
    except BrokenExecutor:
        raise HoptrailError("A worker was killed, perhaps for want of memory; try fewer --workers.") from None
