"""How often `interactions` reports a pair that is not there, and finds one that is.

python -m validation.interactions
"""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from evotrail.analytics.interactions import interactions
from evotrail.model.cohorts import Case, Panels

GENES = [f"G{number:02}" for number in range(30)]
AMPLIFIED = [f"A{number} amp" for number in range(6)]
NAMES = sorted(GENES + AMPLIFIED)
PANELS: Panels = {
    (study, panel): names
    for study in "ab"
    for panel, names in (("large", NAMES), ("small", GENES[::2]))
}
NULLS = ("equal burdens", "unequal burdens", "types and panels", "a gene that ignores burden")
COHORTS = 200


def cohort(scenario: str, seed: int, patients: int = 400) -> list[Case]:
    """Two studies. Mutations and amplifications have separate burdens."""
    rng, cases = np.random.default_rng(seed), []
    shares = np.r_[np.geomspace(0.5, 0.02, len(GENES)), np.geomspace(0.2, 0.05, len(AMPLIFIED))]
    other_type = rng.permutation(shares)
    for number in range(patients):
        is_mixed = scenario == "types and panels"
        kind = "other" if is_mixed and rng.random() < 0.4 else "usual"
        panel = "small" if is_mixed and rng.random() < 0.4 else "large"
        burdens = rng.lognormal(-0.3, 0 if scenario == "equal burdens" else 0.8, 2)
        burdens = np.repeat(burdens, [len(GENES), len(AMPLIFIED)])
        if scenario == "a gene that ignores burden":
            burdens[1] = 1
        hit = rng.poisson(-np.log1p(-(other_type if kind == "other" else shares)) * burdens) > 0
        if scenario == "exclusive" and hit[1] and rng.random() < 0.9:
            hit[3] = False
        if scenario == "co-occurring" and hit[3] and rng.random() < 0.35:
            hit[8] = True
        study = "ab"[number % 2]
        drivers = {name for name, has in zip(GENES + AMPLIFIED, hit, strict=True) if has}
        called = sorted(drivers.intersection(PANELS[study, panel]))
        cases.append(Case(study, f"P{number}", called, [panel], [], [], [kind]))
    return cases


def finds(scenario: str, seed: int, patients: int = 400) -> dict[str, bool]:
    table = interactions(cohort(scenario, seed, patients), PANELS, NAMES, seed)
    found = table[table["fdr"] < 0.05]
    planted = ("G01", "G03") if scenario == "exclusive" else ("G03", "G08")
    return {
        "any pair": len(found) > 0,
        "replicated": (found["status"] == "replicated").any(),
        "the planted pair": (*planted, scenario)
        in found.set_index(["first", "second", "kind"]).index,
    }


def main() -> None:
    trials = [(scenario, 400, COHORTS) for scenario in NULLS]
    trials += [(scenario, 4_000, COHORTS // 8) for scenario in NULLS[1:]]
    trials += [(scenario, 400, COHORTS // 4) for scenario in ("exclusive", "co-occurring")]
    with Parallel(-1) as parallel:
        for scenario, patients, cohorts in trials:
            found = parallel(delayed(finds)(scenario, seed, patients) for seed in range(cohorts))
            counts = pd.DataFrame(found).sum().to_dict()
            print(f"{scenario}, {patients} patients, of {cohorts}: {counts}", flush=True)


if __name__ == "__main__":
    main()
