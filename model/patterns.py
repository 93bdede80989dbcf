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
_OPERATOR = r"\s->|→|[<>=|,]"
_QUOTED = r'"(?:[^"]|"")*"' + r"|'[^']*'"
# A name, and what follows it: an operator, a comma or the end.
_PIECE = re.compile(rf"(?s)\s*(?:({_QUOTED})(?=\s*(?:{_OPERATOR}|$))|(.*?))\s*?({_OPERATOR}|\Z)")


class Pattern(NamedTuple):
    names: tuple[str, ...]
    relations: str  # their matrix, row by row

    def relation(self, a: int, b: int) -> str:
        return self.relations[a * len(self.names) + b]

    def fixed(self) -> list[tuple[int, int, str]]:
        """Each fixed pair once, an order from its earlier end."""
        fixed = []
        for a, b in combinations(range(len(self.names)), 2):
            relation = self.relation(a, b)
            if relation == AFTER:
                fixed.append((b, a, BEFORE))
            elif relation != FREE:
                fixed.append((a, b, relation))
        return fixed

    def orders(self) -> list[tuple[int, int]]:
        """The places in `names` of the earlier and the later of each."""
        return [(a, b) for a, b, relation in self.fixed() if relation == BEFORE]

    def __str__(self) -> str:
        """Short text that reads back as the same pattern.

        The rows of the matrix say that A is before B and C, and B before C. A > C follows from the
        other two, and is left out. In the second pattern, B and C are on different branches:

        >>> print(Pattern(("A", "B", "C"), "=>>" + "<=>" + "<<="))
        A > B > C
        >>> print(Pattern(("A", "B", "C"), "=>>" + "<=|" + "<|="))
        A > B, A > C, B | C
        """
        parts = []
        for chain in self._chains():
            text = quoted(self.names[chain[0]])
            for a, b in pairwise(chain):
                text += f" {self.relation(a, b)} {quoted(self.names[b])}"
            parts.append(text)
        return ", ".join(parts)

    def _chains(self) -> list[list[int]]:
        """Runs of members, whose neighbours' relations imply all the others."""
        size, relation = len(self.names), self.relation
        depth = [sum(relation(a, b) == AFTER for b in range(size)) for a in range(size)]
        earliest_first = sorted(range(size), key=lambda a: (depth[a], self.names[a]))

        def nearest_first(ends: tuple[int, int]) -> tuple[int, int]:
            """The nearest orders imply the others."""
            a, b = ends
            return _RANK[relation(a, b)], abs(depth[b] - depth[a])

        known: dict[tuple[int, int], str] = {}
        chains: list[list[int]] = []
        for a, b in sorted(combinations(earliest_first, 2), key=nearest_first):
            if relation(a, b) in (FREE, known.get((a, b))):
                continue
            known[a, b], known[b, a] = relation(a, b), relation(b, a)
            _close(known, size)
            for chain in chains:
                if chain[-1] == a and APART not in (relation(a, b), relation(chain[-2], a)):
                    chain.append(b)
                    break
            else:
                chains.append([a, b])
        return chains


_RANK = {SAME: 0, BEFORE: 1, AFTER: 1, APART: 2, FREE: 3}


def parse_pattern(text: str, resolve: Callable[[str], str] = str) -> Pattern:
    """`A > B > C`, `A = B`, `A | B`, and such parts joined by commas.

    What follows is filled in: B shares A's clone, so A is before C too. Two orders from A say
    nothing of B and C, whose cells stay free:

    >>> parse_pattern("A = B > C")
    Pattern(names=('A', 'B', 'C'), relations='==>==><<=')
    >>> parse_pattern("A > B, A > C").relations
    '=>><=.<.='
    """
    longest = limits.PATTERN_SIZE**2 * limits.NAME_LENGTH // 10
    require(len(text) <= longest, f"A pattern may have {longest:,} characters at most.")
    names, stated = _read_parts(text, resolve)
    known = {(a, b): relation for a, b, relation in stated}
    known |= {(b, a): MIRROR[relation] for a, b, relation in stated}
    consistent = all(a != b and known[a, b] == relation for a, b, relation in stated)
    require(consistent and _close(known, len(names)), f"The pattern {text!r} contradicts itself.")
    places = range(len(names))
    matrix = "".join(SAME if a == b else known.get((a, b), FREE) for a in places for b in places)
    return Pattern(tuple(names), matrix)


def quoted(name: str) -> str:
    """As a pattern must have it.

    >>> name = 'c.35G>A, "somatic"'
    >>> parse_pattern(f"{quoted(name)} > {quoted('B')}").names == (name, "B")
    True
    """
    needs_quotes = re.search(rf"""{_OPERATOR}|^["'\s]|\s$""", name)
    return '"' + name.replace('"', '""') + '"' if needs_quotes else name


def _parts_of(text: str) -> list[list[str]]:
    """Of each part, its names and operators in turn."""
    parts: list[list[str]] = [[]]
    for in_quotes, plain, after in _PIECE.findall(text):
        mark = in_quotes[:1]
        parts[-1].append(in_quotes[1:-1].replace(2 * mark, mark) if mark else plain.strip())
        if not after:
            break
        if after == ",":
            parts.append([])
        else:
            parts[-1].append(after.strip())
    return parts


def _read_parts(
    text: str, resolve: Callable[[str], str]
) -> tuple[list[str], list[tuple[int, int, str]]]:
    """The names, and the relations that the text states between their places."""
    names: list[str] = []
    stated: list[tuple[int, int, str]] = []
    for pieces in _parts_of(text):
        require(
            len(pieces) > 1 and all(pieces),
            f"A pattern looks like 'EGFR > TP53', 'A = B' or 'A | B', not {text.strip()!r}. "
            "Quote a name that holds one of > = | or a comma.",
        )
        in_part = list(map(resolve, pieces[::2]))
        names += [name for name in dict.fromkeys(in_part) if name not in names]
        require(
            len(names) <= limits.PATTERN_SIZE,
            f"A pattern may name {limits.PATTERN_SIZE} alterations at most.",
        )
        places = list(map(names.index, in_part))
        operators = [BEFORE if operator in ("->", "→") else operator for operator in pieces[1::2]]
        if set(operators) == {APART}:
            stated += [(a, b, APART) for a, b in combinations(places, 2)]
        else:
            stated += [(a, b, r) for (a, b), r in zip(pairwise(places), operators, strict=True)]
    return names, stated


def _close(known: dict[tuple[int, int], str], size: int) -> bool:
    """Adds what follows from orders and shared clones. False if an order meets its reverse."""
    for middle, a, b in permutations(range(size), 3):
        first, second = known.get((a, middle)), known.get((middle, b))
        if first == SAME:
            follows = second
        elif second in (SAME, first):
            follows = first
        else:
            continue
        if follows is None or follows == APART:
            continue
        known.setdefault((b, a), MIRROR[follows])
        held = known.setdefault((a, b), follows)
        if follows != SAME and held == MIRROR[follows]:
            return False
    return True
