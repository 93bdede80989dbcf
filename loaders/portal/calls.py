"""One alteration in one sample, as a portal's tables report it."""

from typing import NamedTuple


class Call(NamedTuple):
    sample: str
    written: str  # the alteration's name in the file
    variant: str = ""
    effect: str = ""
    protein: str = ""
    alt: int | None = None
    ref: int | None = None
    ccf: float | None = None
    patient: str = ""
    alleles: tuple[float | None, float | None] = (None, None)  # the major and the minor copies
    line: int = 0
