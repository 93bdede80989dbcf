"""ASCETIC's recovery of simulated edges against noise, beside an unconstrained likelihood fit.

python -m validation.ascetic_recovery [FIGURE]
"""

import sys
from itertools import combinations, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import xlogy

from evotrail import Connection
from validation.common import throwaway_graph

COHORTS = 4
MOST_PARENTS = 3
SETTINGS = {
    "one biopsy": [
        {"design": "single-biopsy", "rule": rule, "patients": patients, "noise": noise}
        for rule, patients, noise in product(("and", "or", "xor"), (50, 100, 200), (0, 0.1, 0.2))
    ],
    "10 biopsies": [
        {"design": "biopsies", "overlap": overlap, "noise": noise}
        for overlap, noise in product((False, True), (0, 0.02, 0.04))
    ],
    "25 cells": [
        {"design": "cells", "overlap": overlap, "noise": noise, "dropout": 10 * noise}
        for overlap, noise in product((False, True), (0, 0.02, 0.04))
    ],
}
Edges = set[tuple[str, str]]


def unconstrained(matrix: pd.DataFrame) -> Edges:
    """The DAG with the best AIC, by dynamic programming over sets of genes."""
    x = matrix.to_numpy(int)
    genes = matrix.shape[1]
    masks = np.arange(2**genes)
    best = np.full((genes, len(masks)), -np.inf)  # for each gene, with parents within each set
    chosen = np.tile(masks, (genes, 1))
    for child in range(genes):
        others = [gene for gene in range(genes) if gene != child]
        for parents in (c for size in range(MOST_PARENTS + 1) for c in combinations(others, size)):
            cells = x[:, [child, *parents]] @ 2 ** np.arange(len(parents) + 1)
            counts = np.bincount(cells, minlength=2 << len(parents)).reshape(-1, 2)
            fit = xlogy(counts, counts).sum() - xlogy(counts.sum(1), counts.sum(1)).sum()
            best[child, sum(1 << gene for gene in parents)] = fit - len(counts)
        for gene in range(genes):
            smaller = masks & ~(1 << gene)
            better = best[child, smaller] >= best[child]
            best[child, better] = best[child, smaller[better]]
            chosen[child, better] = chosen[child, smaller[better]]
    total = np.where(masks == 0, 0, -np.inf)  # the best score of a DAG on each set
    last = np.zeros(len(masks), int)  # and a gene that has no child in it
    for size, gene in product(range(1, genes + 1), range(genes)):
        sets = masks[(np.bitwise_count(masks) == size) & (masks >> gene & 1 == 1)]
        without = sets ^ (1 << gene)
        score = total[without] + best[gene, without]
        last[sets[score > total[sets]]] = gene
        total[sets] = np.maximum(total[sets], score)
    edges = set()
    rest = masks[-1]
    while rest:
        child = last[rest]
        rest ^= 1 << child
        parents = [gene for gene in range(genes) if chosen[child, rest] >> gene & 1]
        edges |= {(matrix.columns[gene], matrix.columns[child]) for gene in parents}
    return edges


def scores(found: Edges, truth: Edges) -> dict[str, float]:
    genes = len(set().union(*truth))
    possible = genes * (genes - 1)
    right = len(found & truth)
    return {
        "accuracy": 1 - len(found ^ truth) / possible,
        "precision": right / len(found) if found else np.nan,
        "recall": right / len(truth),
        "specificity": 1 - len(found - truth) / (possible - len(truth)),
    }


def measure(db: Connection, options: dict[str, object], seed: int) -> dict[str, dict[str, float]]:
    with TemporaryDirectory() as folder:
        db.simulate(folder, seed=seed, **options)
        db.load(folder, "s", replace=True)
        truth = set(map(tuple, pd.read_csv(Path(folder, "true-arcs.tsv"), sep="\t").values))
    edges = db.ascetic("s", name="r", genes="all", confidence=0, replace=True)
    carried = db.query("MATCH (p:Patient) RETURN [(p)-[:HAS_ALTERATION]->(a) | a.name] AS names")
    matrix = carried["names"].str.join("|").str.get_dummies()
    return {
        "ASCETIC": scores(set(map(tuple, edges[["from", "to"]].values)), truth),
        "likelihood alone": scores(unconstrained(matrix), truth),
    }


def main() -> None:
    with throwaway_graph() as db:
        rows = [
            {"setting": setting, "noise": options["noise"], "method": method, **found}
            for setting, grid in SETTINGS.items()
            for seed, (options, _) in enumerate(product(grid, range(COHORTS)))
            for method, found in measure(db, options, seed).items()
        ]
    means = (
        pd.DataFrame(rows).groupby(["setting", "method", "noise"], sort=False).mean().sort_index()
    )
    print(means.round(2).to_string())

    figure = Figure(figsize=(11, 7.5), layout="constrained")
    grid = figure.subplots(len(SETTINGS), len(means.columns), sharey=True)
    for axes, (setting, measured) in zip(grid.flat, product(SETTINGS, means.columns), strict=True):
        for method, line in means.loc[setting, measured].unstack("method").items():
            axes.plot(line, marker="o", label=method)
        axes.set(title=f"{setting}: {measured}", xlabel="noise", ylim=(0, 1.03))
    grid[0, 0].legend(frameon=False)
    figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "ascetic-recovery.png", dpi=110)


if __name__ == "__main__":
    main()
