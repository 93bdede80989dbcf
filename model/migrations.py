"""The numbered changes of format. Graphs, backups and exports all go through them.

Each changes one patient's document: the patient as plain data, as an export holds it. A document
of an older format may fit none of today's classes, so a migration uses none of them. What it
removes of clones and trees is then built again by the present code.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from evotrail.model.genome import Locus
from evotrail.model.timing import FROM_SEGMENTS, other_panels

Document = dict[str, Any]


class Migration(NamedTuple):
    format: int  # that it leads to
    change: Callable[[Document], None]
    changes_runs: bool = False  # True: a graph also runs cypher/migration/format-N.cypher


def _give_copies_one_meaning(patient: Document) -> None:
    """In format 1, a missing `copies` meant "not assayed", and any `copies` "from a MAF"."""
    variants, clones = patient.get("variants", []), patient.get("clones", [])
    with_copies = [variant for variant in variants if variant.get("copies")]
    for variant in with_copies:
        by_sample = zip(patient["samples"], variant["copies"], strict=True)
        variant["unassayed_in"] = [sample["id"] for sample, copies in by_sample if copies is None]
        variant["copies"] = [max(filter(None, variant["copies"]))] * len(variant["copies"])

    # ASCETIC's table of read counts had copies too. It names no variant, and its clones are its
    # levels of CCF.
    levels = {clone["id"]: clone.get("ccf") for clone in clones}
    is_table_of_counts = patient["source"] == "ccf" and all(
        variant.get("alt_reads")
        and not (variant.get("variant") or variant.get("effect"))
        and levels.get(variant.get("clone"), variant.get("ccf")) == variant.get("ccf")
        for variant in with_copies
    )
    has_panel_of_maf = {"an unnamed assay", "exome"}.intersection(patient.get("panels", []))
    if with_copies and (has_panel_of_maf or not is_table_of_counts):
        for clone in clones:
            clone["derived"] = True


def _unbuild_from_reads(patient: Document) -> None:
    """Removes the clones that were made from reads or CCFs, so that they are built again."""
    variants, clones = patient.get("variants", []), patient.get("clones", [])
    levels = {clone["id"]: clone.get("ccf") for clone in clones}
    derived = patient["source"] == "reads" or any(clone.get("derived") for clone in clones)
    # ASCETIC's tables had a clone for each level of CCF, and a sample named as the patient.
    had_levels = (
        not derived
        and patient["source"] == "ccf"
        and patient.get("tree_score") != "given"
        and [sample["id"] for sample in patient.get("samples", [])] == [patient["id"]]
        and not any(variant.get("variant") for variant in variants)
        and all(levels.get(v.get("clone"), v.get("ccf")) == v.get("ccf") for v in variants)
    )
    if not (derived or had_levels):
        return
    for name in ("clones", "trees", "unordered", "tree_score", "proven"):
        patient.pop(name, None)
    for variant in variants:
        variant["clone"] = None
        variant["copies_stated"] = had_levels and bool(variant.get("copies"))
        if patient["source"] == "reads":
            variant["ccf"] = []
    for sample in patient["samples"]:
        sample["purity"] = sample["estimated_purity"] = None


def _unbuild_from_cells(patient: Document) -> None:
    """Removes the trees that took single cells' 0/1 calls at face value."""
    if patient.get("tree_score") == "mutual-information" and len(patient["samples"]) >= 20:
        for name in ("trees", "tree_score", "proven"):
            patient.pop(name, None)


def _unbuild_unsupported_orders(patient: Document) -> None:
    _unbuild_from_reads(patient)
    _unbuild_from_cells(patient)


def _leave_as_it_is(_: Document) -> None:
    """What is new is derived: whether it is hypermutated."""


def _is_in_missed_exon(variant: Document) -> bool:
    """Up to format 4, KMT2C's duplicated stretch ended short of it, in both builds."""
    locus = variant["alteration"] == "KMT2C" and Locus.in_id(variant.get("variant", ""))
    if not locus:
        return False
    return any(0 < locus.position - end <= 10_000 for end in (151_970_000, 152_273_000))


def _unbuild_mismapped_calls(patient: Document) -> None:
    """Removes the clones and the timing of a patient with a call in that exon."""
    variants, clones = patient.get("variants", []), patient.get("clones", [])
    is_derived = patient["source"] in ("reads", "ccf") and all(c.get("derived") for c in clones)
    if not (clones and is_derived and any(map(_is_in_missed_exon, variants))):
        return
    built = ("clones", "trees", "tree_score", "proven", "unordered", "confirmed", "timings")
    for name in (*built, "readings", "purity_weights"):
        patient.pop(name, None)
    patient["panels"] = other_panels(patient.get("panels", []))
    patient["variants"] = [hit for hit in variants if hit.get("variant") != FROM_SEGMENTS]
    for hit in patient["variants"]:
        hit |= {"clone": None, "epoch": ""} | ({"ccf": []} if patient["source"] == "reads" else {})
    for sample in patient["samples"]:
        sample["purity"] = sample["estimated_purity"] = sample["segments_fit"] = None


MIGRATIONS = [
    Migration(2, _give_copies_one_meaning),
    Migration(3, _unbuild_unsupported_orders, changes_runs=True),
    Migration(4, _leave_as_it_is, changes_runs=True),
    Migration(5, _unbuild_mismapped_calls, changes_runs=True),
]
PATIENTS_FORMAT = 4  # the last for which each patient must be built again


def migrate_patient(patient: Document, written_in_format: int) -> None:
    for migration in MIGRATIONS:
        if migration.format > written_in_format:
            migration.change(patient)
