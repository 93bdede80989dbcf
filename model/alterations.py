"""What an alteration's name means. Names are parsed and printed here, and nowhere else."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple


class Kind(StrEnum):
    """Stored as `Alteration.kind`."""

    MUTATION = "mutation"
    AMPLIFICATION = "amplification"
    DELETION = "deletion"
    FUSION = "fusion"
    GAIN = "gain"
    LOSS = "loss"
    LOH = "loh"
    DOUBLING = "doubling"
    OTHER = "other"


# The word that follows a gene or a region in a name: `EGFR amp`, `3p loss`.
GENE_SUFFIXES = {"amp": Kind.AMPLIFICATION, "del": Kind.DELETION, "fusion": Kind.FUSION}
REGION_SUFFIXES = {"gain": Kind.GAIN, "loss": Kind.LOSS, "loh": Kind.LOH}
GENE_KINDS = (Kind.MUTATION, *GENE_SUFFIXES.values())
DOUBLING_NAME = "WGD"
SEGMENT_KINDS = (Kind.DOUBLING, *REGION_SUFFIXES.values())

_SUFFIX_OF = {kind: suffix for suffix, kind in (GENE_SUFFIXES | REGION_SUFFIXES).items()}
_CHROMOSOME = r"(?:2[0-2]|1[0-9]|[1-9]|X|Y)"
_BAND = r"[pq](?:[0-9]+(?:\.[0-9]+)?)?"
_REGION_EVENT = re.compile(rf"({_CHROMOSOME}{_BAND}) ({'|'.join(REGION_SUFFIXES)})")
_GENE_EVENT = re.compile(rf"([A-Za-z][A-Za-z0-9-]*(?:\.\d+)?)(?: ({'|'.join(GENE_SUFFIXES)}))?")
# Shaped like a symbol, and no gene: chr8, chr8q, Xq28.
_PLACE = re.compile(rf"(?i:chr){_CHROMOSOME}(?:{_BAND})?|[XY]{_BAND}")


class Alteration(NamedTuple):
    """`str()` gives the name back, exactly as `parse` took it.

    >>> Alteration.parse("EGFR amp").gene
    'EGFR'
    >>> str(Alteration(Kind.LOSS, region="3p"))
    '3p loss'
    >>> Alteration.parse("chr8q").kind.value
    'other'
    """

    kind: Kind
    gene: str | None = None
    region: str | None = None  # a chromosome arm or band
    change: str | None = None  # the name as written, where no other field can say it

    @staticmethod
    @lru_cache(maxsize=200_000)
    def parse(name: str) -> "Alteration":
        """Depends on the name alone, so that every study agrees about a shared alteration."""
        if name == DOUBLING_NAME:
            return Alteration(Kind.DOUBLING)
        if event := _REGION_EVENT.fullmatch(name):
            return Alteration(REGION_SUFFIXES[event[2]], region=event[1])
        event = _GENE_EVENT.fullmatch(name)
        if event and not _PLACE.fullmatch(event[1]):
            return Alteration(GENE_SUFFIXES[event[2]] if event[2] else Kind.MUTATION, event[1])
        return Alteration(Kind.OTHER, change=name)

    def chromosome(self) -> str | None:
        """Of an arm or a band."""
        return re.split("[pq]", self.region)[0] if self.region else None

    def __str__(self) -> str:
        if self.kind is Kind.DOUBLING:
            return DOUBLING_NAME
        parts = (self.gene, self.region, self.change, _SUFFIX_OF.get(self.kind))
        return " ".join(filter(None, parts))
