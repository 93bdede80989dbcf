"""Simulated cohorts in the shape of the tutorial's downloads, with the manual's names."""

import numpy as np
import pandas as pd
import rdata

from tests.helpers import write

PATIENTS = {"tracerx100": 30, "luad-2020": 200}
LINEAGES = [("EGFR", "TP53", "RB1"), ("KRAS", "STK11", "KEAP1")]


def lineage(patient, random):
    """The first one, two or three drivers of one lineage, earliest first."""
    return LINEAGES[patient % 2][: random.integers(1, 4)]


def multi_region(folder):
    """An R file with a REVOLVER table: a clone for each driver, in two regions."""
    random = np.random.default_rng(0)
    rows = []
    for patient in range(1, PATIENTS["tracerx100"] + 1):
        for clone, gene in enumerate(lineage(patient, random)):
            ccfs = 1 - clone * random.uniform(0.15, 0.2, size=2)
            rows.append(
                {
                    "patientID": f"CRUK{patient:04}",
                    "variantID": gene,
                    "CCF": f"R1:{ccfs[0]:.2f};R2:{ccfs[1]:.2f}",
                    "cluster": str(clone + 1),
                    "is.driver": True,
                    "is.clonal": clone == 0,
                    "Misc": f"{patient}:{gene}",
                }
            )
    path = folder / "cohort.rda"
    rdata.write_rda(path, {"TRACERx_NEJM_2017": pd.DataFrame(rows)})
    return path


def portal(folder):
    """A cBioPortal study of single biopsies, in which patients with STK11 relapse early."""
    random = np.random.default_rng(1)
    mutations = ["Hugo_Symbol Tumor_Sample_Barcode Variant_Classification t_alt_count t_ref_count"]
    samples = ["SAMPLE_ID PATIENT_ID"]
    patients = ["PATIENT_ID SEX OS_MONTHS OS_STATUS RFS_MONTHS RFS_STATUS"]
    for patient in range(PATIENTS["luad-2020"]):
        genes = lineage(patient, random)
        passengers = [(0, gene) for gene in ("TTN", "MUC16", "OBSCN")]  # they show the purity
        for clone, gene in [*enumerate(genes), *passengers]:
            reads = random.binomial(800, 0.4 / 3**clone)
            mutations.append(f"{gene} S{patient} Missense_Mutation {reads} {800 - reads}")
        samples.append(f"S{patient} P{patient}")
        sex = random.choice(["Female", "Male"])
        relapse = 1 + random.exponential(8 if "STK11" in genes else 50)
        death = relapse + random.exponential(20)
        overall = f"{death:.1f} 1:DECEASED" if death < 60 else "60 0:LIVING"
        relapse_free = f"{relapse:.1f} 1:Recurred" if relapse < 60 else "60 0:DiseaseFree"
        patients.append(f"P{patient} {sex} {overall} {relapse_free}")
    study = folder / "portal"
    write(study, "meta_study.txt", "type_of_cancer:^luad", "cancer_study_identifier:^stand_in")
    write(study, "data_mutations.txt", *mutations)
    write(study, "data_clinical_sample.txt", *samples)
    write(study, "data_clinical_patient.txt", *patients)
    return study
