"""Every real study."""

from benchmarks.harness import Bench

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
