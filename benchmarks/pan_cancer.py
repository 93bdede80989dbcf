"""Every cancer type of MSK-MET, each apart."""

from benchmarks.explorer import time_pages
from benchmarks.harness import Bench, report


def run(bench: Bench) -> None:
    if not bench.data.is_dir():
        return

    def once(
        label: str, method: str, *arguments: object, target: float | None = None, **options: object
    ) -> None:
        time, *memory = bench.command(bench.words(method, *arguments, **options))
        report(label, time, None, target, None, *memory)

    by_type, lung = {"by": "cancer-type"}, {"cancer_types": "LUAD"}
    once("`load` MSK-MET", "load", bench.data / "msk-met-2021", study="s", target=40)
    for pattern in ("KRAS > TP53", "APC > PIK3CA"):
        bench.job(f"`trajectory` {pattern}, each cancer", "trajectory", pattern, target=1)
        bench.job(f"`trajectory` {pattern}, by type", "trajectory", pattern, **by_type, target=1)
        bench.job(f"`trajectory` {pattern}, lung", "trajectory", pattern, **lung, target=1)
    bench.job(
        "`trajectory` pathways, lung",
        "trajectory",
        "RTK-RAS pathway > TP53 pathway",
        **lung,
        target=1,
    )
    bench.job("`next` lung", "next", "KRAS", **lung, target=2)
    once("`interactions` lung", "interactions", **lung)
    once("`timeline` lung", "timeline", **lung)
    once("`ascetic` each type", "ascetic", **by_type, name="types")
    once("`signatures` each type", "signatures", "types")
    once("`report` each type", "report", "types", out=bench.scratch / "types.html")
    once("`trajectories` by type", "trajectories", **by_type, target=120)
    time_pages(bench)
