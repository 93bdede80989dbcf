"""A patient as the parameters of the queries that store it."""

from collections import defaultdict
from functools import lru_cache
from math import fsum, nan
from typing import Any

from msgspec import structs

from evotrail.model.alterations import Alteration
from evotrail.model.genome import Segment
from evotrail.model.people import fingerprint
from evotrail.model.readings import reading_as_text
from evotrail.model.relations import Closure, order_weights, relate, split_trunk
from evotrail.model.study import (
    GERMLINE_PARENT,
    Fractions,
    Patient,
    Sample,
    Variant,
    patient_digest,
)
from evotrail.model.timing import Epoch, other_panels, timings_as_text

_EARLIEST_FIRST = (Epoch.EARLY, Epoch.CLONAL, Epoch.LATE, Epoch.SUBCLONAL)


def patient_row(
    patient: Patient, study: str, alterations: dict[str, int], with_passengers: bool
) -> dict[str, Any]:
    """`alterations` gives each name's place in the batch's list of alterations."""
    hits: dict[tuple[str | None, bool], list[Any]] = defaultdict(list)
    driver_hits = defaultdict(list)
    for variant in (v for v in patient.variants if v.driver or with_passengers):
        hits[variant.clone, variant.driver].append((alterations[variant.alteration], _hit(variant)))
        if variant.driver:
            driver_hits[variant.alteration].append(variant)
    trunk = next((clone.id for clone in patient.clones if clone.trunk), None)
    unordered = defaultdict(list)
    for a, b in patient.unordered:
        unordered[a].append(b)
        unordered[b].append(a)
    confirmed = defaultdict(list)
    for earlier, later, posterior in patient.confirmed:
        confirmed[earlier].append((later, posterior))
    place = {clone.id: position for position, clone in enumerate(patient.clones)}

    def driver(name: str) -> dict[str, Any]:
        properties = _driver(driver_hits[name], trunk, patient)
        if name in unordered:
            properties["unordered"] = unordered[name]
        if name in patient.readings:
            properties["reading"] = reading_as_text(patient.readings[name])
        if name in patient.timings:
            properties["timing"] = timings_as_text(patient.timings[name])
        if name in confirmed:
            properties["precedes"], properties["posteriors"] = zip(*confirmed[name], strict=True)
        return properties

    return {
        "properties": patient.clinical
        | {
            "study": study,
            "id": patient.id,
            "samples": [sample.id for sample in patient.samples],
            "duplicate": False,
            "hypermutated": patient.hypermutated,
            "single_biopsy": len(patient.samples) == 1,
            "sequenced": bool(other_panels(patient.panels)),
            "fingerprint": fingerprint(patient) or None,
            "source": patient.source,
            "tree_score": patient.tree_score or None,
            "trees_proven": patient.proven,
            "purity_weights": patient.purity_weights or None,
            "hash": patient_digest(patient),
        },
        "samples": [
            (_sample(sample), list(map(_segment, sample.segments))) for sample in patient.samples
        ],
        "trees": [(rank, t.score, t.weight) for rank, t in enumerate(patient.trees, 1)],
        "drivers": [(alterations[name], driver(name)) for name in driver_hits],
        "unplaced": hits[None, True] + hits[None, False],
        "clones": [
            {
                "properties": {
                    "id": clone.id,
                    "ccf": _floats(clone.ccf),
                    "trunk": clone.trunk,
                    "derived": clone.derived or None,
                },
                "drivers": hits[clone.id, True],
                "passengers": hits[clone.id, False],
            }
            for clone in patient.clones
        ],
        "edges": _edges(patient),
        "given": [(place[earlier], place[later]) for earlier, later in patient.given_order],
    }


def passenger_rows(patient: Patient) -> list[tuple[str, str | None, dict[str, Any]]]:
    return [(v.alteration, v.clone, _hit(v)) for v in patient.variants if not v.driver]


def alteration_row(name: str) -> dict[str, Any]:
    meaning = Alteration.parse(name)
    return {"name": name, "kind": str(meaning.kind), "region": meaning.region, "gene": meaning.gene}


def closure_of(patient: Patient, study: str, ancestry: list[Any]) -> Closure:
    """With the ancestry that the graph has just computed. Only REVOLVER needs the twins."""
    if patient.has_too_many_to_order():
        return Closure(study, patient.id, [], [], [], [], [], [])
    drivers = defaultdict(list)
    for variant in patient.variants:
        if variant.driver and variant.clone is not None:
            drivers[variant.clone].append(variant.alteration)
    unordered = patient.unordered + [(second, first) for first, second in patient.unordered]
    weights = [tree.weight for tree in patient.trees]
    confirmed = patient.confirmed if patient.purity_weights else None
    clones, hits = list(drivers), list(drivers.values())
    closure = Closure(study, patient.id, weights, clones, hits, ancestry, [], unordered, confirmed)
    if patient.timings:
        closure.trunk = next((clone.id for clone in patient.clones if clone.trunk), None)
        closure.timings = [(name, timings_as_text(of)) for name, of in patient.timings.items()]
    return closure


def relation_rows(closures: dict[str, Closure]) -> dict[str, Any]:
    """The parameters of studies/relations.cypher, from each patient node's closure."""
    patients, holders = [], defaultdict(list)
    for node, whole in closures.items():
        closure = split_trunk(whole)
        by_copies = set(closure.by_copies)
        relations, supports = relate(closure)
        places = {name: place for place, name in enumerate(relations.placed)}
        weights = order_weights(closure, relations.placed) or None
        stored = {"placed": relations.placed, "relations": relations.matrix}
        patients.append(
            {"node": node, "properties": stored | {"order_weights": weights}, "places": places}
        )
        for order, support in supports.items():
            holders[order].append((node, support, order in by_copies))
    orders = [
        {"before": before, "after": after, "holders": nodes}
        for (before, after), nodes in holders.items()
    ]
    return {"patients": patients, "orders": orders}


def _sample(sample: Sample) -> dict[str, Any]:
    ours = structs.asdict(sample)
    del ours["clinical"], ours["segments"]
    return sample.clinical | ours


def _floats(values: Fractions) -> Fractions | None:
    """Neo4j's lists cannot hold null, so a missing value is NaN."""
    if None in values:
        return tuple(nan if value is None else value for value in values)
    return values or None


@lru_cache(maxsize=65_536)
def _counts(values: Fractions) -> Fractions | None:
    """Whole numbers take half the room of floats, and so less time to store."""
    if None in values:
        return _floats(values)
    return tuple(int(value) for value in values if value is not None)


def _segment(segment: Segment) -> tuple[object, ...]:
    return segment[:3] + _state(*segment[3:])


@lru_cache(maxsize=65_536)
def _state(*fields: Any) -> tuple[object, ...]:
    *numbers, is_subclonal = fields
    whole = (
        int(number) if number is not None and number % 1 == 0 else number for number in numbers
    )
    return *whole, is_subclonal or None


def _hit(variant: Variant) -> dict[str, Any]:
    hit: dict[str, Any] = {}
    if variant.variant:
        hit["variant"] = variant.variant
    if variant.ccf:
        hit["ccf"] = _floats(variant.ccf)
    if variant.alt_reads:
        hit["alt_reads"], hit["ref_reads"] = variant.alt_reads, variant.ref_reads
    if variant.copies:
        hit["copies"] = variant.copies
    if variant.copies_stated:
        hit["copies_stated"] = True
    if variant.major:
        hit["major"], hit["minor"] = _counts(variant.major), _counts(variant.minor)
    if variant.mutant_copies:
        hit["mutant_copies"] = _counts(variant.mutant_copies)
    if variant.epoch:
        hit["epoch"] = variant.epoch
    if variant.effect:
        hit["effect"] = variant.effect
    if variant.protein:
        hit["protein"] = variant.protein
    if variant.original:
        hit["original"] = variant.original
    if variant.seen_in:
        hit["seen_in"] = variant.seen_in
    if variant.unassayed_in:
        hit["unassayed_in"] = variant.unassayed_in
    if variant.clone is None:
        hit["driver"] = variant.driver
    return hit


def _driver(variants: list[Variant], trunk: str | None, patient: Patient) -> dict[str, Any]:
    clones = {variant.clone for variant in variants} - {None}
    known = clones and patient.source != "graph"
    epochs = {variant.epoch for variant in variants}
    return {
        "epoch": next((str(epoch) for epoch in _EARLIEST_FIRST if epoch in epochs), None),
        "variants": [variant.variant or variant.alteration for variant in variants],
        "clonal": trunk in clones if known else None,
    }


def _edges(patient: Patient) -> list[dict[str, Any]]:
    ranks = defaultdict(list)
    for rank, tree in enumerate(patient.trees, 1):
        for child_and_parent in enumerate(tree.parents):
            ranks[child_and_parent].append(rank)
    weights = [0, *(tree.weight for tree in patient.trees)]
    return [
        {
            "parent": parent,
            "child": child,
            "trees": trees,
            "support": round(fsum(map(weights.__getitem__, trees)), 12),
        }
        for (child, parent), trees in ranks.items()
        if parent != GERMLINE_PARENT
    ]
