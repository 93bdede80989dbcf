"""Every feature on simulated graphs of growing size, in studies of 700 patients."""

import resource
import statistics
from functools import partial

import psutil

from benchmarks.harness import Bench, report, seconds

PATIENTS = 700
PUBLISHED = 35_000  # the largest published analysis


def run(bench: Bench) -> None:
    db, loaded, total, rate = bench.db, 0, 0.0, None
    _load_one(bench, "to warm the server")
    empty = _load_one(bench, "into an empty graph")
    for size in sorted(bench.sizes):
        for number in range(loaded, size // PATIENTS):
            total += seconds(partial(db.load, bench.cohort(number, PATIENTS), f"study-{number}"))
        loaded, at = size // PATIENTS, f"{size:,}:"
        server = psutil.Process(int(db.db.status()["pid"][0])).memory_info().rss >> 20
        python = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        target = 45 if size == PUBLISHED else None
        report(f"{at} `load` {loaded} studies", None, total, target, None, python, server)
        if rate:
            report(f"{at} loading time over linear (ratio)", None, total / size / rate, 1.3)
        rate = total / size if size == PUBLISHED else rate
        if size == PUBLISHED:
            for who, cohort in (("new people", None), ("people who are all in one", 0)):
                full = _load_one(bench, f"into {loaded} studies, {who}", cohort)
                report("full graph over empty graph (ratio)", full / empty, None, 1.3)
        _questions(bench, at, target=0.2 if size <= PUBLISHED else 1)
        if size <= PUBLISHED:
            _analyses(bench, at)


def _load_one(bench: Bench, where: str, cohort: int | None = None) -> float:
    """By default, a cohort that no other job loads."""
    table = bench.cohort(10**6 if cohort is None else cohort, PATIENTS)
    drop = partial(bench.db.drop, study="s")
    time = bench.job(f"`load` {PATIENTS} patients {where}", "load", table, study="s", reset=drop)
    drop()
    return time


def _questions(bench: Bench, at: str, target: float) -> None:
    """The commonest orders are the slowest to ask about."""
    orders = bench.db.query(name="commonest-orders", params={"limit": 20}).values[:, :2].tolist()
    patterns = [f"{a} > {b}" for a, b in orders]
    patterns += [f"{a} > {b}, {c} > {d}" for a, b in orders for c, d in orders if a == c and b < d]
    bench.db.trajectory(patterns[0])
    times = [seconds(partial(bench.db.trajectory, pattern)) for pattern in patterns[:40] * 2]
    slow = statistics.quantiles(times, n=20)[-1]
    report(f"{at} `trajectory`, 95th percentile of pairs and triples", None, slow, target)
    bench.job(f"{at} `trajectory`, the commonest pair", "trajectory", patterns[0], target=2)


def _analyses(bench: Bench, at: str) -> None:
    job = partial(bench.job, repeats=1)
    common = bench.db.query(name="commonest-orders").iloc[0, 0]
    job(f"{at} `next`", "next", common)
    job(f"{at} `trajectories`", "trajectories")
    path = bench.scratch / "all.html"
    job(f"{at} `report --all`", "report", all=True, out=path, target=30)
    report(f"{at} that report's size (MB)", path.stat().st_size / 1e6, None, 15)
    words = bench.words("ascetic", by="study", name="each")
    time, *memory = bench.command(words)
    report(f"{at} `ascetic --by study`", time, None, 600, None, *memory)
    bench.db.drop(run="each")
