"""The REVOLVER paper's synthetic test, also under noise that the likelihood score does not assume.

python -m validation.revolver_recovery [FIGURE]
"""

import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from matplotlib.figure import Figure

from evotrail import Connection
from evotrail.analytics.simulate.multiregion import ERRORS
from validation.common import throwaway_graph

COHORTS = 6
METHODS = {
    "alone": ("pigeonhole", {"alpha": 0, "restarts": 0, "published": True}),
    "REVOLVER": ("pigeonhole", {"published": True}),
    "REVOLVER on likelihood": ("likelihood", {}),
}


def wrong_parents(db: Connection, seed: int, **design: object) -> dict[str, float]:
    """For each method, the share of drivers below the first whose parent is wrong."""
    with TemporaryDirectory() as folder:
        db.simulate(folder, patients=50, seed=seed, **design)
        for score in ("pigeonhole", "likelihood"):
            db.load(Path(folder, "alterations.tsv"), score, tree_score=score, replace=True)
        edges = pd.read_csv(Path(folder, "true-edges.tsv"), sep="\t").query("`from` != 'GL'")
    truth = set(map(tuple, edges[["patient", "from", "to"]].values))
    shares = {}
    for method, (study, options) in METHODS.items():
        db.revolver(
            study, name="r", min_patients=1, jackknife=0, permutations=0, replace=True, **options
        )
        found = db.show("r", "patient-edges")[["patient", "from", "to"]]
        shares[method] = len(truth - set(map(tuple, found.values))) / len(truth)
    db.drop(run="r")
    return shares


def main() -> None:
    grid = product(ERRORS, (0, 0.1), (0.1, 0.3, 0.5), range(COHORTS))
    with throwaway_graph() as db:
        rows = [
            {"error": error, "off tree": off_tree, "ambiguous": ambiguous}
            | wrong_parents(db, seed, error=error, off_tree=off_tree, ambiguous=ambiguous)
            for seed, (error, off_tree, ambiguous, _) in enumerate(grid)
        ]
    results = pd.DataFrame(rows)
    print((100 * results.groupby(["error", "off tree"], sort=False)[list(METHODS)].mean()).round(1))

    figure = Figure(figsize=(11, 5.5), layout="constrained")
    panels = figure.subplots(2, len(ERRORS), sharey=True)
    for axes, ((off_tree, error), cohorts) in zip(
        panels.flat, results.groupby(["off tree", "error"]), strict=True
    ):
        for method, line in cohorts.groupby("ambiguous")[list(METHODS)].mean().items():
            axes.plot(line, marker="o", label=method)
        axes.set(title=f"{error}, {off_tree:.0%} off the tree", xlabel="ambiguous patients")
    panels[0, 0].set(ylabel="wrong parents", ylim=(0, None))
    panels[0, 0].legend(frameon=False)
    figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "revolver-recovery.png", dpi=110)


if __name__ == "__main__":
    main()
