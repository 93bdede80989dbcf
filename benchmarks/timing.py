"""Loading with segments, and timelines, on real cohorts."""

from benchmarks.harness import Bench


def run(bench: Bench) -> None:
    if not bench.data.is_dir():
        return
    lung = bench.data / "tcga-luad-copy-number"
    bench.job(
        "`load` TCGA lung, with segments", "load", lung, study="s", reset=bench.clear, target=20
    )
    bench.job("`timeline` TCGA lung", "timeline", target=5)
    bench.job("`trajectory` TP53 > WGD", "trajectory", "TP53 > WGD", target=1)
    bench.clear()
    bench.db.load(bench.data / "msk-met-2021", "s")
    bench.job("`timeline` MSK-MET lung", "timeline", where="cancer_type = LUAD", target=15)
