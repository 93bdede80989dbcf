"""ASCETIC at the paper's settings, and its signatures."""

import pandas as pd

from benchmarks.harness import Bench, report


def run(bench: Bench) -> None:
    def ascetic(label: str, *studies: str, **options: object) -> float:
        return bench.job(
            f"`ascetic` {label}", "ascetic", *studies, name="r", replace=True, **options
        )

    bench.db.simulate(bench.scratch / "cells", design="cells", patients=500, noise=0.01)
    bench.db.load(bench.scratch / "cells", "cells")
    ascetic("500 simulated patients' cells", "cells", repeats=1)
    times = []
    for patients in (1_200, 12_000):  # copies of one cohort, as below, add no new genotype
        study = f"biopsies-{patients}"
        design = {"design": "single-biopsy", "drivers": 15, "noise": 0.1}
        bench.db.simulate(bench.scratch / study, patients=patients, **design)
        bench.db.load(bench.scratch / study / "ccf.tsv", study)
        times.append(ascetic(f"{patients:,} simulated single biopsies", study, repeats=1))
    report("ten times the simulated patients (ratio)", times[1] / times[0], None, 12)
    if not bench.data.is_dir():
        return
    for study in (
        "benchmark-single-biopsy",
        "ascetic-tracerx",
        "ascetic-msk-colorectal",
        "aml-survival",
    ):
        bench.db.load(bench.data / study, study)
    study = "benchmark-single-biopsy"
    ascetic(f"--published {study}", study, published=True, target=15, peer=1114)
    small = ascetic(study, study, target=15)
    ascetic("ascetic-tracerx", "ascetic-tracerx", genes="all", target=1.5, peer=114)
    ascetic("ascetic-msk-colorectal", "ascetic-msk-colorectal", repeats=1)

    counts = pd.read_csv(bench.data / "benchmark-single-biopsy/read-counts.tsv", sep="\t")
    copies = (counts.assign(SAMPLE_ID=counts["SAMPLE_ID"] + f"-{n}") for n in range(10))
    pd.concat(copies).to_csv(bench.scratch / "tenfold.tsv", sep="\t", index=False)
    bench.db.load(bench.scratch / "tenfold.tsv", "tenfold")
    large = ascetic("benchmark-single-biopsy ten times over", "tenfold", repeats=1)
    report("ten times the patients (ratio)", large / small, None, 12)

    bench.db.ascetic("aml-survival", name="aml", genes="all")
    bench.job("`signatures` 366 patients", "signatures", "aml", target=15)
