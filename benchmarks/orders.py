"""The test of direction over MSK-MET's 25,659 biopsies, and trees from real single cells."""

from benchmarks.harness import Bench

PAIRS = ["KRAS > TP53", "APC > TP53", "APC > PIK3CA"]  # the first two have the most carriers


def run(bench: Bench) -> None:
    if not bench.data.is_dir():
        return
    for study in ("aml-miles-clones", "msk-met-2021"):
        bench.clear()
        path = bench.data / study
        bench.job(f"`load` {study}", "load", path, study="s", reset=bench.clear, repeats=1)
    for pair in PAIRS:
        bench.job(f"`trajectory` {pair} in MSK-MET", "trajectory", pair, target=0.3, repeats=5)
