"""Wrong parents under each tree score, on a simulator that shares no code with `simulate`.

python -m validation.read_noise

A clone's CCF is that of one mutation at depth 100, in one to three regions, and the read counts
are not given.
"""

import numpy as np
import pandas as pd

from evotrail.model.study import Study
from evotrail.workflows.building import build
from validation import offline
from validation.chance_cohorts import mixtures, patient_with

COHORTS, PATIENTS, DRIVERS, DEPTH = 30, 50, 12, 100
SCENARIOS = {
    "pure samples": {},
    "a tenth of the drivers off the tree": {"off_tree": 0.1},
    "the same, with purity 0.4 to 0.9": {"off_tree": 0.1, "impure": True},
    "the same as the second, with a misassigned clone in 30%": {
        "off_tree": 0.1,
        "misassigned": 0.3,
    },
}


def cohort(
    seed: int, off_tree: float = 0, impure: bool = False, misassigned: float = 0
) -> tuple[Study, set[tuple[str, str, str]]]:
    """The patients, and each one's true edges."""
    rng = np.random.default_rng([seed, 100])
    hidden = [-1] + [int(rng.integers(driver)) for driver in range(1, DRIVERS)]
    names = [f"G{number}" for number in rng.permutation(DRIVERS)]
    patients, truth = [], set()
    for number in range(PATIENTS):
        held, parents = [0], [-1]
        for _ in range(rng.integers(2, 7)):
            driver = rng.choice([d for d in range(DRIVERS) if d not in held and hidden[d] in held])
            strays = rng.random() < off_tree
            parents.append(int(rng.integers(len(held))) if strays else held.index(hidden[driver]))
            truth.add((f"P{number}", names[held[parents[-1]]], names[driver]))
            held.append(driver)
        regions = int(rng.integers(1, 4))
        clonal_vaf = (rng.uniform(0.4, 0.9, regions) if impure else 1) / 2
        alt = rng.binomial(DEPTH, mixtures(parents, regions, rng) * clonal_vaf)
        ccf = np.minimum(alt / DEPTH / clonal_vaf, 1)
        if rng.random() < misassigned:
            wrong, other = rng.choice(np.arange(1, len(held)), 2, replace=False)
            region = rng.integers(regions)
            ccf[wrong, region] = ccf[other, region]
        hits = [(names[driver], clone) for clone, driver in enumerate(held)]
        patient = patient_with(f"P{number}", hits, ccf)
        patient.variants = [variant for variant in patient.variants if variant.driver]
        patients.append(patient)
    return Study(patients), truth


def wrong_parents(score: str, seed: int, **scenario: float) -> float:
    study, truth = cohort(seed, **scenario)
    study.options = {"tree_score": score}
    build(study)
    fits = offline.revolver(study, min_patients=1, published=True).fits
    found = {(fit.patient, *edge) for fit in fits for edge in fit.tree_edges}
    return len(truth - found) / len(truth)


def main() -> None:
    table = pd.DataFrame(
        {
            score: {
                name: np.mean([wrong_parents(score, seed, **scenario) for seed in range(COHORTS)])
                for name, scenario in SCENARIOS.items()
            }
            for score in ("pigeonhole", "likelihood")
        }
    )
    print(
        (100 * table.assign(ratio=table["likelihood"] / table["pigeonhole"])).round(1).to_string()
    )


if __name__ == "__main__":
    main()
