"""One whole analysis, from patients to what is stored. It can run on any worker."""

from typing import NamedTuple

import numpy as np

from evotrail.analytics.ascetic.model import AsceticAnalysis
from evotrail.analytics.parallel import run_rounds
from evotrail.model.cohorts import Orders, Panels
from evotrail.model.runs import AsceticFacts, Fit, PosetEdge, Ranked
from evotrail.model.settings import AsceticSettings
from evotrail.model.workers import Workers


class AsceticTask(NamedTuple):
    patients: list[Orders]
    panels: Panels
    genes: list[str]
    settings: AsceticSettings
    seed: int


class AsceticResult(NamedTuple):
    fits: list[Fit]
    ranking: list[Ranked]
    edges: list[PosetEdge]
    facts: AsceticFacts


def analyse(task: AsceticTask, workers: Workers) -> AsceticResult:
    analysis = AsceticAnalysis(task.patients, task.panels, task.genes, task.settings, task.seed)
    model = analysis.fit(np.random.default_rng(task.seed))
    rounds = run_rounds(
        analysis.confidence_round, task.settings.confidence, task.seed, workers, "confidence"
    )
    included = (p for p, kept in zip(task.patients, analysis.included, strict=True) if kept)
    fits = [
        Fit(patient.study, patient.patient, observed=edges)
        for patient, edges in zip(included, analysis.patient_edges(), strict=True)
    ]
    settings = task.settings
    facts = AsceticFacts(len(fits), str(settings.poset), model.network.score, settings.from_run)
    return AsceticResult(fits, analysis.ranking(model), analysis.poset(model, rounds), facts)
