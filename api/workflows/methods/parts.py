"""How --by divides the selected patients into the parts of a run."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from evotrail.cypher.labels import Labelled, column_for, read_labels
from evotrail.cypher.transaction import Transaction
from evotrail.model.choices import Unit
from evotrail.model.cohorts import TYPE_COLUMNS
from evotrail.model.errors import require
from evotrail.model.notes import Notes
from evotrail.workflows.methods.scope import selection_of

FEWEST_IN_PART = 50  # where it is only some of a study's patients


class Part(NamedTuple):
    studies: list[str]
    scope: dict[str, Any]


def parts_of(
    tx: Transaction, studies: list[str], scope: dict[str, Any], by: str, notes: Notes
) -> dict[str, Part]:
    """By their labels. With no `studies`, all that are loaded are taken."""
    selection = selection_of(tx, studies, scope)
    if by == Unit.STUDY:
        return {study: Part([study], scope) for study in selection.studies}
    by = column_for(tx, selection, by)
    groups = read_labels(tx, selection.studies, by, stated=True)
    _require_labels(groups, by)
    in_study = Counter(study for study, _ in {(group.study, group.label) for group in groups})
    sizes: dict[str | None, Counter[str]] = defaultdict(Counter)
    for group in groups:
        if size := sum(map(selection.holds, group.people())):
            sizes[group.label][group.study] += size
    if unlabelled := sizes.pop(None, Counter()).total():
        notes.warn(f"Left out, having no {by.replace('-', ' ')}: {unlabelled:,}.")

    columns = {*scope.get("selected_by", []), *(TYPE_COLUMNS if by == Unit.CANCER_TYPE else [by])}
    parts, small = {}, []
    for label in sorted(filter(None, sizes)):
        part = Part(sorted(sizes[label]), scope)
        if any(in_study[study] > 1 for study in part.studies):
            if sizes[label].total() < FEWEST_IN_PART:
                small.append(label)
                continue
            chosen = {"part": [str(by), label], "selected_by": sorted(columns)}
            part = part._replace(scope=scope | chosen)
        elif by != Unit.CANCER_TYPE or any(any(g.stated[:-1]) for g in groups if g.label == label):
            part = part._replace(scope=scope | {"selected_by": sorted(columns)})
        parts[label] = part
    require(parts, f"No {by} has {FEWEST_IN_PART} patients. Choose one with --where.")
    if small:
        notes.inform(f"Left out, having under {FEWEST_IN_PART} patients: {', '.join(small)}.")
    return parts


def _require_labels(groups: list[Labelled], by: str) -> None:
    labelled = {group.study for group in groups if group.label}
    for study in sorted({group.study for group in groups} - labelled):
        require(
            by != Unit.CANCER_TYPE,
            f"Study {study!r} has no cancer type. Load it with --cancer-type.",
        )
