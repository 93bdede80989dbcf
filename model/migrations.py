"""The numbered changes of format. Graphs, backups and exports all go through them.

Each changes one patient's document: the patient as plain data, as an export holds it. A document
of an older format may fit none of today's classes, so a migration uses none of them.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

Document = dict[str, Any]


class Migration(NamedTuple):
    format: int  # that it leads to
    change: Callable[[Document], None]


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
    if with_copies and not is_table_of_counts:
        for clone in clones:
            clone["derived"] = True


MIGRATIONS = [Migration(2, _give_copies_one_meaning)]


def migrate_patient(patient: Document, written_in_format: int) -> None:
    for migration in MIGRATIONS:
        if migration.format > written_in_format:
            migration.change(patient)
