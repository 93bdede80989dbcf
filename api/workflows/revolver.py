"""revolver."""

from dataclasses import asdict
from operator import index

import numpy as np
import pandas as pd

from evotrail import __version__
from evotrail.analytics.revolver.cohort import Cohort, Settings
from evotrail.cypher import runs
from evotrail.cypher.cohorts import read_closures
from evotrail.cypher.studies import input_hashes
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import plural, require
from evotrail.model.names import require_name
from evotrail.model.runs import Closure, Run
from evotrail.workflows.base import Names, log, names_in
from evotrail.workflows.runs import Runs, require_seed


class Revolver(Runs):
    def revolver(
        self,
        *studies: Names,
        name: str,
        restarts: int = 10,
        min_patients: int = 2,
        alpha: float = 1.0,
        seed: int = 0,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Fits REVOLVER to the studies together and stores the run. Returns its edges."""
        chosen = names_in(*studies)
        require(chosen, "Name at least one study.")
        require_name(name, "run name")
        require_seed(seed)
        settings = Settings(index(restarts), index(min_patients), float(alpha))

        def read(tx: Transaction) -> tuple[Run, list[Closure] | None]:
            inputs = input_hashes(tx, chosen)
            run = Run(name, "revolver", asdict(settings), seed, __version__, inputs)
            return run, None if runs.is_stored(tx, run, replace) else read_closures(tx, chosen)

        run, closures = self._graph.read(read)
        if closures is None:
            log.info("Run %r is already stored, with the same inputs and settings.", name)
            return self.show(name)

        cohort = Cohort(closures)
        solution = cohort.solve(range(len(closures)), settings, np.random.default_rng(seed))
        fitted, converged = len(solution.fitted), solution.selection.converged

        def store(tx: Transaction) -> None:
            objective = solution.selection.objective
            if runs.begin_run(
                tx, run, replace, patients=fitted, objective=objective, converged=converged
            ):
                runs.store_fits(tx, name, cohort.fits(solution))
                tx.run("runs/consensus", run=name)

        self._graph.write(store)
        log.info("Stored run %r: %s of %s fitted.", name, fitted, plural(len(closures), "patient"))
        if not fitted:
            log.warning("No driver is placed in the trees of %s.", plural(min_patients, "patient"))
        if not converged:
            log.warning("The selection reached no fixed point; its best state was kept.")
        return self.show(name)
