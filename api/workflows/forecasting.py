"""next: the likely next alterations."""

from collections import Counter

import pandas as pd

from evotrail.cypher.cohorts import read_panels
from evotrail.cypher.selection import read_related
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Panels
from evotrail.model.errors import plural, require
from evotrail.model.relations import BEFORE
from evotrail.model.selection import Related
from evotrail.workflows.base import Base, Names, log, names_in
from evotrail.workflows.filters import Filters, driver_named, find_patient


class Forecasting(Base):
    def next(
        self,
        *alterations: Names,
        patient: str | None = None,
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
    ) -> pd.DataFrame:
        """What is likely to follow these alterations, or a stored `patient`'s (ID or STUDY/ID).

        A research tool. A stored patient is never evidence for itself.
        """
        from evotrail.analytics.evidence.forecast import learn  # SciPy is slow to import

        written = names_in(*alterations)
        require(bool(written) != bool(patient), "Name some alterations, or --patient.")

        def read(tx: Transaction) -> tuple[list[str], list[Related], Panels]:
            filters, given, own = Filters(studies, cancer_types, where), [], set()
            if patient:
                found = find_patient(tx, patient)
                given, own = (
                    found["drivers"],
                    {(s, found["patient"]) for s in (found["study"], *found["also_in"])},
                )
                if not names_in(studies, cancer_types) and found["cancer_type"]:
                    filters = filters._replace(cancer_types=found["cancer_type"])
            given += [driver_named(tx, name) for name in written]
            selection = filters.select(tx)
            others = [
                p
                for p in read_related(tx, selection)
                if p.relations.placed and (p.study, p.patient) not in own
            ]
            return given, others, read_panels(tx, selection.studies)

        given, patients, panels = self._graph.read(read)
        placed = {name for own in patients for name in own.relations.placed}
        require(placed.difference(given), "No other driver of these patients is placed in a clone.")
        if unknown := sorted(set(given) - placed):
            log.warning(
                "No patient's tree holds %s, so the forecast ignores that.", ", ".join(unknown)
            )
        forecast = learn(patients, panels, also=given)
        if omitted := len(placed.difference(forecast.names)):
            log.info("The forecast leaves out %s.", plural(omitted, "rarer driver"))
        log.info("A research tool, learned from %s.", plural(forecast.patients, "patient"))
        after = Counter(name for own in patients for name in _following(own, given))
        together = Counter(
            name for own in patients if set(given) <= set(own.drivers) for name in own.drivers
        )
        rows = [
            (name, probability, after[name], together[name])
            for name, probability in zip(forecast.names, forecast.probabilities(given), strict=True)
            if name not in given
        ]
        rows.sort(key=lambda row: (-row[1], row[0]))
        return pd.DataFrame(rows, columns=["alteration", "probability", "patients", "carrying_all"])


def _following(patient: Related, given: list[str]) -> set[str]:
    size = len(patient.relations.placed)
    rows = (
        patient.relations.matrix[a * size :][:size]
        for a, name in enumerate(patient.relations.placed)
        if name in given
    )
    return {
        name
        for row in rows
        for name, relation in zip(patient.relations.placed, row, strict=True)
        if relation == BEFORE
    }
