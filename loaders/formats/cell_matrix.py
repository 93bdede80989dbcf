"""SCITE's input: a row of calls for each mutation, a column for each cell, and the names beside."""

from collections import Counter
from pathlib import Path

from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files, patient_named_by
from evotrail.loaders.formats.genotypes import Genotype, genotype_of, study_of
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.text import numbered_lines
from evotrail.model.errors import Faults, InputError, require
from evotrail.model.study import Study

NAMES = FileKind("gene-names", suffixes=(".genenames",))


def read(files: Files, options: LoadOptions) -> Study:
    cells_of = {}
    for listing in files.all(NAMES):
        name = patient_named_by(listing)
        require(name not in cells_of, f"Two files of names are those of patient {name}.")
        matrix = files.beside(listing, f"{listing.stem}.csv", f"{listing.stem}.txt")
        if matrix is None:
            raise InputError(f"{listing} has no tree beside it, and no {listing.stem}.csv.")
        cells_of[name] = _cells(matrix, [variant for _, variant in numbered_lines(listing)])
    return study_of(cells_of, files.root, Faults(), options)


def _cells(matrix: Path, names: list[str]) -> Counter[Genotype]:
    rows = [line.replace(",", " ").split() for _, line in numbered_lines(matrix)]
    require(
        len(rows) == len(names) and len(set(map(len, rows))) == 1,
        f"{matrix} must have a row for each of the {len(names)} names, all of one length.",
    )
    cells: Counter[Genotype] = Counter()
    try:
        for calls, count in Counter(zip(*rows, strict=True)).items():
            cells[genotype_of(";".join(names), "_".join(calls))] += count
    except ValueError as error:
        raise InputError(f"{matrix}: {error}.") from error
    return cells


FORMAT = Format(names=("cell-matrix",), read=read, shown_by=(NAMES,))
