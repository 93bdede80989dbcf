"""What is compared to find one person in two studies."""

import re
from hashlib import blake2b
from typing import NamedTuple

from msgspec import Struct

from evotrail.model.study import Patient

FINGERPRINT_PASSENGERS = 12
IMPLIED = "through a third study"
LEAST_POSITION = 1_000  # a smaller number in an id is a serial number
_NUCLEAR = re.compile(r"\d{1,2}|[XY]")


class Record(Struct, array_like=True):
    study: str
    id: str
    samples: list[str]
    drivers: list[str]
    fingerprint: list[int]
    orderable: bool
    hash: str

    def preference(self) -> tuple[bool, int, str]:
        """The least counts. It depends on neither load order nor the orders found."""
        return not self.orderable, -len(self.samples), self.study


class Link(NamedTuple):
    patient: str
    study: str  # whose record yields
    other: str
    evidence: str


class Ruling(NamedTuple):
    """The user's word on two studies' equal ids: on one of them, or on all."""

    patient: str | None
    same: bool


def fingerprint(patient: Patient) -> list[int]:
    """Hashes of the drivers' positions, and of a few passengers that any study would pick alike."""
    marks: dict[bool, set[str]] = {True: set(), False: set()}
    for variant in patient.variants:
        locus = variant.locus
        if locus and locus.position >= LEAST_POSITION and _NUCLEAR.fullmatch(locus.chromosome):
            # Sorted by their last digits, the first few are spread over the genome.
            marks[variant.driver].add(f"{str(locus.position)[::-1]}:{locus.chromosome}")
        elif variant.protein:
            marks[variant.driver].add(f"{variant.protein}:{variant.alteration}")
    chosen = marks[True].union(sorted(marks[False])[:FINGERPRINT_PASSENGERS])
    return sorted(int.from_bytes(blake2b(mark.encode(), digest_size=7).digest()) for mark in chosen)
