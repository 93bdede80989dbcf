"""timeline: the selected patients' recurrent alterations, from early to late."""

from typing import NamedTuple

import pandas as pd

from evotrail.analytics.genotypes import matrix_of
from evotrail.analytics.timing.timeline import recurrent_alterations, timeline
from evotrail.cypher.cohorts import read_panels
from evotrail.cypher.labels import read_labels
from evotrail.cypher.transaction import Transaction
from evotrail.model.alterations import DOUBLING_NAME, SEGMENT_KINDS, Alteration
from evotrail.model.choices import Unit
from evotrail.model.cohorts import Panels
from evotrail.model.errors import require
from evotrail.model.names import natural_order
from evotrail.model.notes import Notes
from evotrail.model.selection import Related
from evotrail.model.timing import has_segments
from evotrail.workflows.arms import read_recurrent
from evotrail.workflows.filters import Filters, driver_named
from evotrail.workflows.session import Session

MOST_ALTERATIONS = 100
COLUMNS = ["alteration", "carrying", "assayed", "informing", "position", "low", "high"]


class TimelineOptions(NamedTuple):
    alterations: tuple[str, ...] = ()  # besides the commonest
    top: int = 30
    resamples: int = 1_000
    seed: int = 0


class TimelineInput:
    def __init__(
        self, tx: Transaction, filters: Filters, options: TimelineOptions, notes: Notes
    ) -> None:
        require(
            options.top >= 0 and options.top + len(options.alterations) <= MOST_ALTERATIONS,
            f"A timeline takes up to {MOST_ALTERATIONS} alterations; lower --top.",
        )
        require(0 <= options.resamples <= 100_000, "--resamples must be from 0 to 100,000.")
        selection = filters.select(tx, notes)
        self._options, self._notes = options, notes
        self._named = [driver_named(tx, name) for name in options.alterations]
        self.patients: list[Related] = read_recurrent(
            tx, selection, notes, self._named, most=options.top // 2
        )
        self._panels: Panels = read_panels(tx, selection.studies)
        if not (filters.cancer_types or filters.where):
            groups = read_labels(tx, selection.studies, Unit.CANCER_TYPE)
            if len({group.label for group in groups if group.label}) > 1:
                notes.warn("This timeline pools several cancer types; --cancer-type chooses one.")

    def table(self) -> pd.DataFrame:
        options, patients = self._options, self.patients
        names = sorted({*self._named, *recurrent_alterations(patients, options.top)})
        table = timeline(patients, names, options.resamples, options.seed)
        placed = table["alteration"].tolist()
        matrix = matrix_of(patients, self._panels, placed)
        table["carrying"], table["assayed"] = matrix.carried.sum(axis=0), matrix.assayed.sum(axis=0)

        timed = [patient for patient in patients if has_segments(patient.panels)]
        carried = {name for patient in timed for name in patient.drivers}
        events = {name for name in carried if Alteration.parse(name).kind in SEGMENT_KINDS}
        if not placed:
            self._notes.warn("No two recurrent alterations are ordered in these patients.")
        elif left_out := sorted({*names, *events}.difference(placed), key=natural_order):
            self._notes.inform(f"Left out, as nothing shows their time: {', '.join(left_out)}.")
        if timed and DOUBLING_NAME in placed:
            self._notes.inform(
                "With segments, a position is relative to the tumour's passengers: one that is "
                "earlier than WGD comes before the doubling more often than they do."
            )
        return table[COLUMNS]


def find_timeline(session: Session, filters: Filters, options: TimelineOptions) -> pd.DataFrame:
    return session.read(lambda tx: TimelineInput(tx, filters, options, session.notes)).table()
