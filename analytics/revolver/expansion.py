"""Orders the drivers inside each clone by what the rest of the cohort shows."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from evotrail.analytics.revolver.trajectories import GL, NumberedEdge


class Expanded(NamedTuple):
    observed: set[NumberedEdge]
    transferred: set[NumberedEdge]


class _Inside(NamedTuple):
    edges: list[NumberedEdge]
    entries: tuple[int, ...]
    exits: tuple[int, ...]


def expand(
    clones: list[tuple[int, ...]], parents: tuple[int, ...], consensus: Mapping[NumberedEdge, int]
) -> Expanded:
    """One tree's edges between drivers. `parents` are of the clones, with -1 for the germline.

    The trunk holds drivers 1 and 2, and its child holds 3. The cohort has 1 → 2 in five patients,
    so that edge is transferred. The germline, 0, then leads to 1 only, and 3 follows 2 only:

    >>> found = expand([(1, 2), (3,)], (-1, 0), {(1, 2): 5})
    >>> sorted(found.observed), sorted(found.transferred)
    ([(0, 1), (2, 3)], [(1, 2)])
    """
    insides = [_order_inside(clone, consensus) for clone in clones]
    observed = {
        (earlier, later)
        for parent, inside in zip(parents, insides, strict=True)
        for earlier in (insides[parent].exits if parent >= 0 else (GL,))
        for later in inside.entries
        if earlier != later
    }
    transferred = {edge for inside in insides for edge in inside.edges} - observed
    # A driver hit twice can gain, inside one clone, an edge that the tree itself gives elsewhere.
    if transferred and sum(map(len, clones)) > len(set().union(*clones)):
        ordered = {
            (earlier, later)
            for parent, clone in zip(parents, clones, strict=True)
            if parent >= 0
            for earlier in clones[parent]
            for later in clone
        }
        return Expanded(observed | (transferred & ordered), transferred - ordered)
    return Expanded(observed, transferred)


def _order_inside(drivers: tuple[int, ...], consensus: Mapping[NumberedEdge, int]) -> _Inside:
    if len(drivers) == 1:
        return _Inside([], drivers, drivers)
    parents = {}
    for later in drivers:
        counts = [consensus.get((earlier, later), 0) for earlier in drivers]
        if most := max(counts):
            parents[later] = [d for d, count in zip(drivers, counts, strict=True) if count == most]
    edges = [(earlier, later) for later, likeliest in parents.items() for earlier in likeliest]
    with_child = {earlier for earlier, _ in edges}
    if len(with_child & parents.keys()) > 1 and _has_cycle(parents):
        return _Inside(edges, drivers, drivers)
    entries = tuple(driver for driver in drivers if driver not in parents)
    return _Inside(edges, entries, tuple(driver for driver in drivers if driver not in with_child))


def _has_cycle(parents: dict[int, list[int]]) -> bool:
    try:
        TopologicalSorter(parents).prepare()
    except CycleError:
        return True
    return False
