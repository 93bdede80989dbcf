"""Mining the leukaemia trees."""

from benchmarks.harness import Bench


def run(bench: Bench) -> None:
    if bench.data.is_dir():
        bench.db.load(bench.data / "aml-morita-trees/mastro", "leukaemia")
        bench.job("`trajectories` leukaemia, 1,000 permutations", "trajectories", target=20)
        bench.job("`next` leukaemia", "next", "DNMT3A")
        bench.clear()
        for study in ("tracerx100", "cbio-luad-msk-2020"):
            bench.db.load(bench.data / study, study)
        bench.job("`trajectories` two lung studies", "trajectories", repeats=1)
        bench.job("`compare` two lung studies", "compare", "tracerx100", "cbio-luad-msk-2020")
