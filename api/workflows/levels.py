"""Finds what a name stands for, at any level, and reads patients at those levels."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from evotrail.analytics.evidence.sets import at_drawn_hits, at_earliest_hits
from evotrail.cypher.cohorts import read_panels
from evotrail.cypher.lookup import known_drivers
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.effects import short_protein
from evotrail.model.alterations import Alteration
from evotrail.model.choices import Resolution
from evotrail.model.cohorts import Panels
from evotrail.model.errors import InputError, require
from evotrail.model.levels import SET_SUFFIX, Allele, Levels, change_named, pathways, set_key
from evotrail.model.notes import Notes
from evotrail.model.selection import Related, Selection
from evotrail.workflows.alleles import AlleleHits, recurrent_alleles
from evotrail.workflows.arms import MOST_ARMS, read_recurrent
from evotrail.workflows.filters import driver_named
from evotrail.workflows.gene_sets import all_sets

_ALLELE = re.compile(r"(?i)(\S+?)(?:\s+|[:._](?=p\.))((?:p\.)?[a-z*]+\d+\S*|(?:chr)?\w+:\d+\S*)")
SET_NOTE = (
    "A set counts at its earliest hit. Its tests take one of each patient's hits at random, as a "
    "larger set would otherwise look earlier."
)


class LevelNames:
    """Resolves names, and remembers those that are alleles or sets."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self.drivers: set[str] = set()
        self.alleles: dict[str, Allele] = {}
        self.sets: dict[str, list[str]] = {}  # their genes

    def __call__(self, written: str) -> str:
        try:
            name = driver_named(self._tx, written)
        except InputError:
            if written.casefold().endswith(SET_SUFFIX):
                return self._set_named(written)
            if found := _ALLELE.fullmatch(written):
                return self._allele_named(*found.groups())
            if set_key(written) in map(set_key, all_sets(self._tx)):
                raise InputError(f"For the set of genes, write {written}{SET_SUFFIX}.") from None
            raise
        self.drivers.add(name)
        return name

    def _set_named(self, written: str) -> str:
        sets = all_sets(self._tx)
        name = next((name for name in sets if set_key(name) == set_key(written)), None)
        if name is None:
            known = ", ".join(name.removesuffix(SET_SUFFIX) for name in sets)
            raise InputError(f"No set is called {written!r}. There are: {known}.")
        self.sets[name] = sets[name]
        return name

    def _allele_named(self, gene: str, change: str) -> str:
        if ":" not in change:
            change = short_protein(change.title())  # as three-letter codes are written
        allele = Allele(driver_named(self._tx, gene), change_named(change))
        self.alleles[str(allele)] = allele
        return str(allele)

    def levels(self, notes: Notes) -> Levels:
        """What is named by itself, or in two sets, is in no set."""
        split = {allele.gene for allele in self.alleles.values()}
        for gene in sorted(split & self.drivers):
            raise InputError(f"{gene} overlaps its own allele. Name the gene, or its alleles.")
        if not self.sets:
            return Levels(self.alleles)
        drivers = known_drivers(self._tx)
        members = {name: _alterations_of(set(genes), drivers) for name, genes in self.sets.items()}
        in_sets = Counter(member for found in members.values() for member in found)
        taken = _alterations_of(split | self.drivers, drivers) | {
            member for member, sets in in_sets.items() if sets > 1
        }
        for name, found in members.items():
            if overlap := sorted(found & taken):
                notes.inform(f"Here {name} is without {', '.join(overlap)}, named elsewhere too.")
        notes.inform(SET_NOTE)
        return Levels(self.alleles, {name: found - taken for name, found in members.items()})


def _alterations_of(genes: set[str], drivers: Iterable[str]) -> frozenset[str]:
    return frozenset(n for n in drivers if n in genes or Alteration.parse(n).gene in genes)


class AtLevels(NamedTuple):
    """The selected patients, in whom the alleles and sets stand as drivers."""

    named: list[str]
    tested: list[Related]  # a set is at one drawn hit
    counted: list[Related] | None  # where there are sets: each is at its earliest hit
    levels: Levels
    unknown_in: dict[str, set[str]]  # by allele, the studies that cannot tell it

    def panels(self, tx: Transaction, studies: Collection[str]) -> Panels:
        """A panel covers a set if it covers any of its genes."""
        panels = read_panels(tx, studies)
        for (study, _), covered in panels.items():
            drivers = set(covered)
            covered += [
                name
                for name in (*self.levels.alleles, *self.levels.sets)
                if drivers & self.levels.drivers_of(name)
                and study not in self.unknown_in.get(name, ())
            ]
        return panels


def at_levels(patients: list[Related], levels: Levels, hits: AlleleHits) -> AtLevels:
    patients = hits.apply(patients) if levels.alleles else patients
    if not levels.sets:
        return AtLevels([], patients, None, levels, hits.unknown_in)
    views = at_drawn_hits(patients, levels.sets), at_earliest_hits(patients, levels.sets)
    return AtLevels([], *views, levels, hits.unknown_in)


def levels_of(
    tx: Transaction, selection: Selection, written: Iterable[str], level: Resolution, notes: Notes
) -> tuple[list[str], Levels]:
    """Every gene is taken at `level`, but for those that the `written` names stand on."""
    names = LevelNames(tx)
    named = list(map(names, written))
    if level is Resolution.PATHWAY:
        yours = {gene for genes in names.sets.values() for gene in genes}
        for name, genes in pathways().items():
            names.sets.setdefault(name + SET_SUFFIX, [gene for gene in genes if gene not in yours])
    levels = names.levels(notes)
    if level is Resolution.ALLELE:
        taken = set().union(*map(levels.drivers_of, named))
        found = recurrent_alleles(tx, selection, set(known_drivers(tx)) - taken)
        require(found or levels.alleles, "No gene has recurrent protein changes in these patients.")
        levels = levels._replace(alleles={str(a): a for a in found} | dict(levels.alleles))
    if levels.alleles:
        split = ", ".join(sorted({allele.gene for allele in levels.alleles.values()}))
        notes.inform(f"Taken by their alleles, and without their other mutations: {split}.")
    return named, levels


def read_at_levels(
    tx: Transaction,
    selection: Selection,
    written: Iterable[str],
    level: Resolution,
    notes: Notes,
    most_arms: int = MOST_ARMS,
) -> AtLevels:
    named, levels = levels_of(tx, selection, written, level, notes)
    kept = set().union(*map(levels.drivers_of, named))
    patients = read_recurrent(tx, selection, notes, kept, most=most_arms)
    hits = AlleleHits(tx, selection, list(levels.alleles.values()), notes)
    return at_levels(patients, levels, hits)._replace(named=named)
