"""Loads and asks without a database, through the product's own reading, building and tests.

Thousands of simulated studies would otherwise spend their time in Neo4j. Only the closure is
computed here; tests/test_orders.py holds the answers equal to the graph's.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.summary import Summary
from evotrail.analytics.evidence.tally import tally
from evotrail.analytics.revolver.whole import RevolverResult, analyse
from evotrail.cypher.payload import closure_of
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.reading import read_input
from evotrail.model.cohorts import Case, Survivors
from evotrail.model.patterns import parse_pattern
from evotrail.model.readings import Measured, reading_as_text
from evotrail.model.relations import Closure, order_weights, relate
from evotrail.model.selection import Related
from evotrail.model.settings import RevolverSettings
from evotrail.model.study import GERMLINE_PARENT, Patient, Study
from evotrail.model.timing import timings_as_text
from evotrail.model.workers import Workers
from evotrail.workflows.building import build

OPTIONS = LoadOptions()


def built(path: Path, tree_score: str = "likelihood", options: LoadOptions = OPTIONS) -> Study:
    study = read_input(path, options).study
    study.options = {"tree_score": tree_score}
    build(study)
    return study


def load(path: Path, study: str) -> list[Related]:
    return [related(patient, study) for patient in built(path).patients if not patient.hypermutated]


def closure_with_trees(patient: Patient, study: str = "s") -> Closure:
    ranks = defaultdict(list)
    for rank, tree in enumerate(patient.trees, 1):
        for clone, above in enumerate(tree.parents):
            while above != GERMLINE_PARENT:
                ranks[patient.clones[above].id, patient.clones[clone].id].append(rank)
                above = tree.parents[above]
    holders = {variant.clone for variant in patient.variants if variant.driver}
    ancestry = [(*pair, trees) for pair, trees in ranks.items() if holders.issuperset(pair)]
    return closure_of(patient, study, ancestry)


def revolver(study: Study, **settings: Any) -> RevolverResult:
    closures = [closure_with_trees(p) for p in study.patients if not p.hypermutated]
    return analyse(closures, RevolverSettings(jackknife=0, **settings), 0, Workers(jobs=1))


def survivors(study: Study, adjust: Sequence[str] = ()) -> Survivors:
    cases = [
        Case(
            "s",
            patient.id,
            sorted(patient.drivers()),
            patient.panels,
            values=[patient.clinical.get(name) for name in ("os_months", "os_event", *adjust)],
            also_in=[],
            cancer_type=[patient.clinical.get("clinical_cancer_type")],
            purities=[sample.purity for sample in patient.samples],
        )
        for patient in study.patients
    ]
    panels = {("s", name): covered for name, covered in study.panels.items()}
    return Survivors(["s"], cases, panels, adjust)


def related(patient: Patient, study: str) -> Related:
    closure = closure_with_trees(patient, study)
    relations = relate(closure)[0]
    weights = order_weights(closure, relations.placed)
    readings = [
        (
            name,
            reading_as_text(patient.readings.get(name, ())),
            timings_as_text(patient.timings[name]) if name in patient.timings else "",
        )
        for name in sorted(patient.readings.keys() | patient.timings.keys())
    ]
    measured = Measured(weights, patient.purity_weights, readings)
    drivers, single = sorted(patient.drivers()), len(patient.samples) == 1
    return Related(study, patient.id, drivers, relations, single, patient.panels, measured)


def trajectory(cohort: Cohort, written: str) -> list[dict[str, Any]]:
    """The rows of `trajectory`, less `assayed`."""
    pattern = parse_pattern(written)
    carriers = cohort.carriers(pattern.names)
    summary = Summary(pattern, tally(pattern, carriers), carriers, cohort.sources, cohort.units)
    nobody = np.zeros(len(cohort.units), int)
    return summary.rows(nobody, nobody, tests=1)
