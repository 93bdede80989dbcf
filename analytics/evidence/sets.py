"""Patients in whom a set of drivers stands as one.

A set with more hits has an earlier first hit by chance alone. So there are two views of it. Counts
take its earliest hit, and tests take one hit that is drawn blind to its time.
"""

from collections.abc import Mapping, Sequence
from hashlib import blake2b

from msgspec import structs

from evotrail.model.relations import AFTER, APART, BEFORE, SAME, UNCERTAIN, Relations
from evotrail.model.selection import Related

Sets = Mapping[str, frozenset[str]]


def at_drawn_hits(patients: list[Related], sets: Sets) -> list[Related]:
    set_of = {member: name for name, members in sets.items() for member in members}
    return [_standing_for(patient, _hits_by_set(patient, set_of)) for patient in patients]


def at_earliest_hits(patients: list[Related], sets: Sets) -> list[Related]:
    set_of = {member: name for name, members in sets.items() for member in members}
    return [_at_earliest(patient, _hits_by_set(patient, set_of)) for patient in patients]


def _hits_by_set(patient: Related, set_of: Mapping[str, str]) -> dict[str, list[str]]:
    """Placed ones first, and otherwise in an order that only their names and the patient's fix."""

    def lot(name: str) -> tuple[bool, bytes]:
        digest = blake2b(f"{patient.patient}\0{name}".encode(), digest_size=8).digest()
        return name not in patient.relations.placed, digest

    hits: dict[str, list[str]] = {}
    for name in sorted(filter(set_of.__contains__, patient.drivers), key=lot):
        hits.setdefault(set_of[name], []).append(name)
    return hits


def _standing_for(patient: Related, hits: Mapping[str, Sequence[str]]) -> Related:
    """The first of each set's hits takes the set's name, and the others go."""
    others = {name for members in hits.values() for name in members[1:]}
    return patient.without(others).renamed({members[0]: name for name, members in hits.items()})


def _at_earliest(patient: Related, hits: dict[str, list[str]]) -> Related:
    relations = patient.relations
    place = {name: position for position, name in enumerate(relations.placed)}
    places = {name: [place[m] for m in members if m in place] for name, members in hits.items()}
    if all(len(found) < 2 for found in places.values()):
        return _standing_for(patient, hits)

    def lateness(name: str) -> tuple[bool, int]:
        if name not in place:
            return True, 0
        return False, sum(relations.at(other, place[name]) == BEFORE for other in place.values())

    joined = _standing_for(patient, {name: sorted(hits[name], key=lateness) for name in hits})
    groups = [places.get(name) or [place[name]] for name in joined.relations.placed]
    matrix = "".join(_relation(relations, a, b) for a in groups for b in groups)
    return structs.replace(
        joined,
        relations=Relations(joined.relations.placed, matrix),
        measured=structs.replace(joined.measured, order_weights=""),
    )


def _relation(relations: Relations, first: list[int], second: list[int]) -> str:
    """As between two drivers that are hit several times.

    In the chain A > B > C, the set of A and C comes before B:

    >>> _relation(Relations(list("ABC"), "=>>" + "<=>" + "<<="), [0, 2], [1])
    '>'
    """
    at = relations.at
    if len(first) == len(second) == 1:
        return at(first[0], second[0])

    def follows(hit: int, others: list[int]) -> bool:
        return any(at(other, hit) == BEFORE for other in others)

    if all(follows(hit, first) for hit in second):
        return BEFORE
    if all(follows(hit, second) for hit in first):
        return AFTER
    earliest = {hit for hit in first + second if not follows(hit, first + second)}
    if any(at(a, b) == SAME for a in earliest & {*first} for b in earliest & {*second}):
        return SAME
    return UNCERTAIN if any(at(a, b) == UNCERTAIN for a in first for b in second) else APART
