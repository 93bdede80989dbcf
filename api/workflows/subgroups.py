"""What follows from a REVOLVER run's subgroups: pairs of patients, and the decision tree."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from evotrail.analytics.arrays import Ints
from evotrail.analytics.genotypes import matrix_of, widely_assayed
from evotrail.cypher import cohorts, runs
from evotrail.cypher.transaction import Transaction
from evotrail.model import limits
from evotrail.model.errors import require
from evotrail.workflows.base import log

if TYPE_CHECKING:
    from evotrail.analytics.revolver.rules import Rules

Learner = Callable[[list[str]], "Rules"]  # from the drivers that the rules may use


def distances(tx: Transaction, run: dict[str, Any]) -> pd.DataFrame:
    from evotrail.analytics.revolver.grouping import distances_of
    from evotrail.analytics.revolver.stability import togetherness

    require(
        run["patients"] <= limits.PAIRED_PATIENTS,
        f"The distances of more than {limits.PAIRED_PATIENTS:,} patients are not listed. They are "
        "the L1 distances between the fits' `profile` lists.",
    )
    fits = tx.frame("groups/profiles", run=run["run"])
    pairs = zip("ab", np.triu_indices(len(fits), 1), strict=True)
    columns = {
        f"{name}_{side}": fits[name].to_numpy()[rows]
        for side, rows in pairs
        for name in ("study", "patient")
    }
    profiles, labels = (
        np.array(fits[name].tolist(), ndmin=2) for name in ("profile", "resampled_groups")
    )
    return pd.DataFrame(columns).assign(
        distance=distances_of(profiles).astype(int), together=togetherness(labels)
    )


def rule_learner(tx: Transaction, run: dict[str, Any]) -> tuple[list[str], Learner]:
    """The recurrent drivers that most of the run's patients were assayed for, and a learner."""
    from evotrail.analytics.revolver.rules import learn_rules

    runs.find_fresh_run(tx, run["run"], "revolver")
    cases, panels = (
        cohorts.read_cases(tx, run["studies"], []),
        cohorts.read_panels(tx, run["studies"]),
    )
    fits = tx.rows("show/revolver/groups", run=run["run"])
    group_of = {(fit["study"], fit["patient"]): fit["group"] for fit in fits}
    labels: Ints = np.array([group_of[case.study, case.patient] for case in cases])
    recurrent = sorted(
        row["alteration"] for row in tx.rows("show/revolver/divergence", run=run["run"])
    )
    usable = widely_assayed(matrix_of(cases, panels, recurrent), labels > 0).names
    if partial := sorted(set(recurrent).difference(usable)):
        log.warning(
            "Left out of the rules, as not all of the run's studies assayed them: %s",
            ", ".join(partial),
        )
    return usable, lambda drivers: learn_rules(matrix_of(cases, panels, drivers), labels)


def rules_with_conditions(tx: Transaction, run: dict[str, Any]) -> pd.DataFrame:
    drivers, learn = rule_learner(tx, run)
    found = learn(drivers)
    rows = [
        (leaf.group, leaf.text(), leaf.patients, leaf.correct, leaf.conditions)
        for leaf in found.leaves
    ]
    frame = pd.DataFrame(rows, columns=["group", "rule", "patients", "correct", "conditions"])
    return frame.assign(accuracy=found.accuracy, baseline=found.baseline)


def rules(tx: Transaction, run: dict[str, Any]) -> pd.DataFrame:
    return rules_with_conditions(tx, run).drop(columns="conditions")


TABLES = {"distances": distances, "rules": rules}
