"""trajectory: one pattern's evidence in every study."""

from functools import partial

import pandas as pd

from evotrail.analytics.evidence.pattern_evidence import Evidence
from evotrail.analytics.evidence.placement import Matrices
from evotrail.cypher import cohorts
from evotrail.cypher.selection import count_assayed, people_of, read_carriers, read_hits
from evotrail.cypher.transaction import Transaction
from evotrail.model.choices import Unit
from evotrail.model.cohorts import Survivors
from evotrail.model.errors import plural
from evotrail.model.notes import Notes
from evotrail.model.patterns import Pattern, parse_pattern
from evotrail.model.relations import BEFORE
from evotrail.model.selection import Selection
from evotrail.workflows.filters import Filters, driver_named
from evotrail.workflows.session import Session


def weigh_pattern(session: Session, pattern: str, filters: Filters, by: str) -> pd.DataFrame:
    def read(tx: Transaction) -> Evidence:
        selection = filters.select(tx, session.notes, by)
        return read_evidence(tx, pattern_named(tx, pattern), selection, by, identify=False)

    evidence = session.read(read)
    table = evidence.table().rename(columns={"study": by.replace("-", "_")})
    if evidence.unsure:
        counts = ", ".join(f"{count:,} of {study}" for study, count in evidence.unsure.items())
        warn_of_unlisted_panels(counts, session.notes)
    for name, carriers in evidence.withdrawn().items():
        session.notes.warn(
            f"{name} sits out the test of direction in {plural(carriers, 'carrier')}: its calls "
            "may be from blood, or wrongly mapped. Load a blood cancer with its --cancer-type."
        )
    if evidence.has_timed_events():
        session.notes.inform(
            "From segments, p_direction and share say how far the order exceeds that of the same "
            "tumours' passengers, or of their other lost arms."
        )
    warn_if_sampled(evidence.carriers.matrices, session.notes)
    return table


def list_carriers(session: Session, pattern: str, filters: Filters, by: str) -> pd.DataFrame:
    def read(tx: Transaction) -> pd.DataFrame:
        selection = filters.select(tx, session.notes, by)
        evidence = read_evidence(tx, pattern_named(tx, pattern), selection, by, identify=True)
        return evidence.carrier_table(read_hits(tx, evidence.pattern.names, selection.studies))

    return session.read(read)


def compare_survival(
    session: Session, pattern: str, filters: Filters, by: str, endpoint: str, adjust: list[str]
) -> pd.DataFrame:
    from evotrail.analytics.survival.tables import supporters_against  # slow to import

    endpoint = endpoint.lower()

    def read(tx: Transaction) -> tuple[Evidence, Survivors]:
        selection = filters.select(tx, session.notes, by)
        evidence = read_evidence(tx, pattern_named(tx, pattern), selection, by, identify=True)
        cohorts.require_endpoint(endpoint, cohorts.clinical_columns(tx, selection.studies))
        return evidence, cohorts.read_survivors(tx, list(selection.studies), endpoint, adjust)

    evidence, cohort = session.read(read)
    people = evidence.people_by_outcome()
    # A carrier whose relation is unknown was sampled less well, and that goes with survival.
    if BEFORE in evidence.pattern.relations:
        label, outcomes = "reverse", ["reverse"]
    else:
        label, outcomes = "other relation", ["same_clone", "other_branch", "ordered"]
    others = {key for outcome in outcomes for key in people.get(outcome, [])}
    supporters = set(people.get("supporting", []))
    if neither := sum(map(len, people.values())) - len(others) - len(supporters):
        session.notes.inform(f"Left out: {plural(neither, 'carrier')} in neither group.")
    return supporters_against(cohort, supporters, others, label, endpoint, session.notes)


def pattern_named(tx: Transaction, written: str) -> Pattern:
    return parse_pattern(written, partial(driver_named, tx))


def read_evidence(
    tx: Transaction, pattern: Pattern, selection: Selection, by: str, identify: bool
) -> Evidence:
    """Without `identify`, its carriers' ids may be empty."""
    people = people_of(tx, selection)
    identify = identify or people.meeting is not None
    return Evidence(
        pattern,
        read_carriers(tx, pattern.names, selection, identify),
        people,
        count_assayed(tx, people, pattern.names),
        selection.unit_of(),
        by_study=by == Unit.STUDY,
    )


def warn_of_unlisted_panels(where: str, notes: Notes) -> None:
    notes.warn(
        "`assayed` may be too low: it leaves out patients whose panel has no gene list and"
        f" never showed one of these altered ({where}). `load --panel` gives the list."
    )


def warn_if_sampled(matrices: Matrices, notes: Notes) -> None:
    if matrices.estimated:
        notes.warn("Some patients have so many drivers that their chances, and so p, were sampled.")
