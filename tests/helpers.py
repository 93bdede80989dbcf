"""Small inputs, and views of the graph to compare."""

import json
from collections import Counter

import pandas as pd

from evotrail.analytics.trees.build import build_trees
from evotrail.loaders.driver_lists import driver_list
from evotrail.loaders.genes import Symbols
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.reading import read_input
from evotrail.model.clones import gather_clones
from evotrail.model.study import Patient, Sample, Study, Variant, put_in_order

HEADER = "patientID\tvariantID\tCCF\tcluster\tis.driver\tis.clonal\tMisc"


def table(folder, *rows, name="cohort.tsv", header=HEADER):
    """Rows are written with spaces between cells."""
    path = folder / name
    path.write_text("\n".join([header, *("\t".join(row.split()) for row in rows)]) + "\n")
    return path


def write(folder, name, *rows):
    """A table whose cells are separated by spaces; `~` is an empty cell, and `^` a space."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = ("\t".join(row.split()).replace("~", "").replace("^", " ") for row in rows)
    path.write_text("\n".join(lines) + "\n")
    return path


def read(path, keep_names=False, drivers=None, symbols=None, **options):
    """The study as read, without a database."""
    names = Symbols(symbols, keep_names)
    study = read_input(
        path, LoadOptions(names, driver_list(drivers, names), keep_names, **options)
    ).study
    put_in_order(study)
    return study


def orders(db, study="s"):
    query = "MATCH (p:Patient {study: $s})-[:HAS_ORDER]->(o) RETURN p.id, o.before, o.after"
    return tuples(db.query(query, {"s": study}))


def assayed(db, alteration):
    query = "MATCH (p:Patient)-[:ASSAYED_WITH]->()-[:COVERS]->({name: $a}) RETURN p.id"
    return set(db.query(query, {"a": alteration})["p.id"])


def chain(patient, *drivers):
    """Rows whose best tree by far is the drivers in this order."""
    return [
        f"{patient} {driver} R1:{1 - step / 8} {step + 1} TRUE {step == 0}"
        for step, driver in enumerate(drivers)
    ]


def patient_of(ccfs, source="ccf", marked=("0",), name="P"):
    """A patient with one driver in each clone."""
    variants = [Variant(f"G{n}", "", True, str(n), tuple(row)) for n, row in enumerate(ccfs)]
    patient = Patient(name, source, [Sample(f"R{n}") for n in range(len(ccfs[0]))], variants)
    gather_clones(patient, marked)
    return patient


def with_trees(*patients, keep=100, score="pigeonhole"):
    study = Study(list(patients))
    build_trees(study, score, keep)
    return study


def tuples(frame, *columns):
    return set(frame[list(columns or frame.columns)].itertuples(index=False, name=None))


def read_tsv(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False)


def summary(frame):
    return dict(zip(frame["item"], frame["count"], strict=True))


def snapshot(db, without=()):
    """The whole graph but its lock, as comparable counts of nodes and relationships.

    `without` names properties of nodes to leave out.
    """

    def text(value):
        return json.dumps(value, sort_keys=True, default=str)

    nodes = db.query(
        """MATCH (n:!EvotrailGraph)
           RETURN elementId(n) AS id, n, [(p:Patient)-->(n:Clone|Tree|Sample) | p.study + p.id]"""
    )
    names = {
        node: text([{key: value for key, value in content.items() if key not in without}, owners])
        for node, content, owners in nodes.itertuples(index=False)
    }
    links = db.query("MATCH (a)-[e]->(b) RETURN elementId(a), e, elementId(b)")
    edges = ((names[a], text(e), names[b]) for a, e, b in links.itertuples(index=False))
    return Counter(names.values()), Counter(edges)


def write_timed(folder):
    """One doubled tumour, whose Z lies on both copies of an arm that lost its other allele."""
    header = "Hugo_Symbol Tumor_Sample_Barcode Chromosome Start_Position t_alt_count t_ref_count"
    write(folder, "calls.maf", f"{header} purity WGD", "Z T 1 500 320 80 0.8 TRUE")
    write(folder, "segments.tsv", "sample chr start end nMajor nMinor", "T 1 1 120000000 2 0")
    return folder
