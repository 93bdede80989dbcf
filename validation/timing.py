"""The checks of timing by copy number: on simulated histories, and on TCGA's cohorts.

python -m validation.timing [SHARED_FOLDER]
"""

import sys
from itertools import combinations, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from joblib import Parallel, delayed

from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.simulate import copy_number
from evotrail.analytics.simulate.copy_number import CopyNumberDesign
from evotrail.analytics.timing.background import ARM_EVENTS, recurrent_arms
from evotrail.analytics.timing.timeline import recurrent_alterations, timeline
from evotrail.loaders.options import LoadOptions
from evotrail.model.selection import Related
from evotrail.model.study import Patient, Sample, Study, Variant, put_in_order
from evotrail.workflows.building import build
from validation import offline

NULL = CopyNumberDesign(ordered=False)
COHORTS = 40


def simulated(design: CopyNumberDesign, patients: int, seed: int) -> tuple[list[Related], dict]:
    """The built patients, and each one's true history."""
    drivers, cohort, histories = set(copy_number.driver_names(design)), [], {}
    for exome in copy_number.exomes(design, patients, seed):
        variants = [
            Variant(gene, str(locus), gene in drivers, None, (), (alt,), (ref,), (2.0,))
            for gene, locus, alt, ref in exome.mutations
        ]
        sample = Sample(exome.name, stated_purity=exome.stated_purity)
        sample.segments = sorted(exome.segments)
        cohort.append(Patient(exome.name, "reads", [sample], variants))
        histories[exome.name] = exome.history
    study = Study(cohort)
    build(study)
    return related(study), histories


def related(study: Study) -> list[Related]:
    put_in_order(study)
    return [offline.related(patient, "s") for patient in study.patients if not patient.hypermutated]


def true_orders(patients: list[Related], histories: dict) -> pd.DataFrame:
    """A row for each stored order. One with an event that never happened is false."""
    rows = []
    for patient in patients:
        history = histories[patient.patient]
        for a, b in patient.relations.orders():
            happened = a in history and b in history
            kind = f"with {len({a, b} & {*ARM_EVENTS})} arm events"
            rows.append((kind, happened, happened and history[a] < history[b]))
    return pd.DataFrame(rows, columns=["kind", "happened", "true"])


def timeline_of(patients: list[Related], resamples: int = 200) -> pd.DataFrame:
    background = set(ARM_EVENTS) - recurrent_arms([patient.drivers for patient in patients])
    patients = [patient.without(background) for patient in patients]
    table = timeline(patients, recurrent_alterations(patients, 30), resamples, seed=0)
    return table.set_index("alteration")


def disjoint_share(table: pd.DataFrame) -> float:
    pairs = list(combinations(table.itertuples(), 2))
    return sum(first.high < second.low for first, second in pairs) / max(len(pairs), 1)


def null_findings(patients: list[Related]) -> dict[str, float]:
    """The share of each kind of question that is significant."""
    cohort, drivers = Cohort.by_study(patients), copy_number.driver_names(NULL)

    def share(patterns: list[str]) -> float:
        ps = [offline.trajectory(cohort, pattern)[-1]["p_direction"] or 1 for pattern in patterns]
        return sum(p < 0.05 for p in ps) / len(ps)

    return {
        "a driver and WGD": share([f"{name} > WGD" for name in drivers]),
        "a loss and WGD": share([f"{number}q loss > WGD" for number in range(1, 11)]),
        "two drivers": share([f"{a} > {b}" for a, b in pairwise(drivers)]),
        "a loss and a driver": share([f"5q loss > {name}" for name in drivers]),
        "an arm recurs": bool(recurrent_arms([patient.drivers for patient in patients])),
        "disjoint intervals": disjoint_share(timeline_of(patients)),
    }


def _null(seed: int) -> dict[str, float]:
    return null_findings(simulated(NULL, 150, seed)[0])


def _planted(seed: int) -> dict[str, float]:
    patients, histories = simulated(CopyNumberDesign(), 150, seed)
    orders, cohort = true_orders(patients, histories), Cohort.by_study(patients)
    found = {"true orders": orders["true"].mean()} | orders.groupby("kind")["true"].mean().to_dict()
    found["between events that happened"] = orders["true"][orders["happened"]].mean()
    for pattern in ("G01 > WGD", "WGD > G10", "3p loss > WGD"):
        found[pattern] = offline.trajectory(cohort, pattern)[0]["status"] == "significant"
    return found


def tcga(data: Path, cohort: str) -> Study:
    folder = data / f"tcga-{cohort}-copy-number"
    if cohort != "gbm":
        return offline.built(folder)
    options = LoadOptions(segments=[folder / "ascat_segments.tsv.gz"])
    return offline.built(data / "glioma-tcga-gbm", options=options)


def doubling_agreement(study: Study, shared: Path) -> tuple[float, int]:
    (path,) = (shared / "reference/genome-doubling").glob("TCGA_mastercalls*")
    calls = pd.read_csv(path, sep="\t").dropna(subset="Genome doublings")
    calls = calls[calls["array"].str.endswith("-01")]
    theirs = dict(zip(calls["array"].str[:12], calls["Genome doublings"] > 0, strict=True))
    same = [
        sample.doubled == theirs[patient.id]
        for patient in study.patients
        for sample in patient.samples
        if sample.doubled is not None and patient.id in theirs
    ]
    return sum(same) / len(same), len(same)


def against_doubling(cohort: Cohort, gene: str) -> tuple[int, int, int, float]:
    """Before, after, of how many, and the test's p."""
    row = offline.trajectory(cohort, f"{gene} > WGD")[-1]
    return row["supporting"], row["reverse"], row["carrying"], row["p_direction"]


def peer_agreement(shared: Path, cohort: str) -> tuple[float, int]:
    """With McGranahan's method on its own inputs, where both call early or late."""
    folder = shared / "reference/timing-mcgranahan"
    calls = pd.read_csv(folder / f"{cohort.upper()}.mutation.table.txt.gz", sep="\t")
    headings = {"Patient": "Tumor_Sample_Barcode", "Variant_freq": "t_alt_count"}
    calls = calls.rename(columns=headings | {"Ref_freq": "t_ref_count"})
    options = LoadOptions(
        segments=[shared / f"data/tcga-{cohort}-copy-number/ascat_segments.tsv.gz"]
    )
    with TemporaryDirectory() as scratch:
        calls.to_csv(Path(scratch, "calls.maf"), sep="\t", index=False)
        study = offline.built(Path(scratch, "calls.maf"), options=options)
    ours = {
        f"{patient.id}:{hit.variant}": hit.epoch
        for patient in study.patients
        for hit in patient.variants
        if hit.epoch in ("early", "late")
    }
    theirs = pd.read_csv(folder / f"{cohort.upper()}.muts.tsv.gz", sep="\t")
    theirs["ours"] = theirs["mutation_id"].str.rsplit(":", n=1).str[0].map(ours)
    both = theirs[theirs["timing"].isin(["early", "late"])].dropna(subset="ours")
    return (both["timing"] == both["ours"]).mean(), len(both)


def main() -> None:
    with Parallel(-1) as parallel:
        for name, trial, cohorts in (("null", _null, COHORTS), ("planted", _planted, 10)):
            found = pd.DataFrame(parallel(map(delayed(trial), range(cohorts))))
            print(f"{name}, {cohorts} cohorts: {found.mean().round(3).to_dict()}", flush=True)
    if len(sys.argv) < 2:
        return
    shared = Path(sys.argv[1])
    genes = {"luad": ["TP53", "KRAS"], "hnsc": ["TP53"], "kirc": ["VHL"], "gbm": []}
    for name in genes:
        study = tcga(shared / "data", name)
        patients = related(study)
        fits = [sample.segments_fit for patient in study.patients for sample in patient.samples]
        print(
            f"{name}: {fits.count(False)} samples contradict their segments, {fits.count(True)} fit"
        )
        print("  WGD agrees with ABSOLUTE:", doubling_agreement(study, shared))
        for gene in genes[name]:
            print(f"  {gene} > WGD:", against_doubling(Cohort.by_study(patients), gene))
        if name == "kirc":
            print(timeline_of(patients))
    print(timeline_of(related(offline.built(shared / "data/tracerx-renal"))))
    for name in ("kirc", "gbm"):
        print(f"{name}, epochs that agree with McGranahan's:", peer_agreement(shared, name))


if __name__ == "__main__":
    main()
