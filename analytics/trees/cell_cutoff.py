"""Puts back the rare genotypes that a table with a least number of cells has left out.

Such a cutoff hides the dropout of small clones and not that of large ones, whose dropout would
then look like clones of its own.
"""

import numpy as np

from evotrail.analytics.arrays import Floats

LEAST_CUTOFF = 5  # a table with a rarer genotype is taken to be whole
LEAST_RESTORED = 0.2  # cells
MOST_CALLS = 500_000  # genotypes × variants², past which no more are restored


def with_rare_genotypes(calls: Floats, counts: Floats, dropout: float) -> tuple[Floats, Floats]:
    """`calls` is (genotype, variant), with 1 for heterozygous and 2 for homozygous.

    An unlisted genotype that a listed one gives by losing alleles gets the cells that `dropout`
    predicts, but fewer than the rarest listed one has. Here 100 cells would give the third
    genotype 25, and the fourth a quarter of the second's:

    >>> calls, counts = np.array([[1.0, 1], [1, 0]]), np.array([100.0, 12])
    >>> [each.tolist() for each in with_rare_genotypes(calls, counts, dropout=0.2)]
    [[[1.0, 1.0], [1.0, 0.0], [0.0, 1.0], [0.0, 0.0]], [100.0, 12.0, 11.0, 3.0]]
    """
    calls, counts = calls[counts > 0], counts[counts > 0]
    cutoff = float(counts.min())
    if cutoff < LEAST_CUTOFF:
        return calls, counts
    outcomes = (0.0, 2.0) if (calls == 2).any() else (0.0,)
    odds = dropout / (1 - dropout * len(outcomes))
    cells: dict[tuple[float, ...], float] = {}
    for genotype, count in zip(map(tuple, calls.tolist()), counts.tolist(), strict=True):
        cells[genotype] = cells.get(genotype, 0) + count

    newest = cells
    while newest and len(cells) * calls.shape[1] ** 2 < MOST_CALLS:
        restored: dict[tuple[float, ...], float] = {}
        for genotype, count in newest.items():
            expected = min(count * odds, cutoff - 1)
            heterozygous = [place for place, call in enumerate(genotype) if call == 1]
            for place in heterozygous if expected >= LEAST_RESTORED else ():
                for outcome in outcomes:
                    lost = (*genotype[:place], outcome, *genotype[place + 1 :])
                    if lost not in cells:
                        restored[lost] = max(restored.get(lost, 0), expected)
        cells, newest = cells | restored, restored
    return np.array(list(cells)), np.array(list(cells.values()))
