"""A pattern fixes some or all of the relations among a few alterations."""

import re
from collections.abc import Callable
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from evotrail.model import limits
from evotrail.model.errors import require
from evotrail.model.relations import AFTER, APART, BEFORE, SAME

FREE = "."
MIRROR = {BEFORE: AFTER, AFTER: BEFORE, SAME: SAME, APART: APART, FREE: FREE}
_OPERATOR = re.compile(r"(\s->|→|[<>=|])")


class Pattern(NamedTuple):
    names: tuple[str, ...]
    relations: str  # their matrix, row by row

    def relation(self, a: int, b: int) -> str:
        return self.relations[a * len(self.names) + b]

    def fixed(self) -> list[tuple[int, int, str]]:
        """Each fixed pair once, an order from its earlier end."""
        pairs = ((a, b, self.relation(a, b)) for a, b in combinations(range(len(self.names)), 2))
        return [(b, a, BEFORE) if r == AFTER else (a, b, r) for a, b, r in pairs if r != FREE]

    def __str__(self) -> str:
        """Short text that reads back as the same pattern."""
        size, relation = len(self.names), self.relation
        depth = [sum(relation(a, b) == AFTER for b in range(size)) for a in range(size)]
        order = sorted(range(size), key=lambda a: (depth[a], self.names[a]))
        known: dict[tuple[int, int], str] = {}
        chains: list[list[int]] = []
        # The nearest orders come first, as they imply the others.
        for a, b in sorted(
            combinations(order, 2),
            key=lambda p: (_RANK[relation(*p)], abs(depth[p[1]] - depth[p[0]])),
        ):
            if relation(a, b) not in (FREE, known.get((a, b))):
                known |= {(a, b): relation(a, b), (b, a): relation(b, a)}
                _close(known, size)
                open_end = (
                    c
                    for c in chains
                    if c[-1] == a and APART not in (relation(a, b), relation(c[-2], a))
                )
                if chain := next(open_end, None):
                    chain.append(b)
                else:
                    chains.append([a, b])
        return ", ".join(
            self.names[chain[0]]
            + "".join(f" {relation(a, b)} {self.names[b]}" for a, b in pairwise(chain))
            for chain in chains
        )


_RANK = {SAME: 0, BEFORE: 1, AFTER: 1, APART: 2, FREE: 3}


def parse_pattern(text: str, resolve: Callable[[str], str] = str) -> Pattern:
    """`A > B > C`, `A = B`, `A | B`, and such parts joined by commas."""
    names: list[str] = []
    stated: list[tuple[int, int, str]] = []
    for part in text.split(","):
        pieces = [piece.strip() for piece in _OPERATOR.split(part)]
        require(
            len(pieces) > 1 and all(pieces),
            f"A pattern looks like 'EGFR > TP53', 'A = B' or 'A | B', not {part.strip()!r}.",
        )
        own = list(map(resolve, pieces[::2]))
        names += [name for name in dict.fromkeys(own) if name not in names]
        require(
            len(names) <= limits.PATTERN_SIZE,
            f"A pattern may name {limits.PATTERN_SIZE} alterations at most.",
        )
        places = list(map(names.index, own))
        operators = [BEFORE if operator in ("->", "→") else operator for operator in pieces[1::2]]
        if set(operators) == {APART}:
            stated += [(a, b, APART) for a, b in combinations(places, 2)]
        else:
            stated += [(a, b, r) for (a, b), r in zip(pairwise(places), operators, strict=True)]

    known = {(a, b): r for a, b, r in stated} | {(b, a): MIRROR[r] for a, b, r in stated}
    consistent = all(a != b and known[a, b] == r for a, b, r in stated)
    require(consistent and _close(known, len(names)), f"The pattern {text!r} contradicts itself.")
    places = list(range(len(names)))
    return Pattern(
        tuple(names),
        "".join(SAME if a == b else known.get((a, b), FREE) for a in places for b in places),
    )


def _close(known: dict[tuple[int, int], str], size: int) -> bool:
    """Adds what follows from orders and shared clones. False if an order meets its reverse."""
    for middle, a, b in permutations(range(size), 3):
        first, second = known.get((a, middle)), known.get((middle, b))
        passes_on = first if second in (SAME, first) else None
        follows = second if first == SAME else passes_on
        if follows and follows != APART:
            known.setdefault((b, a), MIRROR[follows])
            if known.setdefault((a, b), follows) == MIRROR[follows] != SAME:
                return False
    return True
