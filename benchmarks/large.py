"""Studies that would outgrow Neo4j's heap in one transaction. Run it with EVOTRAIL_HEAP=2g."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Bench, report

HEADER = ["patientID", "variantID", "CCF", "cluster", "is.driver", "is.clonal"]


def _table(path: Path, rows: list[tuple[object, ...]]) -> Path:
    pd.DataFrame(rows, columns=HEADER).to_csv(path, sep="\t", index=False)
    return path


def _many_trees(folder: Path, rng: np.random.Generator) -> list[object]:
    """Small subclones fit under each other in many ways."""
    rows = [
        (f"P{patient}", f"G{gene}", f"R1:{ccf:.3f}", clone, True, clone == 0)
        for patient in range(12_000)
        for clone, (gene, ccf) in enumerate(
            zip(rng.choice(40, 6, replace=False), [1, *rng.uniform(0.05, 0.2, 5)], strict=True)
        )
    ]
    return [_table(folder / "trees.tsv", rows), "--max-trees", 60]


def _one_genome(folder: Path, rng: np.random.Generator) -> list[object]:
    def ccfs(clone: int) -> str:
        values = np.clip(1 - clone / 8 + rng.normal(0, 0.02, 10), 0, 1)
        return ";".join(f"R{n}:{value:.2f}" for n, value in enumerate(values))

    rows = [("P", f"G{n % 18_000}", ccfs(n % 7), n % 7, n < 7, n % 7 == 0) for n in range(200_000)]
    return [_table(folder / "genome.tsv", rows)]


def _many_columns(folder: Path, rng: np.random.Generator) -> list[object]:
    ids = pd.Index([f"P{n}" for n in range(10_000)], name="PATIENT_ID")
    values = pd.DataFrame(rng.random((len(ids), 1_000)).round(3), ids).add_prefix("value_")
    values.to_csv(folder / "clinical.tsv", sep="\t")
    rows = [(name, "TP53", "R1:1", 0, True, True) for name in ids]
    return [_table(folder / "few.tsv", rows), "--clinical", folder / "clinical.tsv"]


def run(bench: Bench) -> None:
    for label, write in (
        ("12,000 biopsies", _many_trees),
        ("200,000 mutations in 10 regions", _one_genome),
        ("10,000 patients with 1,000 clinical columns", _many_columns),
    ):
        words = bench.words("load", *write(bench.scratch, np.random.default_rng(0)), study="s")
        time, *memory = bench.command(words)
        trees = bench.db.query("RETURN COUNT { (:Tree) } AS trees")["trees"][0]
        report(f"`load` {label}, with {trees:,} trees", time, None, None, None, *memory)
        time, *memory = bench.command(bench.words("drop", study="s", yes=True))
        report("`drop` it", time, None, None, None, *memory)
