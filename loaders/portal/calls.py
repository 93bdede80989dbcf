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
    is_called: bool = True  # False: its reads were only counted, as another sample has it
    line: int = 0
