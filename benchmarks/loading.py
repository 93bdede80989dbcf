"""Every real study, and one load into an empty and a full graph."""

from benchmarks.harness import Bench, report

STUDIES = [
    "cbio-aml-tcga",
    "cbio-breast-metabric",
    "cbio-glioma-ucsf-2014",
    "cbio-luad-msk-2017",
    "cbio-luad-msk-2020",
    "glioma-tcga-gbm",
    "glioma-tcga-lgg",
    "ascetic-msk-colorectal",
    "aml-morita-trees/treemhn",
    "tracerx100/TRACERx_NEJM_2017.rda",
    "../formats/meskit",
]


def run(bench: Bench) -> None:
    for study in STUDIES if bench.data.is_dir() else ():
        label = f"`load` {study.removeprefix('../formats/')}"
        bench.job(
            label, "load", bench.data / study, study="s", reset=bench.clear, target=10, repeats=1
        )
        bench.clear()

    tables = bench.cohorts(51, 700)
    same_ids = bench.scratch / "same-ids.tsv"
    same_ids.write_text(tables[0].read_text().replace("SIM0-", "SIM1-"))

    def load(label: str, table: object = tables[0]) -> float:
        seconds = bench.job(label, "load", table, study="s", reset=lambda: bench.db.drop(study="s"))
        bench.db.drop(study="s")
        return seconds

    load("`load` 700 simulated, to warm the server")
    empty = load("`load` 700 simulated, into an empty graph")
    for number, table in enumerate(tables[1:], 1):
        bench.db.load(table, f"study-{number}")
    full = load("`load` 700 simulated, into 50 studies")
    load("`load` 700 simulated, into 50 studies, one with the same ids", same_ids)
    report("full graph over empty graph (ratio)", full / empty, None, 1.3)
