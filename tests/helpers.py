"""Small inputs, and views of the graph to compare."""

import json
from collections import Counter

import pandas as pd

from evotrail.analytics.trees.build import build_trees
from evotrail.model.clones import gather_clones
from evotrail.model.study import Patient, Sample, Study, Variant

HEADER = "patientID\tvariantID\tCCF\tcluster\tis.driver\tis.clonal\tMisc"


def table(folder, *rows, name="cohort.tsv", header=HEADER):
    """Rows are written with spaces between cells."""
    path = folder / name
    path.write_text("\n".join([header, *("\t".join(row.split()) for row in rows)]) + "\n")
    return path


def chain(patient, *drivers):
    """Rows whose only possible tree is the drivers in this order."""
    return [
        f"{patient} {driver} R1:{1 - step / 20} {step + 1} TRUE {step == 0}"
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


def snapshot(db):
    """The whole graph but its lock, as comparable counts of nodes and relationships."""

    def text(value):
        return json.dumps(value, sort_keys=True)

    nodes = db.query(
        """MATCH (n:!EvotrailGraph)
           RETURN elementId(n) AS id, n, [(p:Patient)-->(n:Clone|Tree|Sample) | p.study + p.id]"""
    )
    names = {node: text(rest) for node, *rest in nodes.itertuples(index=False)}
    links = db.query("MATCH (a)-[e]->(b) RETURN elementId(a), e, elementId(b)")
    edges = ((names[a], text(e), names[b]) for a, e, b in links.itertuples(index=False))
    return Counter(names.values()), Counter(edges)
