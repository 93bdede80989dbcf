"""Every cancer type of MSK-MET, each apart."""

from benchmarks.harness import Bench


def run(bench: Bench) -> None:
    if not bench.data.is_dir():
        return
    bench.db.load(bench.data / "msk-met-2021", "s")
    by_type, lung = {"by": "cancer-type"}, {"cancer_types": "LUAD"}
    bench.job("`ascetic` each type", "ascetic", **by_type, name="types", replace=True)
    bench.job("`signatures` each type", "signatures", "types")
    bench.job("`trajectory` by type", "trajectory", "APC > PIK3CA", **by_type, target=1)
    bench.job("`interactions` lung", "interactions", **lung)
    bench.job("`next` lung", "next", "KRAS", **lung, target=2)
