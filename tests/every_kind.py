"""Studies and runs of every kind, made with the public API alone, so that a release can run it too.

python every_kind.py FOLDER    fills EVOTRAIL_HOME, and writes a backup, exports and its answers
"""

import json
import random
import sys
from pathlib import Path

import evotrail

TABLES = {
    "trees": ["edges", "fits", "patient-edges", "groups", "subgroups", "group-edges", "distances"],
    "network": ["edges", "ranking", "poset", "signatures", "steps", "groups"],
    "biopsies": ["edges", "ranking", "poset", "patient-edges"],
    "chained": ["edges", "ranking", "poset"],
    "each": ["edges"],
    "untouched": ["edges", "fits"],
    "outdated": ["edges", "fits"],
}
# The first release had no other method.
AS_PUBLISHED = {} if evotrail.__version__ == "0.1.0" else {"published": True}
QUICK_TEST = {"permutations": 49} if AS_PUBLISHED else {}
CLINICAL = """MATCH (p:Patient) OPTIONAL MATCH (p)-[:HAS_SAMPLE]->(s)
              RETURN p.study, p.id, p.ploidy, p.wgd, p.sex, p.os_months, p.os_event, p.duplicate,
                     s.id, s.ploidy, s.wgd, s.clinical_purity ORDER BY p.study, p.id, s.id"""
SELECTED = """MATCH (r:Run)-[:HAS_FIT]->(f:Fit) WHERE f.rank IS NOT NULL
              RETURN r.name, f.study, f.patient, f.clones, f.parents
              ORDER BY r.name, f.study, f.patient"""
ADDED_BY_USER = """
    MATCH (p:Patient {study: 'portal', id: 'M1'}), (q:Patient {study: 'portal', id: 'M2'})
    CREATE (p)-[:SIBLING_OF {since: 1}]->(q), (:Trial)-[:ENROLLED]->(p)
    SET p:Reviewed, p.tags = ['a', 'b'], p.seen = date('2020-02-02')
    WITH p
    MATCH (p)-[:HAS_SAMPLE]->(s), (p)-[driver:HAS_ALTERATION]->(a {name: 'KRAS'})
    MATCH (p)-[:HAS_CLONE]->()-[hit:CARRIES]->(a)
    SET s.stains = ['HE'], driver.checked = true, hit.validated = 'Sanger'"""


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def write_portal(folder, rng):
    """Two biopsies each, of which the second's panel lacks genes; men have one X."""
    genes = {"TP53": "17", "KRAS": "12", "ATRX": "X", "NF1": "17", "TTN": "2", "MUC16": "19"}
    header = "Tumor_Sample_Barcode Hugo_Symbol Chromosome Start_Position t_alt_count t_ref_count"
    calls, samples = (
        [header.split()],
        [["SAMPLE_ID", "PATIENT_ID", "PURITY", "GENE_PANEL", "ploidy"]],
    )
    patients = [["PATIENT_ID", "SEX", "wgd"]]
    for number in range(8):
        patients.append([f"M{number}", "Male" if number % 2 else "Female", number % 3])
        for sample, panel in [("a", "WIDE"), ("b", "NARROW")][: 1 + number % 3 % 2]:
            name = f"M{number}-{sample}"
            samples.append([name, f"M{number}", 0.8, panel, 2 + number / 4])
            for place, (gene, chromosome) in enumerate(genes.items()):
                alt = 200 if place < 2 else rng.choice([20, 60, 200])
                if panel == "WIDE" or place < 2:
                    calls.append([name, gene, chromosome, 10_000 + 7 * number + place, alt, 300])
    write(folder / "data_mutations.txt", calls)
    write(folder / "data_clinical_sample.txt", samples)
    write(folder / "data_clinical_patient.txt", patients)
    write(folder / "data_gene_panel_WIDE.txt", [["stable_id: WIDE"], ["gene_list:", *genes]])
    write(folder / "data_gene_panel_NARROW.txt", [["stable_id: NARROW"], ["gene_list: TP53 KRAS"]])


def write_regions(folder, rng):
    """Two subtypes, in which TP53 shortens survival."""
    rows = [["patientID", "variantID", "CCF", "cluster", "is.driver", "is.clonal"]]
    clinical = [["PATIENT_ID", "OS_MONTHS", "OS_STATUS", "ploidy", "wgd"]]
    for number in range(40):
        drivers = ["KRAS", "TP53", "WGD"] if number % 2 else ["EGFR amp", "chr8q", "3p loss"]
        for clone, driver in enumerate(drivers[: rng.choice([2, 3])]):
            ccf = f"R1:{1 - clone / 3:.2f};R2:{rng.choice([0.3, 0.4]) if clone else 1}"
            rows.append([f"R{number}", driver, ccf, clone + 1, "TRUE", clone == 0])
        months = round(rng.uniform(1, 12) if number % 2 else rng.uniform(8, 60), 1)
        clinical.append([f"R{number}", months, "1:DECEASED", 3.5, "yes"])
    write(folder / "regions.tsv", rows)
    write(folder / "clinical.tsv", clinical)


def write_inputs(folder):
    rng = random.Random(0)
    swamped = [
        ["H1", f"G{n}", f"R1:{1 - n % 2 / 2}", 1 + n % 2, "TRUE", n % 2 == 0] for n in range(30)
    ]
    header = "patientID variantID CCF cluster is.driver is.clonal"
    write(folder / "hypermutated.tsv", [header.split(), *swamped])
    write_portal(folder / "portal", rng)
    write_regions(folder, rng)
    pairs = [(f"C{number}", gene) for number in range(4) for gene in ("KRAS", "TP53", "NF1")]
    counts = [[*pair, 100, rng.randint(10, 100)] for pair in pairs]
    write(folder / "counts.tsv", [["SAMPLE_ID", "GENE_ID", "REF_COUNT", "ALT_COUNT"], *counts])
    ccfs = [[*pair, "Missense_Mutation", rng.choice([0.3, 0.9, 1])] for pair in pairs]
    header = "Tumor_Sample_Barcode Hugo_Symbol Variant_Classification CCF"
    write(folder / "ccfs.maf", [header.split(), *ccfs])
    header = "Tumor_Sample_Barcode Hugo_Symbol t_alt_count t_ref_count CCF"
    write(folder / "bare.maf", [header.split(), *([*pair, 40, 60, 1] for pair in pairs)])
    calls = {"DNMT3A": "1" * 22 + "00", "NPM1": "0" + "1" * 11 + "0" * 12, "FLT3": "11" + "0" * 22}
    cells = [
        ["L", gene, ";".join(f"c{n}:{call}" for n, call in enumerate(row)), gene, "TRUE", False]
        for gene, row in calls.items()
    ]
    header = "patientID variantID CCF cluster is.driver is.clonal"
    write(folder / "cells.tsv", [header.split(), *cells])
    edges = [["G", "KRAS", "NF1"], ["G", "TP53", "NF1"], ["H", "KRAS", "TP53"]]
    write(folder / "graphs.tsv", [["patient", "parent", "child"], *edges])


def loads(folder):
    return {
        "regions": {"path": folder / "regions.tsv", "clinical": folder / "clinical.tsv"},
        "portal": {"path": folder / "portal"},
        "portal-again": {"path": folder / "portal"},
        "counts": {"path": folder / "counts.tsv"},
        "ccfs": {"path": folder / "ccfs.maf"},
        "bare": {"path": folder / "bare.maf"},
        "hypermutated": {"path": folder / "hypermutated.tsv"},
        "cells": {"path": folder / "cells.tsv"},
        "graphs": {"path": folder / "graphs.tsv"},
    }


def run_all(db, replace=False):
    quick = {"resamples": 5, "confidence": 5, "replace": replace, "jobs": 1}
    db.revolver(
        "regions",
        "portal",
        "graphs",
        name="trees",
        jackknife=5,
        replace=replace,
        jobs=1,
        **QUICK_TEST,
    )
    db.ascetic("regions", name="network", **quick)
    db.ascetic("portal", "counts", "ccfs", "graphs", name="biopsies", genes="all", **quick)
    db.ascetic(from_run="trees", name="chained", **quick)
    db.ascetic("regions", "counts", by="study", name="each", **quick)
    db.signatures("network", permutations=199)


def fill(db, folder):
    for study, files in loads(folder).items():
        db.load(study=study, cancer_type="lung", **files)
    db.match("portal", "portal-again", different=True, patients="M0")
    db.load(folder / "graphs.tsv", "dropped")
    db.revolver("dropped", name="outdated", **AS_PUBLISHED)
    db.drop(study="dropped")
    db.revolver("regions", name="untouched", jackknife=0, **AS_PUBLISHED)
    run_all(db)


def answers(db):
    frames = {f"{run} {table}": db.show(run, table) for run in TABLES for table in TABLES[run]}
    frames["studies"] = db.studies()
    frames["runs"] = db.runs().drop(columns=["input_hashes", "version", "stale"])
    is_revolver = frames["runs"]["method"] == "revolver"
    for parameters in frames["runs"]["parameters"][is_revolver]:
        parameters.setdefault("published", not AS_PUBLISHED)
    frames["clinical"] = db.query(CLINICAL)
    frames["selected"] = db.query(SELECTED)
    frames["match"] = db.match("portal")
    found = db.trajectory("KRAS > TP53", studies="regions", where="wgd = yes")
    frames["trajectory"] = found[["study", "assayed", "carrying", "supporting", "reverse", "p"]]
    return {name: json.loads(frame.to_json(orient="columns")) for name, frame in frames.items()}


if __name__ == "__main__":
    out = Path(sys.argv[1])
    with evotrail.connect() as connection:
        fill(connection, out)
        (out / "answers.json").write_text(json.dumps(answers(connection)))
        for name in loads(out):
            connection.export(study=name, out=out / f"{name}.export.json")
        connection.query(ADDED_BY_USER, write=True)
        connection.db.backup(out / "backup.dump")
