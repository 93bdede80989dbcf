"""Sorts a pattern's carriers by how their own relations stand to it."""

from functools import cache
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
_NO_FAILURE = len(OUTCOMES)  # after them all, so that any failure comes first


class Carriers(NamedTuple):
    """Patients who have all of a pattern's alterations."""

    matrices: Matrices
    rows: Ints  # of the matrices
    places: Ints  # (carrier, alteration) in the carrier's matrix; -1 is unplaced
    unit: Ints  # the study or the cancer type
    counted: Bools  # False: the person counts in another study
    single_biopsy: Bools
    readings: Ints  # (carrier, alteration) among its sources' readings; -1 is none


def tally(pattern: Pattern, carriers: Carriers) -> Ints:
    """Each carrier's outcome.

    Four carriers are asked for A > B. The first two have one matrix, but the second has A in its
    later place. The third has both in one clone, and the fourth has not placed B:

    >>> from evotrail.model.patterns import parse_pattern
    >>> matrices = Matrices(["=><=", "=><=", "====", "="])
    >>> places = np.array([[0, 1], [1, 0], [0, 1], [0, -1]])
    >>> everyone = np.ones(4, bool)
    >>> rows, unit = np.arange(4), np.zeros(4, int)
    >>> carriers = Carriers(matrices, rows, places, unit, everyone, everyone, places)
    >>> [OUTCOMES[outcome] for outcome in tally(parse_pattern("A > B"), carriers)]
    ['supporting', 'reverse', 'same_clone', 'unplaced']
    """
    placed = np.asarray((carriers.places >= 0).all(axis=1))
    rows, places = carriers.rows[placed], carriers.places[placed]
    worst = np.full(len(rows), _NO_FAILURE)
    for a, b, wanted in pattern.fixed():
        found = carriers.matrices.relation(rows, places[:, a], places[:, b])
        worst = np.minimum(worst, _failures(wanted)[found])
    outcome = np.full(len(placed), UNPLACED)
    outcome[placed] = np.where(worst == _NO_FAILURE, SUPPORTING, worst)
    return outcome


@cache
def _failures(wanted: str) -> Ints:
    """By a relation's character code, the outcome of finding it where `wanted` should be."""
    failures = np.full(128, _NO_FAILURE)
    for relation, failure in _FAILURE.items():
        if relation != wanted:
            failures[ord(relation)] = failure
    if wanted == BEFORE:
        failures[ord(AFTER)] = REVERSE
    return failures


def numbered_units(unit_of: dict[str, str]) -> tuple[list[str], dict[str, int]]:
    """The units in order, and the place of each study's among them."""
    units = sorted(set(unit_of.values()))
    return units, {study: units.index(unit) for study, unit in unit_of.items()}
