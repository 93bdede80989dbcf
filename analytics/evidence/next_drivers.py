"""The table of the drivers that may come next."""

from collections import Counter

import pandas as pd

from evotrail.analytics.evidence.forecast import learn
from evotrail.model.cohorts import Panels
from evotrail.model.errors import plural, require
from evotrail.model.notes import Notes
from evotrail.model.selection import Related


def rank_next(
    given: list[str], patients: list[Related], panels: Panels, notes: Notes
) -> pd.DataFrame:
    placed = {name for patient in patients for name in patient.relations.placed}
    require(placed.difference(given), "No other driver of these patients is placed in a clone.")
    if unknown := sorted(set(given) - placed):
        notes.warn(f"No patient's tree holds {', '.join(unknown)}, so the forecast ignores that.")
    forecast = learn(patients, panels, also=given)
    if omitted := len(placed.difference(forecast.names)):
        notes.inform(f"The forecast leaves out {plural(omitted, 'rarer driver')}.")
    notes.inform(f"A research tool, learned from {plural(forecast.patients, 'patient')}.")

    following: Counter[str] = Counter()
    accompanying: Counter[str] = Counter()
    for patient in patients:
        following.update({later for name in given for later in patient.relations.after(name)})
        if set(given) <= set(patient.drivers):
            accompanying.update(patient.drivers)
    rows = [
        (name, probability, following[name], accompanying[name])
        for name, probability in zip(forecast.names, forecast.probabilities(given), strict=True)
        if name not in given
    ]
    rows.sort(key=lambda row: (-row[1], row[0]))
    return pd.DataFrame(rows, columns=["alteration", "probability", "patients", "carrying_all"])
