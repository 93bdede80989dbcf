"""Loads and asks without a database, through the product's own reading, building and tests.

Thousands of simulated studies would otherwise spend their time in Neo4j. Only the closure is
computed here; tests/test_orders.py holds the answers equal to the graph's.
"""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.summary import Summary
from evotrail.analytics.evidence.tally import tally
from evotrail.cypher.payload import closure_of
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.reading import read_input
from evotrail.model.patterns import parse_pattern
from evotrail.model.readings import Measured, reading_as_text
from evotrail.model.relations import order_weights, relate
from evotrail.model.selection import Related
from evotrail.model.study import GERMLINE_PARENT, Patient
from evotrail.workflows.building import build

OPTIONS = LoadOptions()


def load(path: Path, study: str) -> list[Related]:
    content = read_input(path, OPTIONS).study
    build(content)
    return [_related(patient, study) for patient in content.patients]


def _related(patient: Patient, study: str) -> Related:
    ranks = defaultdict(list)
    for rank, tree in enumerate(patient.trees, 1):
        for clone, above in enumerate(tree.parents):
            while above != GERMLINE_PARENT:
                ranks[patient.clones[above].id, patient.clones[clone].id].append(rank)
                above = tree.parents[above]
    closure = closure_of(patient, study, [(*pair, trees) for pair, trees in ranks.items()])
    relations = relate(closure)[0]
    weights = order_weights(closure, relations.placed)
    readings = [(name, reading_as_text(numbers)) for name, numbers in patient.readings.items()]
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
