"""Runs the rounds of any resampling, with the same results on any number of workers."""

import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from tqdm.auto import tqdm

from evotrail.analytics import cluster
from evotrail.model.errors import ServerError
from evotrail.model.runs import Workers

S = TypeVar("S")
T = TypeVar("T")
Round = Callable[[np.random.Generator], T]

WORTH_WORKERS = 2.0  # seconds; less work is done before they would have started
BATCHES_PER_WORKER = 8
ENOUGH_PARTS = 8


def run_rounds(
    one_round: Round[T], rounds: int, seed: int, workers: Workers, label: str
) -> list[T]:
    """By default it takes all cores, if the first rounds show that to be worthwhile."""
    seeds = np.random.SeedSequence(seed).spawn(rounds)
    with _progress(rounds, label) as progress:
        results = _run(one_round, seeds[:1])  # fills caches, which the workers then inherit
        start = time.perf_counter()
        results += _run(one_round, seeds[1:2])
        if workers == Workers() and (time.perf_counter() - start) * (rounds - 2) < WORTH_WORKERS:
            workers = Workers(jobs=1)
        progress.update(len(results))

        size = max(1, -(-(rounds - 2) // (worker_count(workers) * BATCHES_PER_WORKER)))
        batches = [seeds[first : first + size] for first in range(2, rounds, size)]
        for batch in _spread(partial(_run, one_round), batches, workers):
            results += batch
            progress.update(len(batch))
    return results


def run_parts(
    one_part: Callable[[S, Workers], T], parts: Sequence[S], workers: Workers, label: str
) -> list[T]:
    """A worker takes whole parts if there are enough. If not, each part gets all the workers."""
    if len(parts) < max(2, min(worker_count(workers), ENOUGH_PARTS)):
        return [one_part(part, workers) for part in parts]
    results = _spread(lambda part: one_part(part, Workers(jobs=1)), parts, workers)
    return list(_progress(len(parts), label, results))


def worker_count(workers: Workers) -> int:
    if workers.scheduler:
        return cluster.thread_count(workers.scheduler)
    return int(effective_n_jobs(workers.jobs or -1))


def _spread(work: Callable[[S], T], items: Sequence[S], workers: Workers) -> Iterator[T]:
    if workers.scheduler:
        yield from cluster.spread(work, items, workers.scheduler)
        return
    try:
        yield from Parallel(workers.jobs or -1, return_as="generator")(map(delayed(work), items))
    except BrokenProcessPool as error:
        raise ServerError("A worker was killed, perhaps for memory. Try fewer --jobs.") from error


def _progress(total: int, label: str, items: Iterator[T] | None = None) -> "tqdm[T]":
    in_worker = multiprocessing.parent_process() is not None
    return tqdm(items, total=total, desc=label, leave=False, disable=in_worker or None, delay=0.5)


def _run(one_round: Round[T], seeds: list[np.random.SeedSequence]) -> list[T]:
    return [one_round(np.random.default_rng(seed)) for seed in seeds]
