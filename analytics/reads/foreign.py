"""Calls that may not be the tumour's, or not the gene's."""

import re
from enum import Enum

from evotrail.model.genome import Segment
from evotrail.model.study import Patient, Variant

LOW_VAF = 0.2
HAEMATOPOIESIS_GENES = frozenset(("DNMT3A", "TET2", "ASXL1", "PPM1D", "JAK2", "SRSF2"))
# Stretches that have near copies elsewhere, in GRCh37 and GRCh38. The gene tells the builds apart.
DUPLICATED = {
    "KMT2C": (Segment("7", 151_920_000, 151_980_000), Segment("7", 152_223_000, 152_283_000)),
}
SUSPECT_GENES = HAEMATOPOIESIS_GENES.union(DUPLICATED)
_BLOOD = re.compile(
    r"leuk|lymphom|lymphobl|lymphoid|myel|blood|ha?emat|\bheme\b|marrow|[bt]-cell neoplasm|"
    r"\b([lst]?aml\w*|apl|[bt]?all|[bt]ll|cll\w*|cml|[cj]mml|mds|mpn|mnm|lnm|pcm|mm|dlbc\w*|nhl|ch)\b",
    re.IGNORECASE,
)


class Suspicion(Enum):
    """Each with the summary's words for the calls that it leaves unplaced."""

    BLOOD = "calls unplaced, as they may be from blood; in a blood cancer, give --cancer-type"
    MISMAPPED = "calls unplaced, as reads map wrongly there"


def is_blood_cancer(patient: Patient, cancer_type: str | None) -> bool:
    stated = (patient.clinical.get(column) for column in ("clinical_cancer_type", "oncotree_code"))
    names = " ".join(str(name) for name in (cancer_type, *stated) if name)
    return bool(_BLOOD.search(names.replace("_", " ")))


def suspicion_of(variant: Variant, blood_cancer: bool) -> Suspicion | None:
    """Whatever its VAF. Only a low one is unplaced, but to test the others alone would make the
    gene look early."""
    if variant.alteration in HAEMATOPOIESIS_GENES and not blood_cancer:
        return Suspicion.BLOOD
    if stretches := DUPLICATED.get(variant.alteration):
        locus = variant.locus
        if locus and any(stretch.holds(locus) for stretch in stretches):
            return Suspicion.MISMAPPED
    return None
