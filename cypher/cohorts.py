"""What the methods read of studies' patients. A person in several of the studies comes once."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from textwrap import shorten
from typing import Any, NamedTuple

from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import TYPE_COLUMNS, Case, Orders, Panels, Survivors
from evotrail.model.errors import InputError, require
from evotrail.model.names import column_name, suggestion
from evotrail.model.relations import Closure, relate
from evotrail.model.schema import clinical_property, properties_of, reserved_names
from evotrail.model.selection import Key
from evotrail.model.timing import FROM_SEGMENTS, SEGMENTS_PANEL


def read_closures(
    tx: Transaction,
    studies: Collection[str],
    among: Collection[str] = (),
    members: Collection[Key] | None = None,
    keep_hypermutated: bool = False,
) -> list[Closure]:
    """Of all patients, or of `members`. One who counts in another study `among` is left out."""
    return tx.records(
        Closure,
        "studies/closures",
        studies=list(studies),
        among=list(among or studies),
        members=by_study(members),
        hypermutated=keep_hypermutated,
    )


def read_orders(
    tx: Transaction,
    studies: Collection[str],
    run: str | None = None,
    among: Collection[str] = (),
    published: bool = False,
    keep_hypermutated: bool = False,
    members: Collection[Key] | None = None,
) -> list[Orders]:
    """With a REVOLVER `run`, its selected trees stand for the patients' own evidence."""
    chosen: dict[str, Any] = {"studies": list(studies), "among": list(among or studies)}
    chosen["members"] = by_study(members)
    patients = tx.records(
        Orders, "studies/orders", published=published, hypermutated=keep_hypermutated, **chosen
    )
    if run:
        ranks = {
            (fit["study"], fit["patient"]): fit["rank"] for fit in tx.rows("show/fits", run=run)
        }
        trees = read_closures(tx, studies, keep_hypermutated=keep_hypermutated)
        closures = {(found.study, found.patient): found for found in trees}
        for patient in patients:
            key = (patient.study, patient.patient)
            if key in ranks and closures[key].weights:
                patient.relations = relate(closures[key], ranks[key] or 1)[0]
                patient.biopsy_hits, patient.is_biopsy = [], False
                patient.measured.order_weights = ""  # one tree has all the weight
    return patients


def read_survivors(
    tx: Transaction,
    studies: list[str],
    endpoint: str | None = None,
    columns: Sequence[str] = (),
    members: Collection[Key] | None = None,
) -> Survivors:
    """`columns` are clinical ones, as a user writes them."""
    known = clinical_columns(tx, studies) if columns else []
    columns = list(dict.fromkeys(find_column(column, known) for column in columns))
    outcome = [f"{endpoint}_months", f"{endpoint}_event"] if endpoint else ["", ""]
    require(set(outcome).isdisjoint(columns), "--adjust cannot name the endpoint itself.")
    cases = tx.records(
        Case,
        "studies/genotypes",
        studies=studies,
        columns=outcome + columns,
        type_columns=TYPE_COLUMNS,
        members=by_study(members),
    )
    return Survivors(studies, cases, read_panels(tx, studies), columns)


def by_study(members: Collection[Key] | None) -> dict[str, dict[str, bool]] | None:
    """As a query looks patients up. None is everyone."""
    ids: dict[str, dict[str, bool]] = defaultdict(dict)
    for study, patient in members or ():
        ids[study][patient] = True
    return None if members is None else dict(ids)


def hypermutated_people(tx: Transaction, studies: Collection[str]) -> dict[Key, list[str]]:
    """With their panels."""
    rows = tx.rows("evidence/hypermutated", studies=list(studies))
    return {(row["study"], row["patient"]): row["panels"] for row in rows}


class ArmEvents(NamedTuple):
    patients: list[tuple[str, str, list[str]]]  # study, patient with segments, and its events
    given: list[str]  # the arm events that some input itself calls drivers


def read_arm_events(tx: Transaction, studies: Collection[str]) -> ArmEvents:
    names = {"segments_panel": SEGMENTS_PANEL, "from_segments": FROM_SEGMENTS}
    rows = tx.rows("evidence/arm_events", studies=list(studies), **names)
    return ArmEvents(**rows[0]) if rows else ArmEvents([], [])


def read_panels(tx: Transaction, studies: Collection[str]) -> Panels:
    return {
        (study, row["name"]): row["covered"]
        for study in studies
        for row in tx.rows("studies/panels", study=study)
    }


def clinical_columns(
    tx: Transaction, studies: Collection[str], of_samples: bool = False
) -> list[str]:
    names = tx.row("studies/columns", studies=list(studies), of_samples=of_samples)["names"]
    return sorted(set(names) - (reserved_names() if of_samples else {*properties_of("Patient")}))


def column_named(tx: Transaction, studies: Collection[str], written: str) -> str:
    """Of patients or of samples."""
    column = clinical_property(written)
    if tx.row("studies/has_column", studies=list(studies), column=column):
        return column
    return find_column(written, clinical_columns(tx, studies, of_samples=True))


def endpoints_among(columns: Collection[str]) -> list[str]:
    names = (column.removesuffix("_event") for column in columns if column.endswith("_event"))
    return [name for name in names if f"{name}_months" in columns]


def require_endpoint(endpoint: str, columns: Collection[str]) -> None:
    known = [name.upper() for name in endpoints_among(columns)]
    hint = f"Choose {' or '.join(known)}." if known else "Add one with `load --clinical`."
    require(endpoint.upper() in known, f"No patient has the endpoint {endpoint.upper()}. {hint}")


def find_column(written: str, columns: list[str]) -> str:
    """A column whose name is reserved is found under its prefix."""
    name = column_name(written)
    column = name if name in columns else clinical_property(name)
    if column not in columns:
        known = shorten(", ".join(sorted(columns)), 300, placeholder=" …")
        hint = suggestion(name, columns) or (f" The columns are {known}." if columns else "")
        raise InputError(f"No patient has the column {name}.{hint}")
    return column
