"""A run's decision tree, learned on the drivers that the patients in question were assayed for."""

import numpy as np
import pandas as pd

from evotrail.analytics.arrays import Ints
from evotrail.analytics.genotypes import matrix_of, sequenced, widely_assayed
from evotrail.analytics.revolver.rules import Rules, learn_rules
from evotrail.model.cohorts import Survivors, panel_hint
from evotrail.model.errors import plural
from evotrail.model.notes import Notes


class RuleLearner:
    def __init__(
        self, cohort: Survivors, groups: list[int], recurrent: list[str], notes: Notes
    ) -> None:
        self._cohort, self._groups, self._notes = cohort, np.array(groups), notes
        matrix = matrix_of(cohort.cases, cohort.panels, recurrent)
        self._drivers = widely_assayed(matrix, self._groups > 0).names
        self._partly_assayed = sorted(set(recurrent).difference(self._drivers))

    def _learn(self, drivers: list[str]) -> Rules:
        cohort = self._cohort
        rules = learn_rules(matrix_of(cohort.cases, cohort.panels, drivers), self._groups)
        if self._partly_assayed:
            self._notes.warn(
                "Left out of the rules, as not all of the run's studies assayed them: "
                + ", ".join(self._partly_assayed)
            )
        if rules.accuracy <= rules.baseline:
            self._notes.warn("The rules do no better than naming the largest group for everyone.")
        return rules

    def table(self) -> pd.DataFrame:
        rules = self._learn(self._drivers)
        rows = [
            (leaf.group, leaf.text(), leaf.patients, leaf.correct, leaf.conditions)
            for leaf in rules.leaves
        ]
        frame = pd.DataFrame(rows, columns=["group", "rule", "patients", "correct", "conditions"])
        return frame.assign(accuracy=rules.accuracy, baseline=rules.baseline)

    def classify(self, target: Survivors) -> tuple[Ints, dict[int, str]]:
        """Each patient's group, and each group's rules in words."""
        is_sequenced = sequenced(target.cases)
        matrix = widely_assayed(matrix_of(target.cases, target.panels, self._drivers), is_sequenced)
        if missing := [name for name in self._drivers if name not in matrix.names]:
            self._notes.warn(
                "Left out of the rules, as too few are known to be assayed for them: "
                f"{', '.join(missing)}.{panel_hint(target.panels)}"
            )
        rules = self._learn(matrix.names)
        self._notes.inform(
            f"Rules on {plural(len(matrix.names), 'driver')}. Cross-validated accuracy: "
            f"{rules.accuracy:.0%} (naming the largest group: {rules.baseline:.0%})."
        )
        texts = {
            group: "; or ".join(leaf.text() for leaf in rules.leaves if leaf.group == group)
            for group in {leaf.group for leaf in rules.leaves}
        }
        return np.where(is_sequenced, rules.apply(matrix), 0), texts
