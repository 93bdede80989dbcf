"""The arm events that an analysis leaves out: those from segments that do not recur."""

from collections import defaultdict
from collections.abc import Callable, Collection

from evotrail.cypher.cohorts import read_arm_events
from evotrail.cypher.selection import read_related
from evotrail.cypher.transaction import Transaction
from evotrail.model.names import natural_order
from evotrail.model.notes import Notes
from evotrail.model.selection import Key, Related, Selection

MOST_ARMS = 6  # of one study; more would crowd out the genes, and multiply the patterns


def background_arms(
    tx: Transaction,
    studies: Collection[str],
    notes: Notes,
    named: Collection[str] = (),
    is_chosen: Callable[[Key], bool] = lambda _: True,
    most: int = MOST_ARMS,
) -> frozenset[str]:
    """An event that recurs in any of the studies, or in all together, is kept in all."""
    stored = read_arm_events(tx, studies)
    by_study = defaultdict(list)
    for study, patient, events in stored.patients:
        if is_chosen((study, patient)):
            by_study[study].append(events)
    if not by_study:
        return frozenset()
    from evotrail.analytics.timing.background import ARM_EVENTS, recurrent_arms  # slow to import

    together = [events for patients in by_study.values() for events in patients]
    recurrent = {
        name for part in (together, *by_study.values()) for name in recurrent_arms(part, most)
    }
    listed = ", ".join(sorted(recurrent, key=natural_order)) or "none"
    notes.inform(f"Of the arm events from segments, these recur most, and are taken: {listed}.")
    return frozenset(ARM_EVENTS).difference(recurrent, stored.given, named)


def read_recurrent(
    tx: Transaction,
    selection: Selection,
    notes: Notes,
    named: Collection[str] = (),
    measured: bool = True,
    most: int = MOST_ARMS,
) -> list[Related]:
    """The selected patients, less their background arm events."""
    patients = read_related(tx, selection, measured)
    chosen = {(patient.study, patient.patient) for patient in patients}
    background = background_arms(tx, selection.studies, notes, named, chosen.__contains__, most)
    return [patient.without(background) for patient in patients] if background else patients
