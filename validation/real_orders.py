"""The test of direction on real cohorts: known orders, and MSK-MET with its orders shuffled out.

python -m validation.real_orders DATA_FOLDER
"""

import shutil
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from evotrail import Connection
from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.direction import weigh_orders
from evotrail.analytics.evidence.sources import OrderCarriers
from evotrail.model.selection import Related
from validation import offline
from validation.common import throwaway_graph

SHOWN = ["study", "carrying", "supporting", "reverse", "share_first", "share_reverse"]
SHOWN += ["p", "p_direction", "status"]
COLORECTAL = ["APC > PIK3CA", "APC > SMAD4", "KRAS > PIK3CA", "KRAS > SMAD4", "TP53 > APC"]
GLIOMA = ["IDH1 > NOTCH1", "TP53 > IDH1", "TP53 > ATRX"]
LEUKAEMIA = ["DNMT3A > NPM1", "NRAS | KRAS"]
FEWEST_CARRIERS = 40


def msk_met(data: Path, cancer_types: list[str] | None = None) -> pd.DataFrame:
    """Its mutations, each with the patient's cancer type."""
    folder = data / "msk-met-2021"
    calls = pd.read_csv(folder / "data_mutations.txt.gz", sep="\t", dtype={"Chromosome": str})
    clinical = pd.read_csv(folder / "data_clinical_patient.txt.gz", sep="\t", index_col=0)
    calls["cancer_type"] = calls["Tumor_Sample_Barcode"].map(clinical["CANCER_TYPE"])
    return calls[calls["cancer_type"].isin(cancer_types or clinical["CANCER_TYPE"])]


def shuffle_reads(calls: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Deals each sample's read counts out again, among one autosomal substitution of each gene."""
    alleles = calls[["Reference_Allele", "Tumor_Seq_Allele2"]]
    calls = calls[alleles.isin(list("ACGT")).all(axis=1) & ~calls["Chromosome"].isin(["X", "Y"])]
    calls = calls.drop_duplicates(["Tumor_Sample_Barcode", "Hugo_Symbol"])
    calls = calls.sort_values("Tumor_Sample_Barcode", kind="stable")
    dealt = calls.sample(frac=1, random_state=seed)
    dealt = dealt.sort_values("Tumor_Sample_Barcode", kind="stable")
    return calls.assign(**{name: dealt[name].to_numpy() for name in ("t_ref_count", "t_alt_count")})


def by_cancer_type(calls: pd.DataFrame) -> dict[str, list[Related]]:
    cohorts = {}
    with TemporaryDirectory() as folder:
        for name, its_calls in calls.groupby("cancer_type"):
            its_calls.to_csv(Path(folder, "calls.maf"), sep="\t", index=False)
            cohorts[name] = offline.load(Path(folder), name)
    return cohorts


def every_pair(patients: list[Related]) -> pd.DataFrame:
    """Each pair with enough carriers, as one study."""
    carried = Counter(pair for patient in patients for pair in combinations(patient.drivers, 2))
    pairs = sorted(pair for pair, carriers in carried.items() if carriers >= FEWEST_CARRIERS)
    cohort = Cohort.by_study(patients)
    orders = (OrderCarriers.among(cohort.carriers(pair)) for pair in pairs)
    found = (tested.direction for tested in weigh_orders(cohort.sources, orders, units=1))
    rows = [
        (*pair, carried[pair], direction.z[0], direction.p[0])
        for pair, direction in zip(pairs, found, strict=True)
        if direction.worth[0]
    ]
    return pd.DataFrame(rows, columns=["first", "second", "carrying", "z", "p"])


def shuffled_pairs(calls: pd.DataFrame, seed: int) -> pd.DataFrame:
    cohorts = by_cancer_type(shuffle_reads(calls, seed))
    found = {name: every_pair(patients) for name, patients in cohorts.items()}
    return pd.concat({name: pairs for name, pairs in found.items() if len(pairs)})


def load_leukaemias(db: Connection, data: Path, folder: Path) -> list[str]:
    """Morita's trees, and those of the two centres whose patients are others."""
    db.load(data / "aml-morita-trees/treemhn", "morita", cancer_type="aml")
    for centre in ("MSK", "Stanford"):
        (folder / centre).mkdir()
        for tree in (data / "aml-schwede-trees/gv").glob(f"{centre}_*"):
            shutil.copy(tree, folder / centre)
        db.load(folder / centre, centre.lower(), cancer_type="aml")
    return ["morita", "msk", "stanford"]


def show(db: Connection, patterns: list[str], **filters: object) -> None:
    for pattern in patterns:
        print(pattern, db.trajectory(pattern, **filters)[SHOWN].to_string(index=False), sep="\n")


def main() -> None:
    data = Path(sys.argv[1])
    calls = msk_met(data)
    for seed in range(2):
        p = shuffled_pairs(calls, seed)["p"]
        print(f"Shuffled: {np.mean(p < 0.05):.1%} of {len(p)} pairs have p < 0.05", flush=True)
    with throwaway_graph() as db, TemporaryDirectory() as folder:
        db.load(data / "msk-met-2021", "msk-met")
        show(db, COLORECTAL, studies="msk-met", where="cancer_type = CRC")
        db.drop(study="msk-met")
        db.load(data / "ascetic-msk-colorectal", "colorectal")
        show(db, ["APC > PIK3CA", "TP53 > APC"], studies="colorectal")
        for study in ("lgg", "gbm"):
            db.load(data / f"glioma-tcga-{study}", study)
        show(db, GLIOMA, studies=["lgg", "gbm"])
        show(db, LEUKAEMIA, studies=load_leukaemias(db, data, Path(folder)))


if __name__ == "__main__":
    main()
