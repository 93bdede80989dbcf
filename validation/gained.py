"""How often `gained` reports a driver that is no likelier at relapse, and finds one that is.

python -m validation.gained
"""

import numpy as np
import pandas as pd

from evotrail.analytics.gained import Pair, gained
from evotrail.model.study import Patient, Sample, Variant

GENES = [f"G{number}" for number in range(20)]
SCENARIOS = ("nothing", "three later samples", "thrice the later burden", "a planted driver")


def cohort(scenario: str, seed: int, patients: int = 60) -> list[Pair]:
    """Each mutation is in every sample, or in one."""
    rng, pairs = np.random.default_rng(seed), []
    samples = [Sample(f"S{n}") for n in range(4 if scenario == "three later samples" else 2)]
    weights = np.ones(len(samples))
    weights[1] = 3 if scenario == "thrice the later burden" else 1
    for number in range(patients):
        names = [gene for n, gene in enumerate(GENES) if rng.random() < 0.6 / (1 + n / 4)]
        hits = []
        for name in names + ["passenger"] * rng.poisson(30):
            private = samples[rng.choice(len(samples), p=weights / weights.sum())]
            seen_in = tuple(s.id for s in (samples if rng.random() < 0.5 else [private]))
            hits.append(Variant(name, driver=name != "passenger", seen_in=seen_in))
        if scenario == "a planted driver" and rng.random() < 0.25:
            hits.append(Variant("planted", driver=True, seen_in=("S1",)))
        patient = Patient(f"P{number}", "presence", samples, hits)
        pairs.append(Pair(patient, [0], list(range(1, len(samples))), [*GENES, "planted"]))
    return pairs


def finds(scenario: str, seed: int) -> dict[str, float]:
    table = gained(cohort(scenario, seed)).set_index("alteration")
    others = table.drop("planted", errors="ignore")
    return {
        "any other has fdr < 0.05": (others["fdr"] < 0.05).any(),
        "others with p_beyond_burden < 0.05": (others["p_beyond_burden"] < 0.05).mean(),
        "planted has fdr < 0.05": table["fdr"].get("planted", 1) < 0.05,
    }


def main() -> None:
    for scenario in SCENARIOS:
        shares = pd.DataFrame(finds(scenario, seed) for seed in range(100)).mean()
        print(scenario, shares.round(3).to_dict(), flush=True)


if __name__ == "__main__":
    main()
