"""A patient's clones, from variants that name them: their CCFs and the trunk."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import median

from evotrail.model.errors import InputError
from evotrail.model.names import natural_order
from evotrail.model.study import Clone, Fractions, Patient, SummaryRow, Variant

ABSENT = 0.01  # a clone at or below this CCF is not in the sample
AGREEMENT = 0.1  # CCFs this close in every sample cannot tell two trunks apart


def gather_clones(patient: Patient, marked: Collection[str] = ()) -> list[SummaryRow]:
    """Fills in `patient.clones`. `marked` holds the clones that the input calls clonal."""
    clones = clones_of(patient.variants)
    notes = []
    if unseen := {clone.id for clone in clones if clone.ccf and not any(clone.ccf)}:
        clones = [clone for clone in clones if clone.id not in unseen]
        for variant in patient.variants:
            if variant.clone in unseen:
                variant.clone = None
                detail = f"{patient.id}: {variant.alteration}"
                notes.append(
                    SummaryRow("variants unplaced, as their clone is in no sample", detail)
                )
    trunks = [clone for clone in clones if clone.id in marked] or _highest_everywhere(clones)
    if len(trunks) > 1:
        names = " and ".join(clone.id for clone in trunks)
        if marked:
            _require_agreement(trunks, names, patient)
        merged = {clone.id for clone in trunks}
        for variant in patient.variants:
            if variant.clone in merged:
                variant.clone = trunks[0].id
        clones = clones_of(patient.variants)
        notes.append(
            SummaryRow("trunks merged, as their CCFs agree", f"{patient.id}: clones {names}")
        )
    for clone in clones:
        clone.trunk = bool(trunks) and clone.id == trunks[0].id
    patient.clones = clones
    return notes


def clones_of(variants: Sequence[Variant]) -> list[Clone]:
    members = defaultdict(list)
    for variant in variants:
        if variant.clone is not None:
            members[variant.clone].append(variant.ccf)
    return [Clone(name, _medians(members[name])) for name in sorted(members, key=natural_order)]


def _medians(rows: list[Fractions]) -> Fractions:
    if len(rows) == 1:
        return rows[0]
    columns = ([v for v in column if v is not None] for column in zip(*rows, strict=True))
    return tuple(median(column) if column else None for column in columns)


def _highest_everywhere(clones: list[Clone]) -> list[Clone]:
    """The clone that is highest in every sample, or those that only noise keeps from it."""
    tops = {}
    for sample, column in enumerate(zip(*(clone.ccf for clone in clones), strict=True)):
        known = [value for value in column if value is not None]
        if known:
            tops[sample] = max(known)

    def within(margin: float) -> list[Clone]:
        return [
            clone
            for clone in clones
            if all(0 < (clone.ccf[sample] or 0) >= top - margin for sample, top in tops.items())
        ]

    return within(0) or within(AGREEMENT)


def _require_agreement(trunks: list[Clone], names: str, patient: Patient) -> None:
    for position, sample in enumerate(patient.samples):
        known = [value for clone in trunks if (value := clone.ccf[position]) is not None]
        if known and max(known) - min(known) > AGREEMENT + 1e-9:
            raise InputError(
                f"clones {names} are marked clonal, but their CCFs in sample {sample.id} run from "
                f"{min(known):g} to {max(known):g}; mark only the trunk"
            )
