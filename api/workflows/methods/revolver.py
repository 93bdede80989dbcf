"""REVOLVER, as a method."""

from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from evotrail.cypher import cohorts, groups, runs
from evotrail.cypher.reports import read_sources
from evotrail.cypher.transaction import Transaction
from evotrail.model import limits
from evotrail.model.choices import TreeScore
from evotrail.model.errors import plural, require
from evotrail.model.notes import Notes
from evotrail.model.relations import Closure
from evotrail.model.runs import Fit, RevolverFacts, Run
from evotrail.model.settings import RevolverSettings, takes_hypermutated
from evotrail.model.stored import StoredRun
from evotrail.model.thresholds import SIGNIFICANT
from evotrail.model.workers import Workers
from evotrail.report import methods
from evotrail.workflows.arms import background_arms
from evotrail.workflows.filters import driver_named
from evotrail.workflows.methods.method import Classifier, Method, TableReader
from evotrail.workflows.methods.scope import holds, members_of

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
        members = members_of(tx, run.inputs, run.parameters)
        closures = cohorts.read_closures(
            tx, run.inputs, among, members, takes_hypermutated(run.parameters)
        )
        named = [driver_named(tx, name) for name in settings.arms or ()]
        if background := background_arms(tx, run.inputs, Notes(), named, holds(members)):
            closures = [closure.without(background) for closure in closures]
        return RevolverTask(closures, settings, run.seed)

    def fit(self, task: RevolverTask, workers: Workers) -> "RevolverResult":
        from evotrail.analytics.revolver.whole import analyse

        return analyse(*task, workers)

    def people(self, task: RevolverTask) -> list[Closure]:
        return task.closures

    def fits(self, result: "RevolverResult") -> list[Fit]:
        return result.fits

    def facts(self, result: "RevolverResult") -> RevolverFacts:
        return result.facts

    def store(self, tx: Transaction, run: str, result: "RevolverResult") -> None:
        runs.store_fits(tx, run, result.fits)
        runs.store_consensus(tx, run, result.stability, result.tests)
        groups.store_subgroups(tx, run, result.subgroups)

    def outline(self, result: "RevolverResult") -> str:
        fitted = f"{result.facts.patients} of {plural(len(result.fits), 'patient')} fitted"
        if not result.subgroups:
            return f"{fitted}, with no subgroups"
        return f"{fitted}, in {plural(len(result.subgroups), 'group')}"

    def add_notes(self, tx: Transaction, run: StoredRun, notes: Notes) -> None:
        facts, settings = runs.read_facts(tx, run.run, RevolverFacts), self.settings_of(run)
        if facts.patients:
            self._note_edges(tx, run, facts, notes)
            self._note_subgroups(tx, run, facts, notes)
        if settings.published and TreeScore.LIKELIHOOD in read_sources(tx, run.studies)[1]:
            notes.inform("For the paper's trees too, load with --tree-score pigeonhole.")
        if settings.jackknife is None and not facts.resamples:
            notes.inform("Stability was not estimated; --jackknife N asks for it.")
        if not facts.patients:
            patients = plural(settings.min_patients, "patient")
            notes.warn(f"No driver is placed in the trees of {patients}.")
        if not facts.converged:
            notes.warn("The selection reached no fixed point; its best state was kept.")

    def _note_edges(
        self, tx: Transaction, run: StoredRun, facts: RevolverFacts, notes: Notes
    ) -> None:
        if not facts.permutations:
            notes.warn(
                f"The edges of {run.run!r} were not tested, and chance gives stable ones too."
            )
            return
        supported = self.tables()["edges"](tx, run, notes)["supported"]
        notes.inform(
            f"Supported in {run.run!r}, at a false discovery rate of 5%: {supported.sum():,} of "
            f"{plural(len(supported), 'edge')}. Any other edge is only a hypothesis."
        )

    def _note_subgroups(
        self, tx: Transaction, run: StoredRun, facts: RevolverFacts, notes: Notes
    ) -> None:
        p, has_groups = facts.subgroups_p, not self.tables()["subgroups"](tx, run, notes).empty
        if p is None:
            notes.warn(f"The groups of {run.run!r} were not tested, and chance gives groups too.")
        elif p >= SIGNIFICANT and has_groups:
            notes.warn(f"Independent drivers could give the groups of {run.run!r} (p = {p:.2g}).")
        elif p >= SIGNIFICANT:
            notes.inform(
                f"{run.run!r} has no subgroups: its drivers look independent (p = {p:.2g})."
            )
        elif not has_groups:
            notes.inform(
                f"{run.run!r} has no subgroups: its drivers are not independent (p = {p:.2g}), but "
                "the patients form no two clusters."
            )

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
