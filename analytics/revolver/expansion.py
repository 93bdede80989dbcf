"""Orders the drivers inside each clone by what the rest of the cohort shows."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import NamedTuple

from evotrail.analytics.revolver.trajectories import GL, NumberedEdge


class Expanded(NamedTuple):
    observed: set[NumberedEdge]
    transferred: set[NumberedEdge]


class _Inside(NamedTuple):
    edges: list[NumberedEdge]
    entries: tuple[int, ...]
    exits: tuple[int, ...]


class DriverTree(NamedTuple):
    clones: Sequence[tuple[int, ...]]  # the recurrent drivers of each
    parents: tuple[int, ...]  # of the clones, with -1 for the germline
    unordered: Collection[NumberedEdge] = ()  # what the patient's data cannot order


def expand_all(
    trees: Sequence[DriverTree], consensus: Mapping[NumberedEdge, int], published: bool
) -> list[Expanded]:
    """By default, an order is transferred only in the direction that more patients show."""
    has_shared_clone = any(len(clone) > 1 for tree in trees for clone in tree.clones)
    if has_shared_clone and not published:
        consensus = _majority_directions(trees, consensus)
    into: dict[int, dict[int, int]] = {}
    for (earlier, later), count in consensus.items():
        into.setdefault(later, {})[earlier] = count

    @cache
    def inside_of(clone: tuple[int, ...]) -> _Inside:
        return _order_inside(clone, into, keep_cycles=published)

    return [_expand(tree, list(map(inside_of, tree.clones))) for tree in trees]


def _majority_directions(
    trees: Sequence[DriverTree], consensus: Mapping[NumberedEdge, int]
) -> dict[NumberedEdge, int]:
    """The edges that outnumber their reverse, also when clones may lie between their ends."""
    orders = Counter(order for tree in trees for order in _orders_of(tree))
    return {
        (earlier, later): count
        for (earlier, later), count in consensus.items()
        if count > consensus.get((later, earlier), 0)
        and orders[earlier, later] > orders[later, earlier]
    }


def _orders_of(tree: DriverTree) -> set[NumberedEdge]:
    orders: set[NumberedEdge] = set()
    for clone, above in zip(tree.clones, tree.parents, strict=True):
        while above >= 0:
            orders.update(product(tree.clones[above], clone))
            above = tree.parents[above]
    return orders.difference(tree.unordered)


def _expand(tree: DriverTree, insides: list[_Inside]) -> Expanded:
    """One tree's edges between drivers.

    The trunk holds drivers 1 and 2, and its child holds 3. The cohort has 1 → 2 in five patients,
    so that edge is transferred. The germline, 0, then leads to 1 only, and 3 follows 2 only:

    >>> (found,) = expand_all([DriverTree([(1, 2), (3,)], (-1, 0))], {(1, 2): 5}, published=True)
    >>> sorted(found.observed), sorted(found.transferred)
    ([(0, 1), (2, 3)], [(1, 2)])
    """
    clones, parents, unordered = tree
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
        observed, transferred = observed | (transferred & ordered), transferred - ordered
    return Expanded(observed.difference(unordered), transferred)


def _order_inside(
    drivers: tuple[int, ...], into: dict[int, dict[int, int]], keep_cycles: bool
) -> _Inside:
    """`into` holds the consensus, by each edge's later driver and then its earlier."""
    parents = {}
    for later in into.keys() & drivers:
        counts = into[later]
        if known := counts.keys() & drivers:
            most = max(map(counts.__getitem__, known))
            parents[later] = [earlier for earlier in known if counts[earlier] == most]
    if not parents:
        return _Inside([], drivers, drivers)
    edges = [(earlier, later) for later, likeliest in parents.items() for earlier in likeliest]
    with_child = {earlier for earlier, _ in edges}
    if len(with_child & parents.keys()) > 1 and _has_cycle(parents):
        return _Inside(edges if keep_cycles else [], drivers, drivers)
    entries = tuple(driver for driver in drivers if driver not in parents)
    return _Inside(edges, entries, tuple(driver for driver in drivers if driver not in with_child))


def _has_cycle(parents: dict[int, list[int]]) -> bool:
    try:
        TopologicalSorter(parents).prepare()
    except CycleError:
        return True
    return False
