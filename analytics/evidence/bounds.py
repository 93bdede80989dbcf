"""How unlikely any pattern can be in one patient, so that hopeless ones need not be grown."""

from collections import Counter
from math import inf, log, perm

import igraph

from evotrail.analytics.evidence.placement import rows_of
from evotrail.model.relations import UNCERTAIN

MOST_KINDS = 20  # past this, listing the sets that are all certain could take too long


def least_log_chance(matrix: str, largest: int) -> float:
    """No pattern of 2 to `largest` drivers that this patient shows has a smaller chance.

    Drivers with equal rows can stand in for each other. In a trunk of two with one subclone, a
    pattern that uses the subclone is matched by a third of all choices:

    >>> from math import exp
    >>> round(exp(least_log_chance("==>" + "==>" + "<<=", 3)), 3), least_log_chance("====", 2)
    (0.333, 0.0)
    """
    rows = rows_of(matrix)
    size, kinds = len(rows), Counter(rows)
    places = list(map(rows.index, kinds))
    together = [list(range(len(places)))]
    if UNCERTAIN in matrix and len(places) <= MOST_KINDS:
        certain = [[int(rows[a][b] != UNCERTAIN) for b in places] for a in places]
        together = igraph.Graph.Adjacency(certain, "max", loops="ignore").maximal_cliques()
    least, counts = 0.0, list(kinds.values())
    for chosen in together:
        matches = _fewest_matches([counts[kind] for kind in chosen], largest)
        least = min(
            [least, *(log(n / perm(size, k)) for k, n in enumerate(matches) if k > 1 and n < inf)]
        )
    return least


def _fewest_matches(counts: list[int], largest: int) -> list[float]:
    """For each size: the fewest ordered choices that take given numbers from these kinds."""
    fewest = [1.0] + [inf] * largest
    for count in counts:
        fewest = [
            min(fewest[size - taken] * perm(count, taken) for taken in range(min(count, size) + 1))
            for size in range(largest + 1)
        ]
    return fewest
