"""simulate."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from evotrail.analytics.simulate import copy_number, progression
from evotrail.analytics.simulate.multiregion import Design, hidden_trees, tumours
from evotrail.loaders.formats import revolver
from evotrail.loaders.writing import new_file, write_tsv
from evotrail.model.choices import CohortDesign, ParentRule
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE_LABEL
from evotrail.workflows.session import Session

_SAMPLES = {CohortDesign.BIOPSIES: 10, CohortDesign.CELLS: 25}
Writers = dict[str, Callable[[Path], None]]  # by the file's name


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
    if asked.design is CohortDesign.COPY_NUMBER:
        require(shape.noise <= 0.3, "With copy-number, --noise must be from 0 to 0.3.")
        usual = copy_number.CopyNumberDesign()
        design = copy_number.CopyNumberDesign(
            shape.drivers, shape.passengers or usual.passengers, shape.noise
        )
        return write_files(exomes(design, patients, asked.seed), folder, replace)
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
        drafts = [stack.enter_context(new_file(path, replace, public=True)) for path in paths]
        for draft, write in zip(drafts, files.values(), strict=True):
            write(draft)
    contents = ["truth" if name.startswith("true-") else "cohort" for name in files]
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


def exomes(design: copy_number.CopyNumberDesign, patients: int, seed: int) -> Writers:
    cohort = partial(copy_number.exomes, design, patients, seed)
    mutations = (
        (gene, exome.name, *locus, alt, ref)
        for exome in cohort()
        for gene, locus, alt, ref in exome.mutations
    )
    header = "Hugo_Symbol Tumor_Sample_Barcode Chromosome Start_Position Reference_Allele"
    header += " Tumor_Seq_Allele2 t_alt_count t_ref_count"
    segments = (
        (exome.name, *segment[:3], segment.major, segment.minor, exome.stated_purity)
        for exome in cohort()
        for segment in exome.segments
    )
    history = (
        (exome.name, name, round(time, 4))
        for exome in cohort()
        for name, time in sorted(exome.history.items(), key=lambda event: event[1])
    )
    return {
        "mutations.maf": _table(header.split(), mutations),
        "segments.tsv": _table(
            ["sample", "chr", "startpos", "endpos", "nMajor", "nMinor", "purity"], segments
        ),
        "drivers.txt": _table(["gene"], ([name] for name in copy_number.driver_names(design))),
        "true-history.tsv": _table(["patient", "alteration", "time"], history),
    }
