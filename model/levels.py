"""Names below and above a gene: its alleles, and sets of genes.

The pathways beside this follow Sanchez-Vega et al. (Cell 173, 2018), and are model-labelled.
"""

import csv
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from evotrail.model.genome import Locus

SET_SUFFIX = " pathway"
_LOCUS = re.compile(r"(?i)(?:chr)?(\d+|[XY]):(\d+)(?::([ACGT-]+)[>:/]([ACGT-]+))?")
_CODON = re.compile(r"[A-Z*]\d+")
_FRAMESHIFT = re.compile(r"([A-Z*]\d+)[A-Z]?fs.*")


class Allele(NamedTuple):
    """A gene's mutations with one protein change, at one codon, or at one locus."""

    gene: str
    change: str

    def __str__(self) -> str:
        return f"{self.gene} {self.change}"

    @property
    def is_locus(self) -> bool:
        return ":" in self.change

    def could_tell(self, protein: str, variant: str) -> bool:
        """Whether a hit says enough to be this allele, or another."""
        if not self.is_locus:
            return bool(protein)
        locus = Locus.in_id(variant)
        return locus is not None and (">" not in self.change or bool(locus.alternate))

    def holds(self, protein: str, variant: str) -> bool:
        """
        >>> [Allele("KRAS", change).holds("p.G12C", "") for change in ("G12C", "G12", "G1", "G12D")]
        [True, True, False, False]
        >>> Allele("KRAS", "12:25398285").holds("", "12:25398285:C>A")
        True
        """
        if self.is_locus:
            locus = Locus.in_id(variant)
            return locus is not None and self.change in (str(locus), str(Locus(*locus[:2])))
        change = change_named(protein)
        codon = _CODON.match(change)
        return self.change in (change, codon and codon[0])


@cache
def change_named(written: str) -> str:
    """One spelling of a protein change or a locus. All frameshifts from one codon are one.

    >>> list(map(change_named, ["p.g12c", "R213X", "p.W288Cfs*12", "e746_a750DEL", "chr7:55:t>g"]))
    ['G12C', 'R213*', 'W288fs', 'E746_A750del', '7:55:T>G']
    """
    if found := _LOCUS.fullmatch(written):
        chromosome, position, *alleles = (part.upper() for part in found.groups(""))
        return str(Locus(chromosome, int(position), *alleles))
    change = re.sub(r"(?i)^p\.", "", written).upper()
    change = re.sub("DEL|INS|DUP|FS|SPLICE|EXT", lambda word: word[0].lower(), change)
    return _FRAMESHIFT.sub(r"\1fs", re.sub(r"(?<=\d)X$", "*", change))


class Levels(NamedTuple):
    """The alleles and sets of one question. No hit belongs to two of them."""

    alleles: Mapping[str, Allele] = {}
    sets: Mapping[str, frozenset[str]] = {}  # the alterations of their genes

    def __bool__(self) -> bool:
        return bool(self.alleles or self.sets)

    def drivers_of(self, name: str) -> frozenset[str]:
        """The stored drivers that a name stands on."""
        if name in self.alleles:
            return frozenset([self.alleles[name].gene])
        return self.sets.get(name, frozenset([name]))


@cache
def pathways() -> dict[str, list[str]]:
    text = files(__package__).joinpath("pathways.tsv").read_text("utf-8")
    rows = csv.DictReader(text.splitlines(), delimiter="\t")
    return {row["pathway"]: row["genes"].split() for row in rows}


def set_key(name: str) -> str:
    """Equal for the spellings of one set.

    >>> set_key("RTK/RAS pathway") == set_key("rtk-ras")
    True
    """
    return re.sub(r"[\W_]", "", name.casefold().strip().removesuffix(SET_SUFFIX))
