"""Which of its studies' patients a run is about. It is kept among the run's parameters."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from evotrail.cypher import cohorts
from evotrail.cypher.labels import is_same_label, narrowed, read_labels
from evotrail.cypher.selection import select
from evotrail.cypher.transaction import Transaction
from evotrail.model.cancer_types import is_chosen
from evotrail.model.choices import Unit
from evotrail.model.cohorts import Survivors
from evotrail.model.selection import Key, Selection, parse_conditions
from evotrail.model.settings import takes_hypermutated

_KEYS = ("cancer_types", "where", "part", "selected_by")


def scope_in(parameters: Mapping[str, Any]) -> dict[str, Any]:
    return {key: parameters[key] for key in _KEYS if key in parameters}


def holds(members: Collection[Key] | None) -> Callable[[Key], bool]:
    return lambda key: members is None or key in members


def selection_of(
    tx: Transaction, studies: Collection[str], parameters: Mapping[str, Any]
) -> Selection:
    conditions = parse_conditions(parameters.get("where", []))
    selection = select(
        tx, list(studies), parameters.get("cancer_types", []), conditions, each_type=False
    )
    if "part" in parameters:
        by, label = parameters["part"]
        groups = read_labels(tx, selection.studies, by)
        chosen = [group for group in groups if is_same_label(group.label, label, by)]
        selection = narrowed(selection, groups, chosen)
    return selection._replace(keep_hypermutated=takes_hypermutated(parameters))


def members_of(
    tx: Transaction, studies: Collection[str], parameters: Mapping[str, Any]
) -> Collection[Key] | None:
    """None if the run takes all the patients of its studies."""
    if not scope_in(parameters):
        return None
    selection = selection_of(tx, studies, parameters)
    if selection.members is not None or selection.studies.keys() == set(studies):
        return selection.members
    return {key for group in read_labels(tx, selection.studies, "study") for key in group.people()}


def of_its_types(
    tx: Transaction, study: str, parameters: Mapping[str, Any]
) -> Collection[Key] | None:
    """Another study's patients of the run's cancer types. None if it has no such patient."""
    by, label = parameters.get("part", ("", ""))
    wanted = [label] if by == Unit.CANCER_TYPE else parameters.get("cancer_types", [])
    if not wanted:
        return None
    groups = read_labels(tx, select(tx, [study], [], []).studies, Unit.CANCER_TYPE, stated=True)
    chosen = (g for g in groups if any(is_chosen(g.label, g.stated, kind) for kind in wanted))
    return {key for group in chosen for key in group.people()} or None


def survivors_of(
    tx: Transaction,
    studies: list[str],
    parameters: Mapping[str, Any],
    endpoint: str | None,
    columns: Collection[str],
) -> Survivors:
    """The patients of these studies whom the run would take."""
    members = members_of(tx, studies, parameters)
    cohort = cohorts.read_survivors(tx, studies, endpoint, list(columns), members)
    return cohort if takes_hypermutated(parameters) else cohort.without_hypermutated()
