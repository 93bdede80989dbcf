"""A small decision tree from the drivers that a patient has to its subgroup."""

from typing import NamedTuple

import numpy as np
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from evotrail.analytics.arrays import Bools, Ints
from evotrail.analytics.genotypes import Matrix
from evotrail.model.errors import require

MOST_LEAVES = 24
FOLDS = 10


class Rule(NamedTuple):
    """A leaf."""

    conditions: list[tuple[str, bool]]  # a driver, and whether the patient has it
    group: int
    patients: int
    correct: int

    def text(self) -> str:
        parts = [name for name, has in self.conditions if has]
        absent = [name for name, has in self.conditions if not has]
        if absent:
            parts.append("no " + "/".join(absent))
        return ", ".join(parts) or "anyone"


class Rules(NamedTuple):
    leaves: list[Rule]
    accuracy: float  # cross-validated
    baseline: float  # of always naming the largest group

    def apply(self, patients: Matrix) -> Ints:
        """0 for a patient whose way down the tree meets a driver that it was not assayed for."""
        groups = np.zeros(len(patients.carried), dtype=np.int64)
        for leaf in self.leaves:
            columns = [patients.names.index(name) for name, _ in leaf.conditions]
            wanted = [has for _, has in leaf.conditions]
            meets = (patients.carried[:, columns] == wanted) & patients.assayed[:, columns]
            groups[meets.all(axis=1)] = leaf.group
        return groups


def learn_rules(patients: Matrix, groups: Ints) -> Rules:
    """From the grouped patients who were assayed for every driver of the matrix."""
    rows = (groups > 0) & patients.assayed.all(axis=1)
    x, y = patients.carried[rows], groups[rows]
    kinds = len(set(y.tolist()))
    require(kinds > 1, "The run has no subgroups to tell apart. `revolver --groups N` forces some.")
    require(patients.names, "The two sets of patients were assayed for no driver in common.")
    tree = DecisionTreeClassifier(
        max_leaf_nodes=min(MOST_LEAVES, 2 * kinds), min_samples_leaf=2, random_state=0
    )
    predicted = cross_val_predict(
        tree, x, y, cv=KFold(min(FOLDS, len(y)), shuffle=True, random_state=0)
    )
    tree.fit(x, y)
    accuracy = float((predicted == y).mean())
    baseline = float(np.bincount(y).max() / len(y))
    return Rules(_leaves_of(tree, patients.names, x, y), accuracy, baseline)


def _leaves_of(tree: DecisionTreeClassifier, names: list[str], x: Bools, y: Ints) -> list[Rule]:
    nodes = tree.tree_
    leaf_of = tree.apply(x)

    def leaves(node: int, conditions: list[tuple[str, bool]]) -> list[Rule]:
        if nodes.children_left[node] < 0:
            counts = np.bincount(y[leaf_of == node])
            return [Rule(conditions, int(counts.argmax()), int(counts.sum()), int(counts.max()))]
        name = names[nodes.feature[node]]
        found = leaves(nodes.children_right[node], [*conditions, (name, True)])
        found += leaves(nodes.children_left[node], [*conditions, (name, False)])
        if len({rule.group for rule in found}) > 1:
            return found
        # A question whose answers all lead to one group need not be asked.
        patients = sum(rule.patients for rule in found)
        correct = sum(rule.correct for rule in found)
        return [Rule(conditions, found[0].group, patients, correct)]

    return leaves(0, [])
