"""Sorts a pattern's carriers by how their own relations stand to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Ints
from evotrail.analytics.evidence.placement import Matrices
from evotrail.model.patterns import Pattern
from evotrail.model.relations import AFTER, APART, BEFORE, SAME, UNCERTAIN

# A carrier that fails the pattern in several ways is counted under the first.
OUTCOMES = (
    "supporting",
    "unplaced",
    "reverse",
    "same_clone",
    "other_branch",
    "ordered",
    "uncertain",
)
SUPPORTING, UNPLACED, REVERSE = range(3)
_FAILURE = {SAME: 3, APART: 4, BEFORE: 5, AFTER: 5, UNCERTAIN: 6}


class Carriers(NamedTuple):
    """Patients who have all of a pattern's alterations."""

    matrices: Matrices
    rows: Ints  # of the matrices
    places: Ints  # (carrier, alteration) in the carrier's matrix; -1 is unplaced
    unit: Ints  # the study or the cancer type
    counted: Bools  # False: the person counts in another study
    single_biopsy: Bools


class Tally(NamedTuple):
    outcome: Ints
    forward: Bools  # (order of the pattern, carrier)
    backward: Bools


def tally(pattern: Pattern, carriers: Carriers) -> Tally:
    placed = np.asarray((carriers.places >= 0).all(axis=1))
    rows, places = carriers.rows[placed], carriers.places[placed]
    worst = np.full(len(rows), len(OUTCOMES))
    orders = sum(wanted == BEFORE for *_, wanted in pattern.fixed())
    forward, backward = np.zeros((2, orders, len(placed)), dtype=bool)
    for a, b, wanted in pattern.fixed():
        found = carriers.matrices.relation(rows, places[:, a], places[:, b])
        failures = np.full(128, len(OUTCOMES))
        for relation, failure in _FAILURE.items():
            failures[ord(relation)] = len(OUTCOMES) if relation == wanted else failure
        if wanted == BEFORE:
            failures[ord(AFTER)] = REVERSE
            orders -= 1
            forward[orders, placed], backward[orders, placed] = (
                found == ord(BEFORE),
                found == ord(AFTER),
            )
        worst = np.minimum(worst, failures[found])
    outcome = np.full(len(placed), UNPLACED)
    outcome[placed] = np.where(worst == len(OUTCOMES), SUPPORTING, worst)
    return Tally(outcome, forward, backward)


def counts_by_unit(chosen: Bools, carriers: Carriers, units: Sequence[str]) -> Ints:
    return np.bincount(carriers.unit[chosen], minlength=len(units))


def numbered_units(unit_of: dict[str, str]) -> tuple[list[str], dict[str, int]]:
    """The units in order, and the place of each study's among them."""
    units = sorted(set(unit_of.values()))
    return units, {study: units.index(unit) for study, unit in unit_of.items()}
