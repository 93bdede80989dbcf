"""Each patient's cancer type or clinical value, and the selections and units that these give."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from evotrail.cypher import cohorts
from evotrail.cypher.transaction import Transaction
from evotrail.model.cancer_types import code_of, is_chosen, type_of
from evotrail.model.choices import Unit
from evotrail.model.cohorts import TYPE_COLUMNS
from evotrail.model.errors import require
from evotrail.model.names import suggestion
from evotrail.model.selection import Key, Selection, part_named

UNKNOWN = "unknown"
MOST_UNITS = 1_000


class Labelled(NamedTuple):
    study: str
    label: str | None
    patients: list[str]
    stated: list[str | None]  # what their columns and their study say

    def people(self) -> list[Key]:
        return [(self.study, patient) for patient in self.patients]


def read_labels(tx: Transaction, studies: Mapping[str, str | None], by: str) -> list[Labelled]:
    """`by` is `cancer-type` or a column. Labels that differ only in spelling are made one."""
    is_type = by == Unit.CANCER_TYPE
    columns = TYPE_COLUMNS[::-1] if is_type else [by]
    found = [
        Labelled(
            row["study"],
            type_of(row["values"], studies[row["study"]]) if is_type else row["values"][0],
            row["patients"],
            [*row["values"], studies[row["study"]]],
        )
        for row in tx.rows("evidence/labels", studies=list(studies), columns=columns)
    ]
    key_of = _key_for(by)
    spelt: dict[str, str] = {}
    for label in filter(None, [*studies.values()] * is_type + sorted(f.label or "" for f in found)):
        spelt.setdefault(key_of(label), label)
    return [each._replace(label=each.label and spelt[key_of(each.label)]) for each in found]


def is_same_label(first: str | None, second: str, by: str) -> bool:
    return first is not None and _key_for(by)(first) == _key_for(by)(second)


def _key_for(by: str) -> Callable[[str], str]:
    return code_of if by == Unit.CANCER_TYPE else str.casefold


def of_types(tx: Transaction, selection: Selection, wanted: list[str], each: bool) -> Selection:
    """The patients of these cancer types, and of those within them. With `each`, none may lack."""
    of_study = selection.studies
    groups = read_labels(tx, of_study, Unit.CANCER_TYPE)
    known = sorted({*filter(None, of_study.values()), *(g.label for g in groups if g.label)})
    chosen = []
    for kind in wanted:
        found = [g for g in groups if is_chosen(g.label, g.stated, kind)]
        hint = suggestion(kind, known) or f" There are: {', '.join(known[:80]) or 'none'}."
        require(found or not each, f"No study has the cancer type {kind!r}.{hint}")
        chosen += found
    require(chosen, f"No patient of {', '.join(of_study)} is of the type {' or '.join(wanted)}.")
    return narrowed(selection, groups, chosen)


def narrowed(selection: Selection, groups: list[Labelled], chosen: list[Labelled]) -> Selection:
    """Whole studies need no list of their members, and so are quicker to ask about."""
    names = {group.study for group in chosen}
    studies = {name: kind for name, kind in selection.studies.items() if name in names}
    members = frozenset(key for group in chosen for key in group.people())
    if len(members) == sum(len(group.patients) for group in groups if group.study in names):
        return selection._replace(studies=studies)
    earlier = members if selection.members is None else selection.members
    return selection._replace(studies=studies, members=members & earlier)


def column_for(tx: Transaction, selection: Selection, by: str) -> str:
    """What --by names."""
    if by in list(Unit):
        return by
    return cohorts.find_column(by, [*cohorts.clinical_columns(tx, selection.studies), *Unit])


def in_units(tx: Transaction, selection: Selection, by: str) -> Selection:
    """With its units of replication: the studies, the cancer types, or a column's values."""
    if by == Unit.STUDY:
        return selection
    groups = read_labels(tx, selection.studies, column_for(tx, selection, by))
    if (members := selection.members) is not None:
        groups = [group for group in groups if not members.isdisjoint(group.people())]
    labels = {(group.study, group.label or UNKNOWN) for group in groups}
    require(len(labels) <= MOST_UNITS, f"--by {by} would give over {MOST_UNITS:,} units.")
    in_study = Counter(study for study, _ in labels)
    units, parts = {}, {}
    for group in groups:
        label, is_split = group.label or UNKNOWN, in_study[group.study] > 1
        part = part_named(group.study, label) if is_split else group.study
        units[part] = label
        if is_split:
            parts.update(dict.fromkeys(group.people(), part))
    return selection._replace(units=units, parts=parts)
