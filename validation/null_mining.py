"""How often mining reports any pattern in cohorts that have no true order.

python -m validation.null_mining
"""

import random
from collections import Counter

import numpy as np

from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.mining import Miner
from evotrail.analytics.evidence.significance import adjusted
from evotrail.analytics.parallel import run_rounds
from evotrail.analytics.simulate.multiregion import Design, hidden_trees, tumours
from evotrail.analytics.trees.build import build_trees
from evotrail.model.clones import gather_clones
from evotrail.model.study import Study
from evotrail.model.workers import Workers
from validation.offline import related

PATIENTS = 30
PERMUTATIONS = 99


def one_run(rng: np.random.Generator) -> tuple[bool, Counter[str]]:
    """Drivers keep their frequencies and co-occurrence, but take their clones at random."""
    seed = int(rng.integers(2**31))
    design = Design(drivers=8, same_clone=0.2, ambiguous=0.5)
    patients = [
        tumour.patient for tumour in tumours(design, hidden_trees(design, seed), PATIENTS, seed)
    ]
    shuffler = random.Random(seed)
    for patient in patients:
        names = shuffler.sample(sorted(patient.drivers()), len(patient.variants))
        for variant, name in zip(patient.variants, names, strict=True):
            variant.alteration = name
        gather_clones(patient, ["1"])
    build_trees(Study(patients), "likelihood", 100)
    cohort = Cohort([related(patient, "s") for patient in patients], {"s": "s"})
    miner = Miner(cohort)
    family, _ = adjusted(miner.observed()[1], [miner.shuffled(rng) for _ in range(PERMUTATIONS)])
    relations = Counter("".join(patient.relations.matrix for patient in cohort.patients))
    return bool((family <= 0.05).any()), relations


def main() -> None:
    reported, relations = zip(*run_rounds(one_run, 1000, 0, Workers(), "runs"), strict=True)
    total = sum(relations, Counter())
    print(f"{np.mean(reported):.1%} of 1,000 runs report a pattern.")
    print(f"{total['?'] / (total.total() - total['=']):.0%} of pairs of clones are uncertain.")


if __name__ == "__main__":
    main()
