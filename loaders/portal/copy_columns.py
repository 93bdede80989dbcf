"""The copy numbers, purity and doubling that a caller has written into a MAF."""

from functools import lru_cache

from evotrail.loaders.copy_number.builds import builds_named
from evotrail.loaders.copy_number.purity import (
    DOUBLING_HEADINGS,
    PURITY_HEADINGS,
    doubling_of,
    purity_of,
)
from evotrail.loaders.copy_number.segments import alleles_of
from evotrail.loaders.table import Table
from evotrail.loaders.values import number
from evotrail.model.errors import Faults
from evotrail.model.genome import Segment
from evotrail.model.study import Sample, Study

ALLELES = {
    "major": ["major_cn", "nMajor", "major_copy_number", "HS_q_hat_2", "local_cn_a2"],
    "minor": [
        "lcn",
        "lcn.em",
        "minor_cn",
        "nMinor",
        "minor_copy_number",
        "ASCN.MINOR_COPY_NUMBER",
        "HS_q_hat_1",
        "local_cn_a1",
    ],
    "total": ["tcn", "tcn.em", "total_cn", "total_copy_number", "ASCN.TOTAL_COPY_NUMBER", "q_hat"],
}
_OF_SAMPLE = {"purity": PURITY_HEADINGS, "doubled": DOUBLING_HEADINGS}
COLUMNS = ALLELES | _OF_SAMPLE | {"build": ["NCBI_Build"]}


@lru_cache(maxsize=4_096)
def alleles_in(major: str, minor: str, total: str) -> tuple[float | None, float | None]:
    """The whole major and minor copies, where all tumour cells have them."""
    numbers = (number(text, "a copy number") for text in (major, minor, total))
    segment = Segment("", 0, 0, *alleles_of(*numbers))
    return segment.whole_alleles()


def describe_samples(
    table: Table, names: list[str], samples: dict[str, Sample], study: Study
) -> None:
    """`names` has each row's sample."""
    study.builds.update(*map(builds_named, set(table["build"])))
    faults = Faults()
    for name, purity_text, doubling in sorted(
        set(zip(names, table["purity"], table["doubled"], strict=True))
    ):
        try:
            sample, purity, doubled = (
                samples.get(name),
                purity_of(purity_text),
                doubling_of(doubling),
            )
            if sample and purity and abs((sample.stated_purity or purity) - purity) > 0.01:
                raise ValueError(f"it has two purities, {sample.stated_purity:g} and {purity:g}")
        except ValueError as error:
            faults.add(str(error), table.file, patient=name)
            continue
        if sample:
            sample.stated_purity = sample.stated_purity or purity
            sample.doubled = sample.doubled if doubled is None else doubled
    faults.refuse_if_any()
