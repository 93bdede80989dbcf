"""How well `next` names a removed leaf in held-out patients and studies, beside three baselines.

    python -m validation.next_event [AML_TREEMHN_FOLDER]

The mutual hazard network is left out unless the `mhn` package is installed. If its fit gives NaN,
zero fresh memory: MALLOC_PERTURB_=255 GLIBC_TUNABLES=glibc.malloc.tcache_count=0.
"""

import sys
from collections import Counter
from collections.abc import Callable
from importlib.util import find_spec
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from evotrail import Connection
from evotrail.analytics.evidence.forecast import learn, leaves
from evotrail.cypher.cohorts import read_panels
from evotrail.cypher.selection import read_related, select
from evotrail.model.cohorts import Panels
from evotrail.model.selection import Related
from validation.common import throwaway_graph

SMOOTHING = 0.5  # so that no baseline gives the probability 0
Scores = Callable[[list[str]], np.ndarray]  # from what is present, over all the names


def evotrail_next(training: list[Related], panels: Panels, names: list[str]) -> Scores:
    forecast = learn(training, panels)

    def scores(given: list[str]) -> np.ndarray:
        known = dict(zip(forecast.names, forecast.probabilities(given), strict=True))
        return np.array([known.get(name, SMOOTHING / len(training) / len(names)) for name in names])

    return scores


def frequency(training: list[Related], _: Panels, names: list[str]) -> Scores:
    counts = Counter(name for patient in training for name in patient.relations.placed)
    return lambda given: np.array([counts[name] + SMOOTHING for name in names])


def revolver_w(training: list[Related], _: Panels, names: list[str]) -> Scores:
    """The edges out of what is present, and out of the germline, in the training patients."""
    w: Counter[tuple[str, str]] = Counter()
    for patient in training:
        size = len(patient.relations.placed)
        before = np.array(list(patient.relations.matrix)).reshape(size, size) == ">"
        direct = before & ~(before @ before)
        w.update(
            (patient.relations.placed[a], patient.relations.placed[b])
            for a, b in permutations(range(size), 2)
            if direct[a, b]
        )
        w.update(
            ("", name)
            for name, earlier in zip(patient.relations.placed, before.T, strict=True)
            if not earlier.any()
        )
    return lambda given: np.array([sum(w[x, y] for x in ("", *given)) + SMOOTHING for y in names])


def mutual_hazards(training: list[Related], _: Panels, names: list[str]) -> Scores:
    from mhn.optimizers import Optimizer

    optimizer = Optimizer(Optimizer.MHNType.cMHN)
    matrix = [[name in patient.relations.placed for name in names] for patient in training]
    # One more patient for each name: the fit fails on an event that never occurs.
    optimizer.load_data_matrix(np.vstack([matrix, np.eye(len(names))]).astype(np.int32))
    model = optimizer.train(lam=1 / len(training), maxit=300)
    if not np.isfinite(model.meta["score"]):
        raise RuntimeError("mhn's fit failed; see this script's first lines.")
    theta = model.log_theta
    return lambda given: np.exp(theta.diagonal() + theta[:, np.isin(names, given)].sum(axis=1))


METHODS = {"next": evotrail_next, "frequency": frequency, "REVOLVER's w": revolver_w}


def held_out(db: Connection, studies: list[str], methods: dict = METHODS) -> pd.DataFrame:
    """One study is split ten ways, and of several, each is left out in turn. Every leaf of a
    patient is removed in turn, and they share the patient's weight."""
    patients, panels = db._graph.read(
        lambda tx: (read_related(tx, select(tx, studies, [], [])), read_panels(tx, studies))
    )
    names = sorted({name for patient in patients for name in patient.relations.placed})
    folds = (
        np.random.default_rng(0).permutation(len(patients)) % 10
        if len(studies) == 1
        else np.array([p.study for p in patients])
    )
    rows = []
    for fold in np.unique(folds):
        training, testing = (
            [p for p, f in zip(patients, folds, strict=True) if (f == fold) == held]
            for held in (False, True)
        )
        for method, fit in methods.items():
            scores = fit(training, panels, names)
            for patient in testing:
                ends = leaves(patient, range(len(patient.relations.placed)))
                for leaf in (patient.relations.placed[end] for end in ends):
                    given = [name for name in patient.relations.placed if name != leaf]
                    absent = np.where(np.isin(names, given), 0, scores(given))
                    removed = absent[names.index(leaf)]
                    rank = (absent >= removed).sum()
                    measures = np.log(removed / absent.sum()), rank == 1, rank <= 3
                    rows.append((method, *np.divide(measures, len(ends))))
    totals = (
        pd.DataFrame(rows, columns=["method", "log p", "top 1", "top 3"])
        .groupby("method", sort=False)
        .sum()
    )
    return totals / sum(bool(patient.relations.placed) for patient in patients)


def load_simulated(db: Connection, folder: Path, studies: int, patients: int) -> list[str]:
    for seed in range(studies):
        db.simulate(
            folder,
            patients=patients,
            seed=seed,
            truth_seed=0,
            drivers=20,
            subtypes=3,
            off_tree=0.1,
            replace=True,
        )
        db.load(folder, f"simulated-{seed}")
    return [f"simulated-{seed}" for seed in range(studies)]


def main() -> None:
    methods = METHODS | ({"mutual hazard network": mutual_hazards} if find_spec("mhn") else {})
    with throwaway_graph() as db, TemporaryDirectory() as folder:
        simulated = load_simulated(db, Path(folder), 4, 200)
        trials = {"simulated patients": simulated[:1], "simulated studies": simulated}
        if len(sys.argv) > 1:
            db.load(sys.argv[1], "leukaemia")
            trials["leukaemia patients"] = ["leukaemia"]
        for label, studies in trials.items():
            print(f"Held-out {label}", held_out(db, studies, methods).round(3), sep="\n")


if __name__ == "__main__":
    main()
