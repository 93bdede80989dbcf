"""How often clones derived from a MAF invent an order, and how many true orders they find.

python -m validation.false_orders [PANEL_MAF]
"""

import sys
from itertools import combinations, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from evotrail import Connection
from evotrail.loaders.driver_lists import driver_list
from evotrail.loaders.genes import Symbols, built_in_genes
from validation.common import throwaway_graph

GENES = driver_list(None, Symbols())
SUPPRESSORS = {gene for gene, role, *_ in built_in_genes() if role in ("suppressor", "both")}
COLUMNS = ["Tumor_Sample_Barcode", "Hugo_Symbol", "Variant_Classification", "depth"]
LOSES_OTHER_ALLELE = 0.6
INDEL_BIAS = 0.8


def panel(maf: Path) -> pd.DataFrame:
    """A real panel's mutations and depths, one for each gene of a sample."""
    rows = pd.read_csv(maf, sep="\t", comment="#", low_memory=False)
    rows["depth"] = rows["t_alt_count"] + rows["t_ref_count"]
    rows["Hugo_Symbol"] = rows["Hugo_Symbol"].map(Symbols().name)
    return rows[COLUMNS].drop_duplicates(COLUMNS[:2]).reset_index(drop=True)


def exomes(patients: int, rng: np.random.Generator) -> pd.DataFrame:
    """Five drivers and sixty passengers each, at depth 60."""
    drivers = sorted(name for name in GENES.alterations if " " not in name)
    rows = [
        (f"E{patient}", gene, rng.choice(["Missense_Mutation", "Frame_Shift_Del"], p=[0.9, 0.1]))
        for patient in range(patients)
        for gene in [*rng.choice(drivers, 5, replace=False), *(f"PASS{n}" for n in range(60))]
    ]
    return pd.DataFrame(rows, columns=COLUMNS[:3]).assign(depth=rng.poisson(60, len(rows)))


def measure(
    db: Connection, mutations: pd.DataFrame, subclonal: float, purity_error: float | None, seed: int
) -> dict[str, float]:
    """Purity is 0.2 to 0.9. Each tumour has two subclones, with CCFs from 0.1 to 0.6."""
    rng = np.random.default_rng(seed)
    owner, samples = pd.factorize(mutations["Tumor_Sample_Barcode"])
    count = len(owner)
    purities = rng.uniform(0.2, 0.9, len(samples))
    purity = purities[owner]
    trunk = rng.random(count) >= subclonal
    subclones = rng.uniform(0.1, 0.6, (len(samples), 2))
    cells = purity * np.where(trunk, 1, subclones[owner, rng.integers(2, size=count)])

    lost = mutations["Hugo_Symbol"].isin(SUPPRESSORS) & (rng.random(count) < LOSES_OTHER_ALLELE)
    copy_neutral = rng.random(count) < 0.5
    vaf = np.where(lost, np.where(copy_neutral, cells, cells / (2 - cells)), cells / 2)
    vaf *= np.where(mutations["Variant_Classification"].str.contains("_Del|_Ins"), INDEL_BIAS, 1)
    alt = rng.binomial(mutations["depth"], vaf)
    maf = mutations.assign(t_alt_count=alt, t_ref_count=mutations["depth"] - alt, trunk=trunk)
    maf = maf[alt >= 3]  # what a caller would report

    with TemporaryDirectory() as folder:
        maf.to_csv(Path(folder, "simulated.maf"), sep="\t", index=False)
        clinical = []
        if purity_error is not None:
            stated = np.clip(purities + purity_error, 0.05, 1)
            table = pd.DataFrame({"SAMPLE_ID": samples, "PURITY": stated})
            clinical = [Path(folder, "clinical.tsv")]
            table.to_csv(clinical[0], sep="\t", index=False)
        db.load(Path(folder, "simulated.maf"), "false-orders", clinical=clinical, replace=True)

    in_trunk = dict(zip(map(tuple, maf[COLUMNS[:2]].values), maf["trunk"], strict=True))
    trunk_pairs, true_orders = [], []
    patients = db.query(
        """MATCH (p:Patient {study: 'false-orders'})
           RETURN p.samples[0], [(p)-[:HAS_ALTERATION]->(a) | a.name],
                  [(p)-[:HAS_ORDER]->(o) | [o.before, o.after]]"""
    )
    for sample, drivers, found in patients.values:
        for pair in combinations(drivers, 2):
            a, b = sorted(pair, key=lambda gene: not in_trunk[sample, gene])
            if in_trunk[sample, b]:
                trunk_pairs.append([a, b] in found or [b, a] in found)
            elif in_trunk[sample, a]:
                true_orders.append([a, b] in found)
    return {"false": np.mean(trunk_pairs), "found": np.mean(true_orders or [np.nan])}


def main() -> None:
    cohorts = {"exome": exomes(300, np.random.default_rng(0))}
    if len(sys.argv) > 1:
        cohorts["panel"] = panel(Path(sys.argv[1]))
    with throwaway_graph() as db:
        rows = [
            {"assay": assay, "subclonal": share, "purity error": error}
            | measure(db, cohorts[assay], share, error, seed)
            for seed, (assay, share, error) in enumerate(
                product(cohorts, (0, 0.3, 0.6), (None, 0.2, -0.2))
            )
        ]
    print(pd.DataFrame(rows).round(4).to_string(index=False))


if __name__ == "__main__":
    main()
