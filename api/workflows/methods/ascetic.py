"""ASCETIC, as a method."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from evotrail.cypher import cohorts, groups, runs
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.genes import Symbols
from evotrail.model.choices import Poset
from evotrail.model.cohorts import Orders
from evotrail.model.errors import InputError, plural, require
from evotrail.model.names import suggestion
from evotrail.model.notes import Notes
from evotrail.model.runs import AsceticFacts, Fit, Run
from evotrail.model.settings import AsceticSettings, takes_hypermutated
from evotrail.model.stored import StoredRun
from evotrail.model.workers import Workers
from evotrail.report import methods
from evotrail.workflows.arms import background_arms
from evotrail.workflows.methods.method import (
    Basis,
    Classifier,
    Method,
    NothingToAnalyse,
    TableReader,
)
from evotrail.workflows.methods.scope import holds, members_of, scope_in, survivors_of

# igraph, lifelines and matplotlib are slow to import, so only what needs them does.
if TYPE_CHECKING:
    from evotrail.analytics.ascetic.whole import AsceticResult, AsceticTask
    from evotrail.workflows.reports.runs import RunSubject

_RISK_TABLES = ("groups", "signatures", "steps")


class Ascetic(Method[AsceticSettings, "AsceticTask", "AsceticResult"]):
    name, title = "ascetic", "ASCETIC"
    settings = AsceticSettings

    def basis(self, tx: Transaction, studies: list[str], settings: AsceticSettings) -> Basis:
        if settings.from_run is None:
            require(studies, "Name at least one study, or --from-run.")
            return Basis(studies, {})
        require(not studies, "--from-run goes with neither studies nor --by.")
        source = runs.find_fresh_run(tx, settings.from_run, "revolver")
        trees = {"from_run_settings": [source.parameters, source.seed]}
        return Basis(source.studies, trees | scope_in(source.parameter_values()))

    def read(
        self, tx: Transaction, run: Run, settings: AsceticSettings, among: list[str]
    ) -> "AsceticTask":
        from evotrail.analytics.ascetic.whole import AsceticTask

        require(run.name != settings.from_run, "--name must differ from --from-run.")
        members = members_of(tx, run.inputs, run.parameters)
        patients = cohorts.read_orders(
            tx,
            run.inputs,
            settings.from_run,
            among,
            settings.published,
            takes_hypermutated(run.parameters),
            members,
        )
        if settings.poset is None:
            settings = replace(settings, poset=_usual_poset(settings, patients))
        genes = _genes(
            settings.genes, patients, background_arms(tx, run.inputs, Notes(), (), holds(members))
        )
        return AsceticTask(patients, cohorts.read_panels(tx, run.inputs), genes, settings, run.seed)

    def fit(self, task: "AsceticTask", workers: Workers) -> "AsceticResult":
        from evotrail.analytics.ascetic.whole import analyse

        return analyse(task, workers)

    def people(self, task: "AsceticTask") -> list[Orders]:
        return task.patients

    def fits(self, result: "AsceticResult") -> list[Fit]:
        return result.fits

    def facts(self, result: "AsceticResult") -> AsceticFacts:
        return result.facts

    def store(self, tx: Transaction, run: str, result: "AsceticResult") -> None:
        runs.store_fits(tx, run, result.fits)
        runs.store_model(tx, run, result.ranking, result.edges)

    def outline(self, result: "AsceticResult") -> str:
        return (
            f"{plural(len(result.fits), 'patient')}, {plural(len(result.ranking), 'gene')}, the "
            f"{result.facts.poset} poset, score {result.facts.score:.2f}"
        )

    def add_notes(self, tx: Transaction, run: StoredRun, notes: Notes) -> None:
        ranking, settings = self.nodes(tx, run), self.settings_of(run)
        if ranking["rank"].isna().all():
            notes.warn(
                f"No patient of {run.run!r} orders two of the genes, so it has no ranking and no "
                "edge."
            )
        elif self.tables()["edges"](tx, run, Notes()).empty:
            notes.inform(f"{run.run!r} has no edge: no pair of its genes has enough evidence.")
        if not ranking["proven"].all():
            notes.warn(
                "Some genes' parents are not proven best (work limit); see "
                f"`show {run.run} ranking`."
            )
        if settings.from_run and settings.confidence:
            source = settings.from_run
            notes.inform(f"Confidence is conditional on the trees that {source!r} selected.")

    def describe(self, tx: Transaction, run: StoredRun) -> str:
        settings = self.settings_of(run)
        if run.method == self.name:
            poset = Poset(runs.read_facts(tx, run.run, AsceticFacts).poset)
            settings = replace(settings, poset=poset)
        return methods.ascetic(settings, groups.read_risk_model(tx, run.run))

    def tables(self) -> dict[str, TableReader]:
        stored = super().tables()
        return stored | {name: partial(_risk_table, name, stored[name]) for name in _RISK_TABLES}

    def nodes(self, tx: Transaction, run: StoredRun) -> pd.DataFrame:
        return self.tables()["ranking"](tx, run, Notes())

    def classifier(self, tx: Transaction, run: StoredRun, notes: Notes) -> Classifier:
        from evotrail.analytics.survival.risk_groups import classify_by_risk

        name, model = run.run, groups.read_risk_model(tx, run.run)
        if model is None:
            raise InputError(
                f"Run {name!r} has no prognostic signature. `evotrail signatures {name}` looks for "
                "one."
            )
        require(not model.stale, groups.stale_signatures_message(name))
        require(
            model.cuts,
            f"Run {name!r} has no prognostic signature for {model.endpoint.upper()}, so no groups.",
        )
        training = survivors_of(
            tx, model.studies, run.parameter_values(), model.endpoint, model.adjusted_for or ()
        )
        classify = partial(classify_by_risk, model, training, notes)
        return Classifier(classify, model.studies, model.endpoint)

    def report(
        self, tx: Transaction, run: StoredRun, patients: list[str], notes: Notes
    ) -> "RunSubject":
        from evotrail.workflows.reports.ascetic import AsceticRun

        return AsceticRun(tx, run, patients, notes)


def _risk_table(
    table: str, read: TableReader, tx: Transaction, run: StoredRun, notes: Notes
) -> pd.DataFrame:
    model = groups.read_risk_model(tx, run.run)
    if model is None:
        raise InputError(
            f"Run {run.run!r} has no {table} yet; `evotrail signatures {run.run}` finds them."
        )
    if model.stale and not run.stale:
        notes.warn(groups.stale_signatures_message(run.run))
    if not model.cuts:
        notes.warn(model.no_signature_message())
    elif model.adjusted_for is None:
        notes.inform("In these signatures, A > B means only that a patient has both.")
    else:
        notes.inform(model.pairs_message())
    return read(tx, run, notes)


def _usual_poset(settings: AsceticSettings, patients: list[Orders]) -> Poset:
    """Most of a biopsy's drivers tie, and the published rule would then reject true edges."""
    from evotrail.analytics.ascetic.model import mostly_trees

    from_reads = any(patient.measured.purity_weights for patient in patients)
    if settings.published or (mostly_trees(patients) and not from_reads):
        return Poset.PUBLISHED
    return Poset.TESTED


def _genes(
    asked: list[str] | None, patients: list[Orders], background: frozenset[str]
) -> list[str]:
    from evotrail.analytics.ascetic.model import default_genes

    if not patients:
        raise NothingToAnalyse("All of its people are counted in another part.")
    altered = sorted({name for patient in patients for name in patient.drivers})
    if asked == ["all"]:
        genes = [name for name in altered if name not in background]
    elif asked:
        genes = sorted({name if name in altered else Symbols().name(name) for name in asked})
        if unknown := [name for name in genes if name not in altered]:
            hint = suggestion(unknown[0], altered)
            raise NothingToAnalyse(f"No patient has the driver {unknown[0]}.{hint}")
    else:
        genes = default_genes(patients, background)
    if not genes:
        raise NothingToAnalyse(
            "No driver is common enough to analyse. Name some with --genes, or take all."
        )
    return genes


METHOD = Ascetic()
