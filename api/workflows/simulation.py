"""simulate."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from evotrail.analytics.simulate import progression
from evotrail.analytics.simulate.multiregion import Design, hidden_trees, tumours
from evotrail.loaders.formats import revolver
from evotrail.loaders.writing import new_file, write_tsv
from evotrail.model.choices import CohortDesign, ParentRule
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE_LABEL
from evotrail.workflows.session import Session

_SAMPLES = {CohortDesign.BIOPSIES: 10, CohortDesign.CELLS: 25}
Writers = dict[str, Callable[[Path], None]]  # by the file's name, the cohort's first


@dataclass(frozen=True)
class Simulation:
    design: CohortDesign
    shape: Design
    patients: int
    seed: int
    truth_seed: int
    rule: ParentRule
    overlap: bool
    dropout: float

    def __post_init__(self) -> None:
        require(1 <= self.patients <= 5_000_000, "--patients must be from 1 to 5,000,000.")
        require(0 <= self.dropout <= 1, "--dropout must be 0 to 1.")


def simulate(_: Session, asked: Simulation, folder: Path, replace: bool) -> pd.DataFrame:
    shape, patients, seeds = asked.shape, asked.patients, (asked.seed, asked.truth_seed)
    if asked.design is CohortDesign.MULTI_REGION:
        return write_files(multi_region(shape, patients, *seeds), folder, replace)
    if asked.design is CohortDesign.SINGLE_BIOPSY:
        ccfs, edges = progression.single_biopsies(
            patients, shape.drivers, asked.rule, shape.noise, *seeds
        )
        rows = ((name, *by_gene.values()) for name, by_gene in ccfs.items())
        files = {"ccf.tsv": _table(["SAMPLE_ID", *progression.gene_names(shape.drivers)], rows)}
    else:
        cohort, edges = progression.several_samples(
            patients, _SAMPLES[asked.design], asked.overlap, shape.noise, asked.dropout, *seeds
        )
        files = {"alterations.tsv": partial(revolver.write, patients=cohort, trunk="")}
    return write_files(files | {"true-arcs.tsv": _table(["from", "to"], edges)}, folder, replace)


def write_files(files: Writers, folder: Path, replace: bool) -> pd.DataFrame:
    """All or none."""
    paths = [folder / name for name in files]
    with ExitStack() as stack:
        drafts = [stack.enter_context(new_file(path, replace)) for path in paths]
        for draft, write in zip(drafts, files.values(), strict=True):
            write(draft)
    contents = ["cohort", *("truth" for _ in paths[1:])]
    return pd.DataFrame({"file": map(str, paths), "content": contents})


def _table(header: list[str], rows: Iterable[Sequence[object]]) -> Callable[[Path], None]:
    return partial(write_tsv, header=header, rows=rows)


def multi_region(design: Design, patients: int, seed: int, truth_seed: int) -> Writers:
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
