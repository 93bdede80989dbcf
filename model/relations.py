"""How two drivers of one patient stand to each other. This is the one definition of "before"."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, reduce
from itertools import combinations, product
from operator import and_, or_
from typing import NamedTuple

from msgspec import Struct, structs

from evotrail.model.thresholds import CONFIRMED, MAJORITY
from evotrail.model.timing import timed_orders

BEFORE, AFTER, SAME, APART, UNCERTAIN = "><=|?"

WEIGHT_ZERO, WEIGHT_STEPS = "0", 64  # a weight is stored as the letter so many steps after zero

Order = tuple[str, str]  # the earlier driver, and the later


class Relations(Struct, array_like=True, frozen=True):
    """A patient's placed drivers, and the matrix of their relations, row by row."""

    placed: list[str]
    matrix: str

    def at(self, first: int, second: int) -> str:
        """By position in `placed`."""
        return self.matrix[first * len(self.placed) + second]

    def among(self, names: Sequence[str]) -> list[list[str]]:
        """The matrix of some of the placed drivers."""
        places = [self.placed.index(name) for name in names]
        return [[self.at(first, second) for second in places] for first in places]

    def after(self, name: str) -> list[str]:
        """The drivers that come after this one."""
        if name not in self.placed:
            return []
        row = self.placed.index(name)
        return [later for place, later in enumerate(self.placed) if self.at(row, place) == BEFORE]

    def orders(self) -> Iterator[Order]:
        for cell, relation in enumerate(self.matrix):
            if relation == BEFORE:
                earlier, later = divmod(cell, len(self.placed))
                yield self.placed[earlier], self.placed[later]


class Closure(Struct):
    """A patient's candidate trees, reduced to the clones that hold drivers."""

    study: str
    patient: str
    weights: list[float]  # of the trees, by rank; an order graph has none
    clones: list[str]
    drivers: list[list[str]]  # of each clone
    ancestry: list[tuple[str, str, list[int]]]  # ancestor, descendant, ranks of the trees
    twins: list[tuple[str, str]]  # subclones whose CCFs are equal in every sample
    unordered: list[Order]  # drivers that read counts cannot order, both ways round
    confirmed: list[tuple[str, str, float]] | None = None  # by reads; None: the clones were given
    panels: list[str] = []
    trunk: str | None = None  # where there are timings
    timings: list[tuple[str, str]] = []  # by driver, as text
    by_copies: list[Order] = []  # once the trunk is split: the orders that only the timings give

    def without(self, names: Collection[str]) -> "Closure":
        return structs.replace(
            self,
            drivers=[[name for name in clone if name not in names] for clone in self.drivers],
            unordered=[(a, b) for a, b in self.unordered if a not in names and b not in names],
            timings=[(name, text) for name, text in self.timings if name not in names],
        )


def split_trunk(closure: Closure) -> Closure:
    """Makes a chain of clones of the trunk, so that timed orders are orders like any other.

    A came before the doubling and B after it. C has no known time, so it stays beside A, and is
    unordered against the other two:

    >>> from evotrail.model.timing import Timing, timings_as_text
    >>> chances = {"A": (0.9, 0), "WGD": (0, 0), "B": (0, 0.8)}
    >>> timings = [(n, timings_as_text([Timing("WGD", *chances[n], (), ())])) for n in chances]
    >>> closure = Closure("s", "P", [1], ["1"], [[*chances, "C"]], [], [], [], [], [], "1", timings)
    >>> split_trunk(closure).drivers
    [['A', 'C'], ['WGD'], ['B']]
    >>> relate(closure)[0].among(["A", "C", "WGD", "B"])[1]
    ['=', '=', '?', '?']
    """
    timed = timed_orders(closure.timings)
    if not timed or closure.trunk is None:
        return closure
    place = closure.clones.index(closure.trunk)
    layers = _layers(closure.drivers[place], timed)
    links = [f"{closure.trunk}/{depth}" for depth in range(len(layers))]
    every_tree = list(range(1, len(closure.weights) + 1))
    ancestry = [(above, below, every_tree) for above, below in combinations(links, 2)]
    for above, below, ranks in closure.ancestry:
        ancestry += [
            (link, below, ranks) for link in (links if above == closure.trunk else [above])
        ]

    across = (pair for upper, lower in combinations(layers, 2) for pair in product(upper, lower))
    unordered = {*closure.unordered, *(both for pair in across for both in (pair, pair[::-1]))}
    unordered.difference_update(timed, (order[::-1] for order in timed))
    confirmed = closure.confirmed or []
    by_copies = sorted(timed.keys() - {(a, b) for a, b, _ in confirmed})
    return structs.replace(
        closure,
        clones=[*closure.clones[:place], *links, *closure.clones[place + 1 :]],
        drivers=[*closure.drivers[:place], *layers, *closure.drivers[place + 1 :]],
        ancestry=ancestry,
        twins=[
            (a, link) for a, b in closure.twins for link in (links if b == closure.trunk else [b])
        ],
        unordered=sorted(unordered),
        confirmed=confirmed + [(*order, timed[order]) for order in by_copies],
        timings=[],
        by_copies=by_copies,
    )


def _layers(drivers: list[str], orders: Collection[Order]) -> list[list[str]]:
    """First those that follow no other, then those that follow only these, and so on."""
    layers = []
    while drivers:
        left = set(drivers)
        following = {later for earlier, later in orders if earlier in left}
        layers.append([name for name in drivers if name not in following] or drivers)
        drivers = [name for name in drivers if name not in layers[-1]]
    return layers


class _Alike(NamedTuple):
    """Drivers that are alike in both fields stand alike to all others, and are compared once."""

    clones: frozenset[str]
    unordered: frozenset[str]


def relate(closure: Closure, rank: int | None = None) -> tuple[Relations, dict[Order, float]]:
    """The relations that hold more than half of the trees' weight, and each order's weight.

    With `rank`, that tree has all the weight. Here B is hit twice, and both hits lie below A.
    C is below A only in the lighter tree:

    >>> ancestry = [("1", "2", [1, 2]), ("1", "3", [1, 2]), ("1", "4", [2])]
    >>> drivers = [["A"], ["B"], ["B"], ["C"]]
    >>> closure = Closure("s", "P", [0.75, 0.25], list("1234"), drivers, ancestry, [], [])
    >>> relate(closure)
    (Relations(placed=['A', 'B', 'C'], matrix='=>|<=|||='), {('A', 'B'): 1.0})
    >>> relate(closure, rank=2)[1]
    {('A', 'B'): 1.0, ('A', 'C'): 1.0}
    """
    closure = split_trunk(closure)
    trees = _TreeSets(closure, rank)
    groups = _group_alike(closure)
    rows = []
    supports: dict[Order, float] = {}
    for first, first_names in groups.items():
        row = ""
        for second, second_names in groups.items():
            relation, support = trees.relation(first.clones, second.clones)
            if relation != SAME and second_names[0] in first.unordered:
                relation = UNCERTAIN  # reads overrule the clones
            if relation == BEFORE:
                supports |= {(a, b): support for a in first_names for b in second_names}
            row += relation * len(second_names)
        rows.append(row * len(first_names))
    placed = [name for names in groups.values() for name in names]
    relations = Relations(placed, "".join(rows))
    if closure.confirmed is None:
        return relations, supports
    return _only_confirmed(relations, supports, closure.confirmed)


def order_weights(closure: Closure, placed: list[str]) -> str:
    """For each cell of the matrix, the weight of the trees with that order, as one letter.

    It is empty where every weight is 0 or 1, as the matrix then says as much.

    >>> ancestry = [("1", "2", [1])]
    >>> order_weights(Closure("s", "P", [0.75, 0.25], ["1", "2"], [["A"], ["B"]], ancestry, [], []),
    ...               ["A", "B"])
    '0`00'
    """
    if len(closure.weights) < 2:
        return ""
    closure = split_trunk(closure)
    trees = _TreeSets(closure, None)
    clones_of = {name: key.clones for key, names in _group_alike(closure).items() for name in names}
    allowed = None if closure.confirmed is None else {(a, b) for a, b, _ in closure.confirmed}

    @cache
    def steps(earlier: frozenset[str], later: frozenset[str]) -> int:
        return round(WEIGHT_STEPS * trees.weight_before(earlier, later))

    cells = [
        steps(clones_of[a], clones_of[b]) if allowed is None or (a, b) in allowed else 0
        for a in placed
        for b in placed
    ]
    if {0, WEIGHT_STEPS}.issuperset(cells):
        return ""
    return "".join([chr(ord(WEIGHT_ZERO) + cell) for cell in cells])


def _only_confirmed(
    relations: Relations, supports: dict[Order, float], confirmed: list[tuple[str, str, float]]
) -> tuple[Relations, dict[Order, float]]:
    """An order from reads needs the threshold both in its posterior and in its trees' weight.

    Only VAFs that cross between samples show two branches, and far unlike VAFs are not one clone.
    """
    posteriors = {(earlier, later): posterior for earlier, later, posterior in confirmed}
    place = {name: position for position, name in enumerate(relations.placed)}
    cells, kept = list(relations.matrix.replace(APART, UNCERTAIN)), {}

    def set_both_ways(order: Order, relation: str) -> None:
        a, b = place[order[0]], place[order[1]]
        cells[a * len(place) + b] = cells[b * len(place) + a] = relation

    for order, weight in supports.items():
        support = min(weight, posteriors.get(order, 0))
        if support > CONFIRMED and order[::-1] not in posteriors:
            kept[order] = support
        else:
            set_both_ways(order, UNCERTAIN)
    for a, b in posteriors.keys() - supports.keys():
        if a in place and b in place:
            relation = relations.at(place[a], place[b])
            if relation == SAME:
                set_both_ways((a, b), UNCERTAIN)
            elif relation == APART and (b, a) in posteriors:
                set_both_ways((a, b), APART)
    return Relations(relations.placed, "".join(cells)), kept


def _group_alike(closure: Closure) -> dict[_Alike, list[str]]:
    clones_of, unordered_with = defaultdict(set), defaultdict(set)
    for clone, drivers in zip(closure.clones, closure.drivers, strict=True):
        for driver in drivers:
            clones_of[driver].add(clone)
    for driver, other in closure.unordered:
        unordered_with[driver].add(other)
    groups = defaultdict(list)
    for name in sorted(clones_of):
        groups[_Alike(frozenset(clones_of[name]), frozenset(unordered_with[name]))].append(name)
    return groups


class _TreeSets:
    """A set of trees is an integer, with a bit for each rank."""

    def __init__(self, closure: Closure, only_rank: int | None) -> None:
        self._is_graph = not closure.weights
        weights = dict(enumerate(closure.weights or [1.0], 1))
        if only_rank and not self._is_graph:
            weights = {only_rank: 1.0}
        self._all = sum(1 << rank for rank in weights)
        self._where_above: dict[tuple[str, str], int] = {
            (ancestor, descendant): self._all & sum(1 << rank for rank in ranks or weights)
            for ancestor, descendant, ranks in closure.ancestry
        }

        @cache
        def weight_of(trees: int) -> float:
            return round(sum(weight for rank, weight in weights.items() if trees >> rank & 1), 12)

        self._weight_of = weight_of

    def relation(self, first: frozenset[str], second: frozenset[str]) -> tuple[str, float]:
        """Between two drivers that are hit in these clones; and its weight."""
        if first == second:
            return SAME, 1.0
        if self._is_graph and len(first) + len(second) > 2:
            return UNCERTAIN, 0.0
        before, after = self._before(first, second), self._before(second, first)
        neither = self._all & ~before & ~after
        # Their earliest hits share a clone: one that holds both, and lies below neither.
        shared = (neither & ~self._below(clone, first | second) for clone in first & second)
        same = reduce(or_, shared, 0)
        apart = 0 if self._is_graph else neither & ~same  # a graph does not say what branches
        for relation, trees in ((BEFORE, before), (AFTER, after), (SAME, same), (APART, apart)):
            if trees and (weight := self._weight_of(trees)) > MAJORITY:
                return relation, weight
        return UNCERTAIN, 0.0

    def weight_before(self, earlier: Collection[str], later: Collection[str]) -> float:
        return self._weight_of(self._before(earlier, later))

    def _before(self, earlier: Collection[str], later: Collection[str]) -> int:
        """The trees in which every later hit lies below an earlier one."""
        return reduce(and_, [self._below(clone, earlier) for clone in later])

    def _below(self, clone: str, ancestors: Collection[str]) -> int:
        trees = 0
        for ancestor in ancestors:
            trees |= self._where_above.get((ancestor, clone), 0)
        return trees
