"""Purity: a table of samples, or the small file that a caller writes for each."""

import re
from pathlib import Path
from typing import NamedTuple

from evotrail.loaders.table import TableFile, read_table
from evotrail.loaders.values import flag, fraction, is_missing, number
from evotrail.model.errors import Faults, require

SAMPLE_HEADINGS = [
    "sample",
    "sample_id",
    "sample_name",
    "Tumor_Sample_Barcode",
    "tumor_sample",
    "tumour_sample",
    "barcodeTumour",
    "ID",
    "GDC_Aliquot",
    "patient",
    "patient_id",
    "name",
]
PURITY_HEADINGS = [
    "purity",
    "ASCN.PURITY",
    "AberrantCellFraction",
    "ACF",
    "cellularity",
    "tumor_purity",
    "tumour_purity",
    "tumor_content",
    "tumour_content",
    "tumor_fraction",
    "tumour_fraction",
]
DOUBLING_HEADINGS = [
    "WGD",
    "ASCN.WGD",
    "genome_doubled",
    "Genome_doublings",
    "wholeGenomeDuplication",
]
# Battenberg's rho_and_psi.txt, ascatNgs's samplestatistics.txt, and a FACETS wrapper's .out.
PURITY_LINE = r'(?m)^(?:"?FRAC_GENOME"?\s+|rho +|# ?Purity *= *)([0-9.]+|NA)\b'
CONTAMINATION_LINE = r"(?m)^Normal contamination estimate:\s*([0-9.]+)"  # TITAN's params.txt
LEAST_PERCENT = 5


class StatedPurity(NamedTuple):
    file: Path
    sample: str  # empty if only the file's name says
    purity: float | None
    doubled: bool | None = None


def purity_of(text: str) -> float | None:
    """
    >>> purity_of("0.8"), purity_of("80"), purity_of("80%"), purity_of("NA")
    (0.8, 0.8, 0.8, None)
    """
    value = fraction(text, "purity")
    if value is None or value <= 1:
        return value or None
    if not LEAST_PERCENT <= value <= 100:
        raise ValueError(f"purity must be a fraction such as 0.8, or a percentage, not {text}")
    return round(value / 100, 12)


def doubling_of(text: str) -> bool | None:
    """TRUE or FALSE, a number of doublings, or cBioPortal's `WGD` and `no WGD`."""
    words = text.casefold().replace("_", " ")
    if is_missing(text) or words in ("wgd", "no wgd"):
        return None if is_missing(text) else words == "wgd"
    return bool(number(text, "the doubling")) if text[0].isdigit() else flag(text, "the doubling")


def read_purities(path: Path) -> list[StatedPurity]:
    file, faults = TableFile(path), Faults()
    if found := re.search(PURITY_LINE, file.text):
        rows = [(0, "", found[1], "")]
    elif found := re.search(CONTAMINATION_LINE, file.text):
        rows = [(0, "", f"{1 - (number(found[1].rstrip('.'), 'it') or 0):.6f}", "")]
    else:
        others = {"sample": SAMPLE_HEADINGS, "doubled": DOUBLING_HEADINGS}
        table = read_table(file, {"purity": PURITY_HEADINGS}, others | {"mean": ["ploidy.mean.cn"]})
        rows = list(table.rows("sample", "purity", "doubled"))
        if "mean" in table and "sample" not in table:
            rows = rows[len(rows) // 2 :][:1]  # Sequenza's estimate lies between its two bounds
        require(
            "sample" in table or len(rows) == 1,
            f"{path} has {len(rows)} rows, and no column that names their samples.",
        )
    purities = []
    for line, sample, purity, doubled in rows:
        try:
            purities.append(StatedPurity(path, sample, purity_of(purity), doubling_of(doubled)))
        except ValueError as error:
            faults.add(str(error), path, line, sample)
    faults.refuse_if_any()
    return purities
