"""Runs the rounds of any resampling, with the same results on any number of workers."""

import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from math import ceil
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from tqdm.auto import tqdm

from evotrail.analytics import cluster
from evotrail.model.errors import ServerError
from evotrail.model.workers import Workers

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
    with _pool(workers) as pool, _progress(rounds, label) as progress:
        results = _run(one_round, seeds[:1])  # fills caches, which the workers then inherit
        start = time.perf_counter()
        results += _run(one_round, seeds[1:2])
        if workers == Workers() and (time.perf_counter() - start) * (rounds - 2) < WORTH_WORKERS:
            pool = _Processes(1)
        progress.update(len(results))
        batch_size = max(1, ceil((rounds - 2) / (pool.size * BATCHES_PER_WORKER)))
        batches = [seeds[first : first + batch_size] for first in range(2, rounds, batch_size)]
        for batch in pool.spread(partial(_run, one_round), batches):
            results += batch
            progress.update(len(batch))
    return results


def run_parts(
    one_part: Callable[[S, Workers], T], parts: Sequence[S], workers: Workers, label: str
) -> list[T]:
    """A worker takes whole parts if there are enough. If not, each part gets all the workers."""
    with _pool(workers) as pool:
        if len(parts) >= max(2, min(pool.size, ENOUGH_PARTS)):
            results = pool.spread(lambda part: one_part(part, Workers(jobs=1)), parts)
            return list(_progress(len(parts), label, results))
    return [one_part(part, workers) for part in parts]


class _Processes:
    def __init__(self, jobs: int) -> None:
        self.size = int(effective_n_jobs(jobs))

    def spread(self, work: Callable[[S], T], items: Sequence[S]) -> Iterator[T]:
        try:
            yield from Parallel(self.size, return_as="generator")(map(delayed(work), items))
        except BrokenProcessPool as error:
            message = "A worker was killed, perhaps for memory. Try fewer --jobs."
            raise ServerError(message) from error


def _pool(workers: Workers) -> AbstractContextManager[_Processes | cluster.Cluster]:
    if workers.scheduler:
        return cluster.connected(workers.scheduler)
    return nullcontext(_Processes(workers.jobs or -1))


def _progress(total: int, label: str, items: Iterator[T] | None = None) -> "tqdm[T]":
    in_worker = multiprocessing.parent_process() is not None
    disable = True if in_worker else None  # None shows it on a terminal only
    return tqdm(items, total=total, desc=label, leave=False, disable=disable, delay=0.5)


def _run(one_round: Round[T], seeds: list[np.random.SeedSequence]) -> list[T]:
    return [one_round(np.random.default_rng(seed)) for seed in seeds]
