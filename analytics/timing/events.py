"""Adds the doubling and the arm events to a patient, and times them against its mutations."""

import numpy as np

from evotrail.analytics.timing.arms import SampleEvents, call_events
from evotrail.analytics.timing.copies import Weighed
from evotrail.analytics.timing.epochs import Clocks, TimedMutations, timing_of
from evotrail.model.alterations import DOUBLING_NAME, Alteration, Kind
from evotrail.model.chromosomes import ARMS
from evotrail.model.study import GERMLINE_PARENT, Clone, Patient, Study, Tree, Variant, digest_of
from evotrail.model.thresholds import CONFIRMED
from evotrail.model.timing import FROM_SEGMENTS, SEGMENTS_PANEL, Epoch, Slot, Timing

_EPOCHS = {Slot.BEFORE: Epoch.EARLY, Slot.AFTER: Epoch.LATE, Slot.TRUNK: Epoch.CLONAL}
_ALL_EVENTS = 1 + 3 * len(ARMS)


def add_events(patient: Patient, weighed: Weighed | None, study: Study) -> None:
    """Once the patient has its clones and trees. `weighed` is None if its segments do not fit."""
    calls = [call_events(sample) for sample in patient.samples]
    for sample, called in zip(patient.samples, calls, strict=True):
        if sample.doubled not in (None, called.doubled):
            study.note("samples whose stated doubling was overruled by their segments", sample.id)
        sample.doubled = called.doubled
        if sample.segments and called.baseline is None:
            study.note(
                "samples whose segments are too few to show gains, losses or a doubling, so that "
                "their epochs give no order; add --segments, or a WGD column",
                sample.id,
            )
    _add_panel(patient, calls, study)
    given = {variant.alteration for variant in patient.variants}
    names = sorted({name for called in calls for name in called.events} - given)
    slots = {name: _shared_slot(name, calls) for name in names}

    has_given_clones = not all(clone.derived for clone in patient.clones)
    if has_given_clones:
        study.note("patients whose clones came with the input, so that segments time nothing")
    if weighed is None or has_given_clones or patient.has_too_many_to_order():
        slots, weighed = dict.fromkeys(slots), None
    if patient.source == "presence" and any(slot is not None for slot in slots.values()):
        patient.clones = [Clone("1", (1.0,) * len(patient.samples), trunk=True, derived=True)]
        patient.trees = [Tree((GERMLINE_PARENT,), 1.0, 1.0)]
    trunk = next((clone.id for clone in patient.clones if clone.trunk), None)
    in_trunk = {name: slot for name, slot in slots.items() if slot is not None and trunk}
    if weighed is not None:
        _time(patient, TimedMutations(patient, weighed, trunk), in_trunk)

    for name in names:
        event = Variant(name, FROM_SEGMENTS, driver=True)
        if name in in_trunk:
            event.clone, event.ccf = trunk, (1.0,) * len(patient.samples)
            event.epoch = str(_EPOCHS.get(in_trunk[name], ""))
        patient.variants.append(event)
    if DOUBLING_NAME in names:
        study.note("patients with a doubled genome")


def _add_panel(patient: Patient, calls: list[SampleEvents], study: Study) -> None:
    if assayed := sorted(set().union(*(called.assayed for called in calls))):
        name = SEGMENTS_PANEL
        if len(assayed) < _ALL_EVENTS:
            name += f" for {len(assayed)} events ({digest_of(assayed)[:6]})"
        study.panels[name] = assayed
        patient.panels.append(name)


def _shared_slot(name: str, calls: list[SampleEvents]) -> Slot | None:
    """An event is in the trunk only if every cell of every sample has it."""
    slots = {called.events.get(name) for called in calls}
    if None in slots:
        return None
    return slots.pop() if len(slots) == 1 else Slot.TRUNK


def _time(patient: Patient, mutations: TimedMutations, in_trunk: dict[str, Slot]) -> None:
    kinds = {name: Alteration.parse(name).kind for name in in_trunk}
    gains = {name for name, kind in kinds.items() if kind is Kind.GAIN}
    clocks = Clocks(DOUBLING_NAME in in_trunk, gains)
    mutations.name_epochs()
    if not in_trunk:
        return
    patient.timings = mutations.driver_timings(clocks)
    for name, slot in in_trunk.items():
        alike = [other for event, other in in_trunk.items() if kinds[event] is kinds[name]]
        clock = DOUBLING_NAME if clocks.doubled else ""
        if name in gains:
            clock, slot, alike = name, Slot.CLOCK, [Slot.CLOCK]
        patient.timings[name] = [_event_timing(clock, slot, alike)]

    trunk = next(clone.id for clone in patient.clones if clone.trunk)
    placed = [hit for hit in patient.variants if hit.driver and hit.clone]
    later = {hit.alteration for hit in placed} - {h.alteration for h in placed if h.clone == trunk}
    subclonal = mutations.subclonal_chances()
    for name in later:
        chance = round(subclonal.get(name, 0), 3)
        if chance > CONFIRMED:
            patient.confirmed += [(event, name, chance) for event in in_trunk]
        else:
            patient.unordered += [(min(event, name), max(event, name)) for event in in_trunk]


def _event_timing(clock: str, slot: Slot, peers: list[Slot]) -> Timing:
    shares = np.bincount(peers, minlength=len(Slot)) / len(peers)
    chances = np.eye(len(Slot))[slot]
    return timing_of(clock, chances[Slot.BEFORE], chances[Slot.AFTER], chances, np.diag(shares))
