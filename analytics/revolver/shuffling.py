"""The fit of a cohort whose drivers were shuffled within each patient."""

from collections import Counter, defaultdict
from itertools import product

import numpy as np
from msgspec import structs

from evotrail.analytics.arrays import Ints
from evotrail.analytics.revolver.cohort import TreeCohort
from evotrail.analytics.revolver.expansion import DriverTree, Expanded, expand_all
from evotrail.analytics.revolver.selection import AllOptions, select
from evotrail.analytics.revolver.trajectories import GL, DriverTrees, NumberedEdge
from evotrail.model.alterations import SEGMENT_KINDS, Alteration
from evotrail.model.relations import Closure
from evotrail.model.settings import RevolverSettings
from evotrail.model.timing import has_segments


def count_observed(expanded: list[Expanded]) -> Counter[NumberedEdge]:
    """A transferred edge only repeats what other patients show, so it is no evidence."""
    return Counter(edge for patient in expanded for edge in patient.observed)


class ShuffledCohort:
    """Each hit of a recurrent driver is a slot. A shuffle deals a patient's drivers to its slots.

    The trees' edges between slots never change, so they are found once.
    """

    def __init__(self, cohort: TreeCohort, fitted: list[int], settings: RevolverSettings) -> None:
        self._settings = settings
        recurrent = cohort.recurrent(range(len(cohort.closures)), settings.min_patients)
        numbers = {cohort.names[number]: number for number in recurrent}
        drivers, owners, decks = [GL], [-1], [(-1, "")]  # of each slot; the first is the germline
        self._patients, self._unordered = [], []
        for member in fitted:
            closure, names = _in_slots(cohort.closures[member], numbers, len(drivers))
            slots = range(len(drivers), len(drivers) + len(names))
            trees = DriverTrees(closure, {str(slot): slot for slot in slots})
            self._patients.append(trees.options(frozenset(slots)))
            self._unordered.append(trees.unordered)
            drivers += [numbers[name] for name in names]
            owners += [member] * len(names)
            decks += [(member, _deck_of(name, closure)) for name in names]
        number = {deck: place for place, deck in enumerate(sorted(set(decks)))}
        self._drivers, self._decks = np.array(drivers), np.array([number[deck] for deck in decks])
        self._by_deck = np.argsort(self._decks, kind="stable")
        self._options = AllOptions.of(self._patients)
        self._anyone_hit_twice = len(set(zip(drivers, owners, strict=True))) < len(drivers)

    def shuffle(self, rng: np.random.Generator) -> Counter[NumberedEdge]:
        dealt = np.empty_like(self._drivers)
        dealt[self._by_deck] = self._drivers[np.lexsort((rng.random(len(dealt)), self._decks))]
        return self.observed_with(dealt, rng)

    def observed_with(self, dealt: Ints, rng: np.random.Generator) -> Counter[NumberedEdge]:
        """Selects the trees and transfers orders, with these drivers in the slots."""
        settings = self._settings
        selection = select(self._options_with(dealt), settings.alpha, settings.restarts, rng)
        driver = dealt.tolist()
        trees = [
            DriverTree(
                [tuple(sorted({driver[slot] for slot in clone})) for clone in patient.clones],
                patient.options[choice].parents,
                [(driver[a], driver[b]) for a, b in unordered],
            )
            for patient, choice, unordered in zip(
                self._patients, selection.choices, self._unordered, strict=True
            )
        ]
        return count_observed(expand_all(trees, selection.consensus, settings.published))

    def _options_with(self, dealt: Ints) -> AllOptions:
        options = self._options
        earlier, later = dealt[options.earlier], dealt[options.later]
        if not self._anyone_hit_twice:
            return options._replace(earlier=earlier, later=later)
        # A tree emits each edge once, and none from a driver to itself.
        size = int(dealt.max()) + 1
        codes = np.sort(((options.option * size + later) * size + earlier)[earlier != later])
        target, earlier = np.divmod(codes[np.diff(codes, prepend=-1) > 0], size)
        option, later = np.divmod(target, size)
        into = np.unique_counts(target).counts
        return options._replace(
            option=option, earlier=earlier, later=later, into=np.repeat(into, into)
        )


def _deck_of(name: str, closure: Closure) -> str:
    """An event from segments has its place by rule, so it trades only with its kind."""
    kind = Alteration.parse(name).kind
    return kind if kind in SEGMENT_KINDS and has_segments(closure.panels) else ""


def _in_slots(closure: Closure, recurrent: dict[str, int], first: int) -> tuple[Closure, list[str]]:
    """The closure with each hit named by its slot's number, and the driver in each slot."""
    names: list[str] = []
    slots_of = defaultdict(list)
    clones: list[list[str]] = [[] for _ in closure.clones]
    # By their drivers, so that neither the clones' ids nor the graph's order of them plays a part.
    contents = zip(map(sorted, closure.drivers), closure.clones, range(len(clones)), strict=True)
    for *_, place in sorted(contents):
        for name in sorted(closure.drivers[place]):
            if name in recurrent:
                slot = str(first + len(names))
                names.append(name)
                slots_of[name].append(slot)
                clones[place].append(slot)
    unordered = [pair for a, b in closure.unordered for pair in product(slots_of[a], slots_of[b])]
    return structs.replace(closure, drivers=clones, unordered=unordered), names
