"""simulate."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pandas as pd

from evotrail.analytics.simulate import progression
from evotrail.analytics.simulate.multiregion import Design, hidden_trees, tumours
from evotrail.loaders.formats import revolver
from evotrail.loaders.writing import new_file, write_tsv
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE_LABEL
from evotrail.workflows.base import Base

DESIGNS = ("multi-region", "single-biopsy", "biopsies", "cells")
_SAMPLES = {"biopsies": 10, "cells": 25}
Files = dict[str, Callable[[Path], None]]


class Simulation(Base):
    def simulate(
        self,
        folder: str | Path,
        *,
        design: str = "multi-region",
        patients: int = 100,
        seed: int = 0,
        truth_seed: int | None = None,
        drivers: int | None = None,
        noise: float | None = None,
        subtypes: int = 1,
        max_samples: int = 3,
        off_tree: float = 0.0,
        same_clone: float = 0.0,
        passengers: int = 0,
        ambiguous: float | None = None,
        error: str = "gaussian",
        rule: str = "or",
        overlap: bool = False,
        dropout: float = 0.0,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Writes a simulated cohort and its truth. Cohorts with one `truth_seed` share a truth."""
        require(design in DESIGNS, f"--design must be {', '.join(DESIGNS)}.")
        require(1 <= patients <= 5_000_000, "--patients must be from 1 to 5,000,000.")
        require(0 <= dropout <= 1, "--dropout must be 0 to 1.")
        regions = design == "multi-region"
        drivers = (12 if regions else 10) if drivers is None else drivers
        noise = (0.05 if regions else 0) if noise is None else noise
        shape = Design(
            drivers,
            subtypes,
            max_samples,
            noise,
            off_tree,
            same_clone,
            passengers,
            ambiguous,
            error,
        )
        seeds = (seed, seed if truth_seed is None else truth_seed)

        if regions:
            files = _multi_region(shape, patients, *seeds)
        elif design == "single-biopsy":
            ccfs, arcs = progression.single_biopsies(patients, drivers, rule.lower(), noise, *seeds)
            rows = ((name, *own.values()) for name, own in ccfs.items())
            files = {"ccf.tsv": _table(["SAMPLE_ID", *progression.gene_names(drivers)], rows)}
            files["true-arcs.tsv"] = _table(["from", "to"], arcs)
        else:
            cohort, arcs = progression.several_samples(
                patients, _SAMPLES[design], overlap, noise, dropout, *seeds
            )
            files = {"alterations.tsv": partial(revolver.write, patients=cohort, trunk="")}
            files["true-arcs.tsv"] = _table(["from", "to"], arcs)

        paths = [Path(folder).expanduser() / name for name in files]
        with ExitStack() as stack:
            drafts = [stack.enter_context(new_file(path, replace)) for path in paths]
            for draft, write in zip(drafts, files.values(), strict=True):
                write(draft)
        return pd.DataFrame(
            {"file": map(str, paths), "content": ["cohort", *["truth"] * (len(paths) - 1)]}
        )


def _table(header: list[str], rows: Iterable[Sequence[object]]) -> Callable[[Path], None]:
    return partial(write_tsv, header=header, rows=rows)


def _multi_region(design: Design, patients: int, seed: int, truth_seed: int) -> Files:
    """The tumours are drawn once for each file, so that no cohort need fit in memory."""
    trees = hidden_trees(design, truth_seed)
    cohort = (tumour.patient for tumour in tumours(design, trees, patients, seed))
    hidden = (
        (subtype, parent or GERMLINE_LABEL, name)
        for subtype, parents in enumerate(trees, 1)
        for name, parent in parents.items()
    )
    edges = (
        (tumour.patient.id, tumour.subtype, parent or GERMLINE_LABEL, name)
        for tumour in tumours(design, trees, patients, seed)
        for parent, name in tumour.edges
    )
    return {
        "alterations.tsv": partial(revolver.write, patients=cohort, trunk="1"),
        "true-tree.tsv": _table(["subtype", "from", "to"], hidden),
        "true-edges.tsv": _table(["patient", "subtype", "from", "to"], edges),
    }
