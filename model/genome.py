"""Places in the genome: a variant's locus, and a segment with its copy number."""

import re
from collections.abc import Iterable
from typing import NamedTuple

USUAL_COPIES = 2.0
LONGEST_CHROMOSOME = 250_000_000  # bases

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
    """A stretch of a chromosome, ends included, with its total copy number."""

    chromosome: str
    start: int
    end: int
    copies: float = USUAL_COPIES

    def holds(self, locus: Locus) -> bool:
        return locus.chromosome == self.chromosome and self.start <= locus.position <= self.end


MALE_SEGMENTS = (Segment("X", 1, LONGEST_CHROMOSOME, 1.0), Segment("Y", 1, LONGEST_CHROMOSOME, 1.0))


def copies_at(locus: Locus | None, segments: Iterable[Segment]) -> float:
    """Two, wherever no segment says otherwise."""
    holding = (segment.copies for segment in segments if locus and segment.holds(locus))
    return next(holding, USUAL_COPIES)


def chromosome_name(written: str) -> str:
    """`chr7` and `7.0` are 7; 23 is X."""
    name = written.upper().removeprefix("CHR").removesuffix(".0")
    return {"23": "X", "24": "Y"}.get(name, name)
