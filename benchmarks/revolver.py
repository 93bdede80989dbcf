"""Loading REVOLVER's table, and the fit."""

from benchmarks.harness import COMMAND, Bench, report


def run(bench: Bench) -> None:
    report("`--help`", min(bench.command([COMMAND, "--help"])[0] for _ in range(5)), None, 0.3)
    if bench.data.is_dir():
        lung, breast = (bench.data / n / "alterations.tsv" for n in ("tracerx100", "breast-yates"))
        bench.job("`load` breast", "load", breast, study="s", reset=bench.clear)
        bench.clear()
        bench.job("`load` TRACERx", "load", lung, study="s", reset=bench.clear, target=4, peer=407)
        paper = {"name": "r", "replace": True, "published": True}
        label = "`revolver --published` TRACERx"
        bench.job(label, "revolver", "s", **paper, jackknife=0, target=2.5, peer=15.6)
        bench.job(f"{label}, 1,000 resamples", "revolver", "s", **paper, target=20, peer=18_400)
        label = "`revolver` TRACERx, with resamples and permutations"
        bench.job(label, "revolver", "s", name="r", replace=True, target=10)
        path = bench.scratch / "r.html"
        bench.job("`report` TRACERx", "report", "r", out=path, target=10)
        report("that report's size (MB)", path.stat().st_size / 1e6, None, 5)
        bench.db.load(bench.data / "cbio-luad-msk-2020", "luad")
        bench.job("`classify` 604 patients", "classify", "r", "luad")
        bench.clear()
    bench.db.simulate(bench.scratch, patients=10_000, drivers=40, subtypes=4, replace=True)
    table = bench.scratch / "alterations.tsv"
    bench.job("`load` 10,000 simulated", "load", table, study="s", reset=bench.clear, repeats=1)
    bench.job(
        "`revolver` 10,000 simulated",
        "revolver",
        "s",
        name="r",
        replace=True,
        jackknife=0,
        target=60,
        repeats=1,
    )
