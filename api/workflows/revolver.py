"""revolver."""

from dataclasses import asdict
from operator import index
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from evotrail.analytics.revolver.cohort import RevolverSettings, TreeCohort
from evotrail.cypher import runs
from evotrail.cypher.cohorts import read_closures
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import plural, require
from evotrail.model.names import require_name
from evotrail.model.relations import Closure
from evotrail.model.runs import Run
from evotrail.model.workers import Workers
from evotrail.workflows.base import Names, log, names_in
from evotrail.workflows.runs import Runs, planned_run, require_seed


class Revolver(Runs):
    def revolver(
        self,
        *studies: Names,
        name: str,
        restarts: int = 10,
        jackknife: int | None = None,
        groups: int | None = None,
        min_group_size: int = 3,
        min_patients: int = 2,
        alpha: float = 1.0,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Fits REVOLVER to the studies together, groups the patients and stores the run.

        Returns its edges. `jackknife` is 1,000 by default where that takes under a minute.
        """
        chosen = names_in(*studies)
        require(chosen, "Name at least one study.")
        require(jackknife is None or 0 <= jackknife <= 100_000, "--jackknife must be 0 to 100,000.")
        require_name(name, "run name")
        require_seed(seed)
        workers = Workers(jobs, scheduler)
        fixed = None if groups is None else index(groups)
        settings = RevolverSettings(
            index(restarts), index(min_patients), float(alpha), fixed, index(min_group_size)
        )
        parameters = asdict(settings) | {
            "jackknife": None if jackknife is None else index(jackknife)
        }

        def read(tx: Transaction) -> tuple[Run, list[Closure] | None]:
            run = planned_run(tx, name, "revolver", parameters, seed, chosen)
            return run, None if runs.is_stored(tx, run, replace) else read_closures(tx, chosen)

        run, closures = self._graph.read(read)
        if closures is None:
            log.info("Run %r is already stored, with the same inputs and settings.", name)
        else:
            self._fit(run, TreeCohort(closures), settings, workers, replace)
        return self.show(name)

    def _fit(
        self,
        run: Run,
        cohort: TreeCohort,
        settings: RevolverSettings,
        workers: Workers,
        replace: bool,
    ) -> None:
        from evotrail.analytics.parallel import run_rounds  # SciPy is slow to import
        from evotrail.analytics.revolver.stability import RevolverAnalysis, edge_stability
        from evotrail.analytics.revolver.subgroups import describe

        analysis = RevolverAnalysis(cohort, settings)
        everyone = list(range(len(cohort.closures)))
        solution, profiles, grouping = analysis.run(everyone, np.random.default_rng(run.seed))
        rounds = run.parameters["jackknife"]
        if rounds is None and not (rounds := analysis.affordable_resamples(solution)):
            log.info("Stability was not estimated; --jackknife N asks for it.")
        resamples = run_rounds(analysis.resample, rounds, run.seed, workers, "jackknife")
        resampled = np.array([resample.labels for resample in resamples]).T if rounds else None

        fits = cohort.fits(solution)
        drivers = np.asarray(profiles.any(axis=0))
        for member, label, profile in zip(
            solution.fitted,
            grouping.labels.tolist(),
            profiles[:, drivers].astype(int).tolist(),
            strict=True,
        ):
            fits[member].group, fits[member].profile = label, profile
            fits[member].resampled_groups = (
                None if resampled is None else resampled[member].tolist()
            )
        subgroups = describe(fits, resampled)
        stability: dict[str, dict[str, float]] = {name: {} for name in cohort.names}
        for (earlier, later), share in edge_stability(resamples).items():
            stability[cohort.names[later]][cohort.names[earlier]] = share
        facts: dict[str, Any] = {
            "patients": len(solution.fitted),
            "objective": solution.selection.objective,
            "converged": solution.selection.converged,
            "resamples": rounds,
            "drivers": [name for name, used in zip(cohort.names, drivers, strict=True) if used],
            "dendrogram": grouping.linkage[:, :3].ravel().tolist(),
            "dendrogram_leaves": grouping.clustered.tolist(),
        }

        def store(tx: Transaction) -> None:
            if runs.begin_run(tx, run, replace, **facts):
                runs.store_fits(tx, run.name, fits)
                tx.run("runs/consensus", run=run.name, stability=stability if rounds else None)
                tx.run("groups/subgroups", run=run.name, subgroups=msgspec.to_builtins(subgroups))

        self._graph.write(store)
        log.info(
            "Stored run %r: %d of %s fitted, in %s.",
            run.name,
            len(solution.fitted),
            plural(len(fits), "patient"),
            plural(len(subgroups), "group"),
        )
        if not solution.fitted:
            log.warning(
                "No driver is placed in the trees of %s.", plural(settings.min_patients, "patient")
            )
        if not solution.selection.converged:
            log.warning("The selection reached no fixed point; its best state was kept.")
