"""The rules that every study obeys, whatever format it came from."""

import re
from collections import Counter
from collections.abc import Iterator
from math import isclose

from evotrail.model import limits
from evotrail.model.errors import Faults
from evotrail.model.names import name_fault
from evotrail.model.readings import MOST_COPIES, READING_FIELDS, WEIGHT_LETTERS, Traits
from evotrail.model.schema import properties_of
from evotrail.model.study import (
    GERMLINE_PARENT,
    Patient,
    Study,
)
from evotrail.model.timing import Slot


def check_study(study: Study, file: object) -> None:
    faults = Faults()
    if not study.patients:
        faults.add("it holds no patient", file)
    for name in _repeated([patient.id for patient in study.patients]):
        faults.add("the patient is listed twice", file, patient=name)
    checked: set[str] = set()
    for patient in study.patients:
        names = {variant.alteration for variant in patient.variants} - checked
        checked |= names
        found = [*_name_faults(patient, names), *_size_faults(patient)]
        found += [*_clone_faults(patient), *_tree_faults(patient), *_clinical_faults(patient)]
        found += [*_reading_faults(patient), *_timing_faults(patient)]
        found += [f"panel {name} is unknown" for name in patient.panels if name not in study.panels]
        for fault in found:
            faults.add(fault, file, patient=patient.id[:80])
    faults.refuse_if_any()


def is_forest(parents: tuple[int, ...]) -> bool:
    rooted = {GERMLINE_PARENT}
    for start in range(len(parents)):
        path: list[int] = []
        clone = start
        while clone not in rooted:
            if not 0 <= clone < len(parents) or len(path) > len(parents):
                return False
            path.append(clone)
            clone = parents[clone]
        rooted.update(path)
    return True


def _repeated(names: list[str]) -> list[str]:
    if len(set(names)) == len(names):
        return []
    return [name for name, count in Counter(names).items() if count > 1]


def _name_faults(patient: Patient, alterations: set[str]) -> Iterator[str]:
    named = {
        "patient": [patient.id],
        "sample": [sample.id for sample in patient.samples],
        "clone": [clone.id for clone in patient.clones],
        "alteration": sorted(alterations),
    }
    for what, names in named.items():
        for name in names:
            if fault := name_fault(name):
                yield f"the {what} name {name[:40]!r} {fault}"
        for name in _repeated(names):
            yield f"{what} {name} is listed twice"


def _size_faults(patient: Patient) -> Iterator[str]:
    with_drivers = {variant.clone for variant in patient.variants if variant.driver}
    closure_work = len(patient.trees) * len(with_drivers) * len(patient.clones)
    genotypes = [sample.cells for sample in patient.samples if sample.cells is not None]
    if genotypes and (min(genotypes) < 0 or not any(genotypes)):
        yield "its counts of cells must be from 0 up, and not all 0"
    for what, count, limit in (
        ("samples", len(patient.samples) - len(genotypes), limits.SAMPLES_PER_PATIENT),
        ("genotypes", len(genotypes), limits.GENOTYPES_PER_PATIENT),
        ("clones", len(patient.clones), limits.CLONES_PER_PATIENT),
        ("trees", len(patient.trees), limits.TREES_PER_PATIENT),
        ("trees × driver clones × clones", closure_work, limits.CLOSURE_STEPS),
    ):
        if count > limit:
            yield f"{count:,} {what} are more than the limit of {limit:,}"


def _clone_faults(patient: Patient) -> Iterator[str]:
    used = {variant.clone for variant in patient.variants}
    used.update(*patient.given_order)
    for name in sorted(filter(None, used - {clone.id for clone in patient.clones})):
        yield f"clone {name} is used but not listed"
    if sum(clone.trunk for clone in patient.clones) > 1:
        yield "more than one clone is the trunk"
    by_sample: set[tuple[float | None, ...]] = {clone.ccf for clone in patient.clones}
    for variant in patient.variants:
        by_sample.update((variant.ccf, variant.alt_reads, variant.ref_reads, variant.copies))
        by_sample.update((variant.major, variant.minor, variant.mutant_copies))
    if {len(values) for values in by_sample} - {0, len(patient.samples)}:
        yield "a list of values does not have one entry for each sample"


def _tree_faults(patient: Patient) -> Iterator[str]:
    for rank, tree in enumerate(patient.trees, 1):
        if len(tree.parents) != len(patient.clones) or not is_forest(tree.parents):
            yield f"tree {rank} does not give each clone one path from the germline"
    weights = [tree.weight for tree in patient.trees]
    if weights and (min(weights) < 0 or not isclose(sum(weights), 1)):
        yield "the trees' weights are not shares that sum to 1"


def _reading_faults(patient: Patient) -> Iterator[str]:
    samples, rest = divmod(len(patient.purity_weights), WEIGHT_LETTERS)
    if rest or not re.fullmatch("[A-Za-z0-9+/]*", patient.purity_weights):
        yield "its purity weights are damaged"
    for name, numbers in patient.readings.items():
        fits = samples and len(numbers) == samples * READING_FIELDS
        alt, depth, copies, traits = (numbers[n::READING_FIELDS] for n in range(READING_FIELDS))
        if not (
            fits
            and all(0 <= some <= every for some, every in zip(alt, depth, strict=True))
            and set(copies) <= set(range(MOST_COPIES + 1))
            and set(traits) <= set(range(2 ** len(Traits)))
        ):
            yield f"the reading of {name[:40]} is damaged"


def _timing_faults(patient: Patient) -> Iterator[str]:
    if not patient.timings:
        return
    trunks = {clone.id for clone in patient.clones if clone.trunk}
    placed = {hit.alteration for hit in patient.variants if hit.driver and hit.clone}
    in_trunk = {hit.alteration for hit in patient.variants if hit.driver and hit.clone in trunks}
    for name, timings in patient.timings.items():
        sizes = {(len(timing.chances), len(timing.peers)) for timing in timings}
        leads = any(timing.before or timing.clock == name for timing in timings)
        fits = sizes == {(len(Slot), len(Slot) ** 2)} and len(timings) <= 2
        if not (fits and name in (in_trunk if leads else placed)):
            yield f"the timing of {name[:40]} is damaged"


def _clinical_faults(patient: Patient) -> Iterator[str]:
    taken = patient.clinical.keys() & properties_of("Patient")
    taken.update(*(sample.clinical.keys() & properties_of("Sample") for sample in patient.samples))
    for name in sorted(taken):
        yield f"the clinical value {name} has the name of one of the graph's own properties"
