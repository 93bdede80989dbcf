"""timeline: the selected patients' recurrent alterations, from early to late."""

from functools import cached_property
from typing import NamedTuple

import pandas as pd

from evotrail.analytics.genotypes import matrix_of
from evotrail.analytics.timing.timeline import p_of_differences, recurrent_alterations, timeline
from evotrail.cypher.transaction import Transaction
from evotrail.model.alterations import DOUBLING_NAME, SEGMENT_KINDS, Alteration
from evotrail.model.choices import Resolution
from evotrail.model.errors import require
from evotrail.model.names import natural_order
from evotrail.model.notes import Notes
from evotrail.model.selection import ONE_POOL, Related
from evotrail.model.timing import has_segments
from evotrail.workflows.filters import Filters
from evotrail.workflows.levels import read_at_levels
from evotrail.workflows.session import Session
from evotrail.workflows.strata import joined

MOST_ALTERATIONS = 100
COLUMNS = ["alteration", "carrying", "assayed", "informing", "position", "low", "high"]


class TimelineOptions(NamedTuple):
    alterations: tuple[str, ...] = ()  # besides the commonest
    top: int = 30
    resamples: int = 1_000
    seed: int = 0
    level: Resolution = Resolution.GENE


class TimelineInput:
    def __init__(
        self, tx: Transaction, filters: Filters, options: TimelineOptions, notes: Notes
    ) -> None:
        require(
            options.top >= 0 and options.top + len(options.alterations) <= MOST_ALTERATIONS,
            f"A timeline takes up to {MOST_ALTERATIONS} alterations; lower --top.",
        )
        require(0 <= options.resamples <= 100_000, "--resamples must be from 0 to 100,000.")
        self.selection = selection = filters.select(tx, notes)
        self._filters, self._options, self._notes = filters, options, notes
        found = read_at_levels(
            tx, selection, options.alterations, options.level, notes, options.top // 2
        )
        self._named, self._panels = found.named, found.panels(tx, selection.studies)
        self.strata = selection.divide(found.tested, bool(filters.by)) or {(ONE_POOL, ""): []}

    @cached_property
    def tables(self) -> dict[tuple[str, str], pd.DataFrame]:
        """By cancer and unit."""
        is_one = len(self.strata) == 1
        notes = self._notes if is_one else Notes(quiet=True)
        tables = {key: self._table(patients, notes) for key, patients in self.strata.items()}
        empty = [" ".join(key).strip() for key, table in tables.items() if table.empty]
        if empty and not is_one:
            self._notes.inform(f"No two recurrent alterations are ordered in: {', '.join(empty)}.")
        if self._filters.by:
            self._add_differences(tables)
        return tables

    def _names_in(self, patients: list[Related]) -> list[str]:
        return sorted({*self._named, *recurrent_alterations(patients, self._options.top)})

    def _add_differences(self, tables: dict[tuple[str, str], pd.DataFrame]) -> None:
        self._notes.inform(
            "A position is relative to its own timeline. p_heterogeneity tests whether an "
            "alteration's order against the others differs between the timelines."
        )
        for cancer in {cancer for cancer, _ in tables}:
            keys = [key for key in tables if key[0] == cancer]
            strata = [self.strata[key] for key in keys]
            names = self._names_in([patient for stratum in strata for patient in stratum])
            p_of = dict(zip(names, p_of_differences(strata, names), strict=True))
            for key in keys:
                tables[key] = tables[key].assign(
                    p_heterogeneity=tables[key]["alteration"].map(p_of)
                )

    def _table(self, patients: list[Related], notes: Notes) -> pd.DataFrame:
        names = self._names_in(patients)
        table = timeline(patients, names, self._options.resamples, self._options.seed)
        placed = table["alteration"].tolist()
        matrix = matrix_of(patients, self._panels, placed)
        table["carrying"], table["assayed"] = matrix.carried.sum(axis=0), matrix.assayed.sum(axis=0)

        timed = [patient for patient in patients if has_segments(patient.panels)]
        carried = {name for patient in timed for name in patient.drivers}
        events = {name for name in carried if Alteration.parse(name).kind in SEGMENT_KINDS}
        if not placed:
            notes.warn("No two recurrent alterations are ordered in these patients.")
        elif left_out := sorted({*names, *events}.difference(placed), key=natural_order):
            notes.inform(f"Left out, as nothing shows their time: {', '.join(left_out)}.")
        if timed and DOUBLING_NAME in placed:
            self._notes.inform(
                "With segments, a position is relative to the tumour's passengers: one that is "
                "earlier than WGD comes before the doubling more often than they do."
            )
        return table[COLUMNS]


def find_timeline(session: Session, filters: Filters, options: TimelineOptions) -> pd.DataFrame:
    found = session.read(lambda tx: TimelineInput(tx, filters, options, session.notes))
    table = joined(found.tables, filters)
    table.attrs["levels"] = (list(options.alterations), str(options.level))  # for its workbook
    return table
