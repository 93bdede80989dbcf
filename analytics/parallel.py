"""Runs the rounds of any resampling, with the same results on any number of workers."""

import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from tqdm.auto import tqdm

T = TypeVar("T")
Round = Callable[[np.random.Generator], T]

WORTH_WORKERS = 2.0  # seconds; less work is done before they would have started
BATCHES_PER_WORKER = 8


def run_rounds(
    one_round: Round[T], rounds: int, seed: int, jobs: int | None, label: str
) -> list[T]:
    """`jobs` of None takes all cores, if the first rounds show that to be worthwhile."""
    seeds = np.random.SeedSequence(seed).spawn(rounds)
    with tqdm(total=rounds, desc=label, leave=False, disable=None, delay=0.5) as progress:
        results = _run(one_round, seeds[:1])  # fills caches, which the workers then inherit
        start = time.perf_counter()
        results += _run(one_round, seeds[1:2])
        is_long = (time.perf_counter() - start) * (rounds - 2) > WORTH_WORKERS
        jobs = jobs or (-1 if is_long else 1)
        progress.update(len(results))

        size = max(1, -(-(rounds - 2) // (effective_n_jobs(jobs) * BATCHES_PER_WORKER)))
        batches = (seeds[first : first + size] for first in range(2, rounds, size))
        workers = Parallel(jobs, return_as="generator")
        for batch in workers(delayed(_run)(one_round, own) for own in batches):
            results += batch
            progress.update(len(batch))
    return results


def _run(one_round: Round[T], seeds: list[np.random.SeedSequence]) -> list[T]:
    return [one_round(np.random.default_rng(seed)) for seed in seeds]
