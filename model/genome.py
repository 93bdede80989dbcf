"""Places in the genome: a variant's locus, and a segment with its copy number."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

USUAL_COPIES = 2.0
NEARLY_WHOLE = 0.3
Number = Any  # a float, or an array of them

_AS_PRINTED = re.compile(r"(?:chr)?([^:]*):([0-9]{1,18})(?::([^:>]*)>([^:>]*))?")
_AMONG_OTHER_WORDS = re.compile(r"(?:^|[:_]|chr)([0-9]{1,2}|[XY])[:_]([0-9]{4,18})")


class Locus(NamedTuple):
    """Where a variant lies, and its alleles if they are known. `str()` gives a variant's id.

    >>> str(Locus("7", 55259515, "T", "G"))
    '7:55259515:T>G'
    >>> Locus.in_id("CRUK0001:7:55259515:T")
    Locus(chromosome='7', position=55259515, reference='', alternate='')
    """

    chromosome: str
    position: int
    reference: str = ""
    alternate: str = ""

    @staticmethod
    @lru_cache(maxsize=300_000)  # a load asks several times for each variant
    def in_id(variant_id: str) -> "Locus | None":
        """From an id that we printed, or an upstream tool's id that holds a position."""
        if found := _AS_PRINTED.fullmatch(variant_id):
            return Locus(found[1], int(found[2]), found[3] or "", found[4] or "")
        if found := _AMONG_OTHER_WORDS.search(variant_id):
            return Locus(found[1], int(found[2]))
        return None

    def __str__(self) -> str:
        place = f"{self.chromosome}:{self.position}"
        if self.reference or self.alternate:
            return f"{place}:{self.reference}>{self.alternate}"
        return place


class Segment(NamedTuple):
    """A stretch of a chromosome, ends included. Copy numbers may be fractions, or unknown."""

    chromosome: str
    start: int
    end: int
    copies: float | None = None  # of both alleles together
    major: float | None = None
    minor: float | None = None
    log_ratio: float | None = None  # only where there is no copy number
    subclonal: bool = False  # the caller says that many tumour cells have other copy numbers

    def holds(self, locus: Locus) -> bool:
        return locus.chromosome == self.chromosome and self.start <= locus.position <= self.end

    def is_clonal(self) -> bool:
        """Copy numbers far from whole ones are means over cells that differ."""
        counts = (count for count in (self.major, self.minor) if count is not None)
        return not self.subclonal and all(abs(n - round(n)) <= NEARLY_WHOLE for n in counts)

    def whole_alleles(self) -> tuple[float | None, float | None]:
        """The major and the minor copies, where all tumour cells have them."""
        if self.major is None or self.minor is None or not self.is_clonal():
            return None, None
        return float(round(self.major)), float(round(self.minor))


def vaf_of(mutant_copies: Number, copies: Number, purity: Number) -> Number:
    """Of a mutation on so many of a tumour cell's copies, beside normal cells that have two."""
    return purity * mutant_copies / (purity * copies + USUAL_COPIES * (1 - purity))


def usual_copies(locus: Locus | None, sex: str | None) -> float:
    """In a normal cell."""
    return 1.0 if sex == "male" and locus and locus.chromosome in ("X", "Y") else USUAL_COPIES


def chromosome_name(written: str) -> str:
    """`chr7` and `7.0` are 7; 23 is X."""
    name = written.upper().removeprefix("CHR").removesuffix(".0")
    return {"23": "X", "24": "Y"}.get(name, name)
