"""simulate."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from evotrail.analytics.simulate.multiregion import Design, hidden_trees, tumours
from evotrail.loaders.formats import revolver
from evotrail.loaders.writing import new_file, write_tsv
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE_LABEL
from evotrail.model.study import Patient
from evotrail.workflows.base import Base

_FILES = {
    "alterations.tsv": "the cohort, as REVOLVER's table",
    "true-tree.tsv": "the hidden tree of each subtype",
    "true-edges.tsv": "each patient's subtype and true edges",
}


class Simulation(Base):
    def simulate(
        self,
        folder: str | Path,
        *,
        patients: int = 100,
        seed: int = 0,
        truth_seed: int | None = None,
        drivers: int = 12,
        subtypes: int = 1,
        max_samples: int = 3,
        noise: float = 0.05,
        off_tree: float = 0.0,
        same_clone: float = 0.0,
        passengers: int = 0,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Writes a simulated cohort and its truth. Cohorts with one `truth_seed` share a truth."""
        require(1 <= patients <= 5_000_000, "--patients must be from 1 to 5,000,000.")
        design = Design(drivers, subtypes, max_samples, noise, off_tree, same_clone, passengers)
        trees = hidden_trees(design, seed if truth_seed is None else truth_seed)
        paths = [Path(folder).expanduser() / name for name in _FILES]

        def cohort() -> Iterator[Patient]:
            return (tumour.patient for tumour in tumours(design, trees, patients, seed))

        with ExitStack() as stack:
            table, tree, edges = [stack.enter_context(new_file(path, replace)) for path in paths]
            revolver.write(table, cohort(), trunk="1")
            write_tsv(
                tree,
                ["subtype", "from", "to"],
                (
                    (subtype, parent or GERMLINE_LABEL, name)
                    for subtype, parents in enumerate(trees, 1)
                    for name, parent in parents.items()
                ),
            )
            write_tsv(
                edges,
                ["patient", "subtype", "from", "to"],
                (
                    (tumour.patient.id, tumour.subtype, parent or GERMLINE_LABEL, name)
                    for tumour in tumours(design, trees, patients, seed)
                    for parent, name in tumour.edges
                ),
            )
        return pd.DataFrame({"file": map(str, paths), "content": _FILES.values()})
