"""REVOLVER, as a method."""

from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from evotrail.cypher import cohorts, groups, runs
from evotrail.cypher.transaction import Transaction
from evotrail.model import limits
from evotrail.model.errors import plural, require
from evotrail.model.notes import Notes
from evotrail.model.relations import Closure
from evotrail.model.runs import RevolverFacts, Run
from evotrail.model.settings import RevolverSettings
from evotrail.model.stored import StoredRun
from evotrail.model.workers import Workers
from evotrail.report import methods
from evotrail.workflows.methods.method import Classifier, Method, TableReader

# SciPy, scikit-learn and matplotlib are slow to import, so only what needs them does.
if TYPE_CHECKING:
    from evotrail.analytics.revolver.classifier import RuleLearner
    from evotrail.analytics.revolver.whole import RevolverResult
    from evotrail.workflows.reports.runs import RunSubject


class RevolverTask(NamedTuple):
    closures: list[Closure]
    settings: RevolverSettings
    seed: int


class Revolver(Method[RevolverSettings, RevolverTask, "RevolverResult"]):
    name, title = "revolver", "REVOLVER"
    settings = RevolverSettings

    def read(
        self, tx: Transaction, run: Run, settings: RevolverSettings, among: list[str]
    ) -> RevolverTask:
        return RevolverTask(cohorts.read_closures(tx, run.inputs, among), settings, run.seed)

    def fit(self, task: RevolverTask, workers: Workers) -> "RevolverResult":
        from evotrail.analytics.revolver.whole import analyse

        return analyse(*task, workers)

    def facts(self, result: "RevolverResult") -> RevolverFacts:
        return result.facts

    def store(self, tx: Transaction, run: str, result: "RevolverResult") -> None:
        runs.store_fits(tx, run, result.fits)
        runs.store_consensus(tx, run, result.stability)
        groups.store_subgroups(tx, run, result.subgroups)

    def outline(self, result: "RevolverResult") -> str:
        return (
            f"{result.facts.patients} of {plural(len(result.fits), 'patient')} fitted, in "
            f"{plural(len(result.subgroups), 'group')}"
        )

    def add_notes(self, tx: Transaction, run: StoredRun, notes: Notes) -> None:
        facts, settings = runs.read_facts(tx, run.run, RevolverFacts), self.settings_of(run)
        if settings.jackknife is None and not facts.resamples:
            notes.inform("Stability was not estimated; --jackknife N asks for it.")
        if not facts.patients:
            patients = plural(settings.min_patients, "patient")
            notes.warn(f"No driver is placed in the trees of {patients}.")
        if not facts.converged:
            notes.warn("The selection reached no fixed point; its best state was kept.")

    def describe(self, tx: Transaction, run: StoredRun) -> str:
        facts = runs.read_facts(tx, run.run, RevolverFacts) if run.method == self.name else None
        return methods.revolver(self.settings_of(run), facts)

    def tables(self) -> dict[str, TableReader]:
        return super().tables() | {"distances": _distances, "rules": self._rules}

    def _rules(self, tx: Transaction, run: StoredRun, notes: Notes) -> pd.DataFrame:
        return self.rule_learner(tx, run, notes).table().drop(columns="conditions")

    def rule_learner(self, tx: Transaction, run: StoredRun, notes: Notes) -> "RuleLearner":
        from evotrail.analytics.revolver.classifier import RuleLearner

        runs.find_fresh_run(tx, run.run, self.name)
        cohort, tables = cohorts.read_survivors(tx, run.studies), self.tables()
        members = tables["groups"](tx, run, notes).itertuples(index=False)
        group_of = {(study, patient): group for study, patient, group in members}
        recurrent = sorted(tables["divergence"](tx, run, notes)["alteration"])
        labels = [group_of.get((case.study, case.patient), 0) for case in cohort.cases]
        return RuleLearner(cohort, labels, recurrent, notes)

    def classifier(self, tx: Transaction, run: StoredRun, notes: Notes) -> Classifier:
        return Classifier(self.rule_learner(tx, run, notes).classify, run.studies)

    def report(
        self, tx: Transaction, run: StoredRun, patients: list[str], notes: Notes
    ) -> "RunSubject":
        from evotrail.workflows.reports.revolver import RevolverRun

        return RevolverRun(tx, run, patients, notes)


def _distances(tx: Transaction, run: StoredRun, _: Notes) -> pd.DataFrame:
    from evotrail.analytics.revolver.distances import pair_table

    require(
        (run.patients or 0) <= limits.PAIRED_PATIENTS,
        f"The distances of more than {limits.PAIRED_PATIENTS:,} patients are not listed. They are "
        "the L1 distances between the fits' `profile` lists.",
    )
    return pair_table(groups.read_profiles(tx, run.run))


METHOD = Revolver()
