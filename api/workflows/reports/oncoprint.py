"""The oncoprint of any selection, with clinical tracks."""

from collections import Counter
from functools import cached_property

import pandas as pd
from matplotlib.figure import Figure

from evotrail.analytics.arrays import Bools
from evotrail.analytics.genotypes import matrix_of
from evotrail.cypher.cohorts import column_named, read_panels
from evotrail.cypher.reports import read_outlines
from evotrail.cypher.transaction import Transaction
from evotrail.model.choices import Unit, unit_named
from evotrail.model.cohorts import Genotype
from evotrail.model.errors import plural, require
from evotrail.model.names import commonest
from evotrail.model.notes import Notes
from evotrail.model.selection import Selection
from evotrail.report.findings import NAMED, listed
from evotrail.report.oncoprint import oncoprint
from evotrail.workflows.arms import background_arms
from evotrail.workflows.filters import Filters

ONCOPRINT_ROWS = 30
MOST_TRACKS = 12
_STATE_OF_CLONAL = {None: 2, False: 3, True: 4}


class Oncoprint:
    """--by is its first track, and groups its patients."""

    def __init__(
        self,
        tx: Transaction,
        selection: Selection,
        filters: Filters,
        tracks: list[str],
        notes: Notes,
    ) -> None:
        require(len(tracks) <= MOST_TRACKS, f"An oncoprint takes up to {MOST_TRACKS} tracks.")
        self._is_grouped = bool(filters.by)
        self._tracks = list(
            dict.fromkeys(
                name.replace("-", "_")
                if name in list(Unit)
                else column_named(tx, selection.studies, name)
                for name in map(unit_named, filter(None, [filters.by, *tracks]))
            )
        )
        self.people = read_outlines(tx, selection, self._tracks)
        self.panels = read_panels(tx, selection.studies)
        self.background = background_arms(tx, selection.studies, notes, (), selection.holds)

    def carriers(self) -> Counter[str]:
        names = (name for person in self.people for name, _ in person.drivers)
        return Counter(name for name in names if name not in self.background)

    @cached_property
    def _rows(self) -> tuple[list[str], Bools]:
        """The commonest drivers; and for each, who was assayed for it."""
        names = commonest(self.carriers(), ONCOPRINT_ROWS)
        genotypes = [Genotype(p.study, p.patient, [], p.panels) for p in self.people]
        assayed = matrix_of(genotypes, self.panels, names).assayed.T.copy()
        for column, person in enumerate(self.people):
            assayed[[names.index(name) for name, _ in person.drivers if name in names], column] = (
                True
            )
        return names, assayed

    def commonest(self) -> pd.DataFrame:
        (names, assayed), carriers = self._rows, self.carriers()
        counts = {"carrying": [carriers[name] for name in names], "assayed": assayed.sum(axis=1)}
        return pd.DataFrame({"alteration": names, **counts})

    def in_words(self) -> str:
        who = plural(len(self.people), "patient")
        named = listed(
            f"{name} ({carrying:,}"
            + (f" of {assayed:,} assayed)" if assayed < len(self.people) else ")")
            for name, carrying, assayed in self.commonest().head(NAMED).values
        )
        return (
            f"Among {who}, the commonest drivers are {named}."
            if named
            else f"The {who} had no driver."
        )

    def figure(self, ids: bool = False) -> Figure:
        people, (names, assayed) = self.people, self._rows
        states = (~assayed).astype(int)
        for column, person in enumerate(people):
            for name, clonal in person.drivers:
                if name in names:
                    states[names.index(name), column] = _STATE_OF_CLONAL[clonal]
        tracks = pd.DataFrame([person.values for person in people], columns=self._tracks)
        labels = [person.patient for person in people] if ids else None
        return oncoprint(pd.DataFrame(states, names), tracks, self._is_grouped, labels)
