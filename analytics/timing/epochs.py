"""Each mutation's epoch, and each driver's timings beside those of its peers."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Floats
from evotrail.analytics.timing import multiplicity
from evotrail.analytics.timing.copies import Weighed
from evotrail.model.alterations import DOUBLING_NAME, Alteration, Kind
from evotrail.model.chromosomes import arm_of
from evotrail.model.study import Patient, Variant
from evotrail.model.thresholds import CONFIRMED
from evotrail.model.timing import Epoch, Slot, Timing

DECIMALS = 4
STATES_TOLD_APART = (4, 2)  # the most major and minor copies; peers with more count as these


class Clocks(NamedTuple):
    """What a patient's mutations can be timed against."""

    doubled: bool
    gains: set[str]  # the arms' gains that are in the trunk


class TimedMutations:
    def __init__(self, patient: Patient, weighed: Weighed, trunk: str | None) -> None:
        """Once the patient has its clones."""
        placed = np.array([variant.clone is not None for variant in weighed.variants], dtype=bool)
        self._patient = patient
        self._variants = [variant for variant in weighed.variants if variant.clone is not None]
        self._states, chances = weighed.states[placed], weighed.chances[placed]
        self._in_trunk = np.array([variant.clone == trunk for variant in self._variants], bool)
        self._is_passenger = np.array([not variant.driver for variant in self._variants], bool)
        self._slots = self._slots_of(chances)
        # In a doubled tumour, only a third copy shows that a mutation came before its arm's gain.
        self._by_third_copy = _within_trunk(self._slots)
        on_more = np.minimum(chances[:, multiplicity.ON_MORE], self._slots[:, Slot.BEFORE])
        self._by_third_copy[:, Slot.BEFORE] += on_more
        self._by_third_copy[:, Slot.TRUNK] -= on_more

    def _slots_of(self, chances: Floats) -> Floats:
        """(mutation, Slot), against the gain of its own segment."""
        on_one, on_two, on_more, in_subclone, wrong_clonal, wrong_subclonal = chances.T
        major, minor = self._states.T
        is_late = (major >= 2) & (minor != 1)  # else it may lie on an allele that was never gained
        slots = np.zeros((len(chances), len(Slot)))
        slots[:, Slot.BEFORE] = on_two + on_more
        slots[:, Slot.AFTER] = on_one * is_late
        slots[:, Slot.TRUNK] = on_one * ~is_late + wrong_clonal
        slots[:, Slot.SUBCLONE] = in_subclone + wrong_subclonal
        if len(self._patient.samples) > 1:  # only all samples together say what is in the trunk
            slots[:, Slot.TRUNK] += slots[:, Slot.SUBCLONE]
            slots[:, Slot.SUBCLONE] = 0
            slots[~self._in_trunk] = np.eye(len(Slot))[Slot.SUBCLONE]
        return slots

    def name_epochs(self) -> None:
        is_early = self._slots[:, Slot.BEFORE] > CONFIRMED
        is_late = _after(self._slots) > CONFIRMED
        is_late &= self._slots[:, Slot.AFTER] > 0
        choices = [Epoch.SUBCLONAL, Epoch.EARLY, Epoch.LATE]
        epochs = np.select([~self._in_trunk, is_early, is_late], choices, Epoch.CLONAL)
        for variant, epoch in zip(self._variants, epochs.tolist(), strict=True):
            variant.epoch = epoch

    def driver_timings(self, clocks: Clocks) -> dict[str, list[Timing]]:
        timings = {}
        for name, rows in self._driver_rows().items():
            views = [(DOUBLING_NAME, self._slots)] if clocks.doubled else []
            gains = {self._gain_under(row, clocks) for row in rows}
            if len(gains) == 1 and (gain := gains.pop()):
                views.append((gain, self._by_third_copy if clocks.doubled else self._slots))
            views = views or [("", _within_trunk(self._slots))]
            timings[name] = [self._timing(clock, slots, rows) for clock, slots in views]
        return timings

    def subclonal_chances(self) -> dict[str, float]:
        """For each timed driver: that all of its hits are subclonal."""
        chances = self._slots[:, Slot.SUBCLONE] * ~self._in_trunk
        return {name: float(chances[rows].min()) for name, rows in self._driver_rows().items()}

    def _driver_rows(self) -> dict[str, list[int]]:
        """Less a driver with a placed hit that has no time, or whose reads are not to be tested."""
        rows = defaultdict(list)
        for row in np.flatnonzero(~self._is_passenger).tolist():
            rows[self._variants[row].alteration].append(row)
        placed = [hit.alteration for hit in self._patient.variants if hit.driver and hit.clone]
        return {
            name: hits
            for name, hits in rows.items()
            if name in self._patient.readings and len(hits) == placed.count(name)
        }

    def _gain_under(self, row: int, clocks: Clocks) -> str | None:
        variant: Variant = self._variants[row]
        arm = variant.locus and arm_of(variant.locus)
        name = str(Alteration(Kind.GAIN, region=arm))
        is_gained = self._states[row].sum() > (4 if clocks.doubled else 2)
        return name if is_gained and name in clocks.gains else None

    def _timing(self, clock: str, slots: Floats, rows: list[int]) -> Timing:
        """The test takes the mean of a driver's hits: the earliest would make large genes early."""
        before = (slots[rows, Slot.BEFORE] * self._in_trunk[rows]).max()
        peers = [slots[self._peers_of(row)] for row in rows]
        moments = np.mean([peer.T @ peer / len(peer) for peer in peers], axis=0)
        return timing_of(
            clock, before, _after(slots[rows]).min(), slots[rows].mean(axis=0), moments
        )

    def _peers_of(self, row: int) -> Bools:
        states = np.minimum(self._states, STATES_TOLD_APART)
        peers: Bools = self._is_passenger & (states == states[row]).all(axis=1)
        peers[row] = True
        return peers


def timing_of(clock: str, before: float, after: float, chances: Floats, peers: Floats) -> Timing:
    return Timing(
        clock,
        round(float(before), 3),
        round(float(after), 3),
        tuple(np.abs(chances.round(DECIMALS)).tolist()),
        tuple(np.abs(peers.round(DECIMALS)).ravel().tolist()),
    )


def _after(slots: Floats) -> Floats:
    return np.asarray(slots[:, Slot.AFTER] + slots[:, Slot.SUBCLONE])


def _within_trunk(slots: Floats) -> Floats:
    """The same chances, for a mutation that has no clock."""
    folded = np.zeros_like(slots)
    folded[:, Slot.SUBCLONE] = slots[:, Slot.SUBCLONE]
    folded[:, Slot.TRUNK] = 1 - slots[:, Slot.SUBCLONE]
    return folded
