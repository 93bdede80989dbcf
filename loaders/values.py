"""The values in cells. A parser raises ValueError with the rule that was broken."""

import re
from collections.abc import Mapping, Sequence

from evotrail.model.errors import Faults
from evotrail.model.study import Study

MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", ".", "-", "?", "__unknown__"))
LARGEST_FRACTION = 3  # CCF estimates overshoot 1; past this they are on another scale

_TCGA_MISSING = ("[Not ", "[Unknown]", "[Discrepancy]", "[Pending]", "[Completed]")
_FLAGS = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "wahr", "vrai"), True)
_FLAGS |= dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "falsch", "faux"), False)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,' \xa0\u202f]\d{3}){1,4}")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")


def is_missing(text: str) -> bool:
    """Also TCGA's [Not Available] and its kin."""
    return text.casefold() in MISSING or text.startswith(_TCGA_MISSING)


def is_no_patient(name: str) -> bool:
    """The first cell of a row of totals, or of a mere ornament."""
    is_total = name.casefold().strip(":") in (
        "total",
        "sum",
        "mean",
        "average",
        "median",
        "frequency",
    )
    return is_total or not any(map(str.isalnum, name))


def flag(text: str, column: str) -> bool:
    try:
        return _FLAGS[text.casefold()]
    except KeyError:
        raise ValueError(f"{column} must be TRUE or FALSE, not {text!r}") from None


def number(text: str, column: str) -> float | None:
    """Accepts a decimal comma, so it is not for values that reach the thousands."""
    if _NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    if is_missing(text):
        return None
    raise ValueError(f"{column} must be a number, not {text!r}")


def count(text: str, column: str) -> int | None:
    if text.isdecimal() and len(text) < 16:
        return int(text)
    if _THOUSANDS.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    value = number(text, column)
    if value is not None and not (value.is_integer() and 0 <= value < 1e15):
        raise ValueError(f"{column} must be a whole number from 0 up, not {text!r}")
    return None if value is None else int(value)


def fraction(text: str, column: str) -> float | None:
    percent = text.endswith("%")
    value = number(text.removesuffix("%").strip(), column)
    if value is not None and value < 0:
        raise ValueError(f"{column} cannot be negative, as {text} is")
    return round(value / 100, 12) if percent and value else value


def ccf_divisor(values: Mapping[str, Sequence[float]], file: object, faults: Faults) -> int:
    """100 if the patients' non-zero CCFs are percentages, else 1. A mixture is a fault."""
    large = {
        patient: sum(value > LARGEST_FRACTION for value in ccfs) / len(ccfs)
        for patient, ccfs in values.items()
        if ccfs
    }
    percent = sum(large.values()) > len(large) / 2
    for patient, share in large.items():
        top = max(values[patient])
        if top > LARGEST_FRACTION * (100 if percent else 1) or (percent and not share):
            scale = "percentages" if percent else "fractions"
            problem = f"the highest CCF is {top:g}, but the file's other CCFs are {scale}"
            faults.add(f"{problem}; use one scale", file, patient=patient)
    return 100 if percent else 1


def rescale_ccfs(study: Study, file: object, faults: Faults) -> None:
    """Brings the variants' CCFs to fractions of at most 1."""
    distinct = {
        patient.id: [value for ccf in {v.ccf for v in patient.variants} for value in ccf if value]
        for patient in study.patients
    }
    divisor = ccf_divisor(distinct, file, faults)
    if divisor != 1:
        study.note("files whose CCFs were read as percentages")
    for patient in study.patients:
        if divisor == 1 and max(distinct[patient.id], default=0) <= 1:
            continue
        capped = 0
        for variant in patient.variants:
            capped += sum(value > divisor for value in variant.ccf if value)
            variant.ccf = tuple(
                min(round(ccf / divisor, 12), 1.0) if ccf else ccf for ccf in variant.ccf
            )
        study.note("CCFs above 1, capped", count=capped)
