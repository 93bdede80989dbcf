"""Each patient's cancer type or clinical value, and the selections and units that these give."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from evotrail.cypher import cohorts
from evotrail.cypher.studies import stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.model.cancer_types import (
    cancers_of,
    code_of,
    is_chosen,
    is_in_oncotree,
    is_within,
    type_of,
)
from evotrail.model.choices import Unit
from evotrail.model.cohorts import TYPE_COLUMNS
from evotrail.model.errors import require
from evotrail.model.names import suggestion
from evotrail.model.notes import Notes
from evotrail.model.selection import ONE_POOL, Key, Selection, part_named

UNKNOWN = "unknown"
MOST_UNITS = 1_000


class Labelled(NamedTuple):
    study: str
    label: str | None
    patients: list[str]
    stated: list[str | None]  # what their study says of its type, and if asked their columns

    def people(self) -> list[Key]:
        return [(self.study, patient) for patient in self.patients]


def read_labels(
    tx: Transaction, studies: Mapping[str, str | None], by: str, stated: bool = False
) -> list[Labelled]:
    """`by` is `cancer-type` or a column. Labels that differ only in spelling are made one."""
    is_type = by == Unit.CANCER_TYPE
    columns = ["cancer_type" if is_type else by, *(TYPE_COLUMNS if stated else [])]
    found = [
        Labelled(study, label, patients, [*values, studies[study]])
        for row in tx.rows("evidence/labels", studies=list(studies), columns=columns)
        for study, (label, *values), patients in [row.values()]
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


def types_of_samples(tx: Transaction, studies: Collection[str]) -> list[Labelled]:
    """Of the patients whose samples differ in type, as when a relapse is of a higher grade."""
    rows = tx.rows("evidence/sample_types", studies=list(studies), columns=TYPE_COLUMNS[::-1])
    typed = ((row, type_of(row["stated"], None)) for row in rows)
    return [Labelled(row["study"], kind, row["patients"], []) for row, kind in typed if kind]


def of_types(tx: Transaction, selection: Selection, wanted: list[str], each: bool) -> Selection:
    """The patients of these cancer types, and of those within them. With `each`, none may lack."""
    of_study = selection.studies
    groups = read_labels(tx, of_study, Unit.CANCER_TYPE, not all(map(is_in_oncotree, wanted)))
    known = sorted({*filter(None, of_study.values()), *(g.label for g in groups if g.label)})
    by_sample, chosen = types_of_samples(tx, of_study), []
    for kind in wanted:
        found = [g for g in groups if is_chosen(g.label, g.stated, kind)]
        found += [g for g in by_sample if is_within(str(g.label), kind)]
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
    return cohorts.column_named(tx, selection.studies, by)


def read_cancers(tx: Transaction, selection: Selection) -> dict[Key | str, str]:
    """Empty if the selected patients' types are related. Else each one's cancer, or its study's."""
    stored = stored_studies(tx)
    types = {study: stored[study].cancer_types for study in selection.studies}
    cancer_of = cancers_of(kind for kinds in types.values() for kind in kinds)
    if len(set(cancer_of.values())) < 2:
        return {}
    with_members = {study for study, _ in selection.members or ()}
    type_by_key: dict[Key | str, str | None] = {}
    mixed: dict[str, str | None] = {}
    for study, kinds in types.items():
        if len(kinds) > 1:
            mixed[study] = None
        elif selection.members is None or study in with_members:
            type_by_key[study] = next(iter(kinds), None)
    for group in read_labels(tx, mixed, Unit.CANCER_TYPE) if mixed else ():
        type_by_key.update(dict.fromkeys(filter(selection.holds, group.people()), group.label))
    cancer_of = cancers_of(type_by_key.values())
    if len(set(cancer_of.values())) < 2:
        return {}
    return {key: cancer_of.get(kind or "", UNKNOWN) for key, kind in type_by_key.items()}


def _with_labels(selection: Selection, groups: list[Labelled], by: str, notes: Notes) -> Selection:
    """Those who lack a value are no group: they would pass for a replication, or a difference."""
    unlabelled = (key for group in groups if not group.label for key in group.people())
    lacking = Counter(study for study, _ in filter(selection.holds, unlabelled))
    if not lacking:
        return selection
    what, counts = (
        by.replace("-", " "),
        (f"{n:,} of {study}" for study, n in sorted(lacking.items())),
    )
    labelled = (key for group in groups if group.label for key in group.people())
    members = frozenset(filter(selection.holds, labelled))
    require(members, f"None of these patients has one {what}.")
    notes.warn(f"Left out, having no {what} or several: {', '.join(counts)}.")
    return selection._replace(members=members)


def in_units(
    tx: Transaction, selection: Selection, by: str, apart: bool, notes: Notes
) -> Selection:
    """With its units of replication: the studies, the cancer types, or a column's values.

    With `apart`, unrelated cancers have units of their own, which are never pooled.
    """
    by = column_for(tx, selection, by)
    cancers = read_cancers(tx, selection) if apart and by != Unit.CANCER_TYPE else {}
    if by == Unit.STUDY and not cancers:
        return selection
    people: dict[tuple[str, str, str], list[Key]] = defaultdict(list)  # by study, cancer and unit
    if by == Unit.STUDY:
        for key, cancer in cancers.items():
            study = key if isinstance(key, str) else key[0]
            people[study, cancer, study] += [] if isinstance(key, str) else [key]
    else:
        groups = read_labels(tx, selection.studies, by)
        selection = _with_labels(selection, groups, by, notes)
        for group in groups:
            for key in filter(selection.holds, group.people()):
                cancer = cancers.get(key) or cancers.get(group.study, ONE_POOL)
                people[group.study, cancer, str(group.label)].append(key)
        labels = {(study, label) for study, _, label in people}
        require(len(labels) <= MOST_UNITS, f"--by {by} would give over {MOST_UNITS:,} units.")
    in_study = Counter(study for study, *_ in people)
    units, parts, of_part = {}, {}, {}
    for (study, cancer, label), keys in people.items():
        part = study
        if in_study[study] > 1:
            part = part_named(study, cancer, label)
            parts.update(dict.fromkeys(keys, part))
        units[part], of_part[part] = label, cancer
    return selection._replace(units=units, parts=parts, cancers=of_part if cancers else {})
