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
from evotrail.model.relations import Relations
from evotrail.model.selection import Related
from evotrail.model.study import Patient, Study
from evotrail.model.thresholds import MAJORITY
from evotrail.model.workers import Workers

PATIENTS = 30
PERMUTATIONS = 99


def related(patient: Patient) -> Related:
    """The relations that a load would store, for a patient with one hit of each driver."""
    place = {clone.id: position for position, clone in enumerate(patient.clones)}
    placed = [variant for variant in patient.variants if variant.clone]
    clones = [place[variant.clone] for variant in placed]
    above = np.zeros((len(place), len(place)))
    for tree in patient.trees:
        for clone, ancestor in enumerate(tree.parents):
            while ancestor >= 0:
                above[ancestor, clone] += tree.weight
                ancestor = tree.parents[ancestor]
    weights = (np.eye(len(place)), above, above.T, 1 - above - above.T)
    cells = np.select([weight > MAJORITY for weight in weights], list("=><|"), "?")[
        np.ix_(clones, clones)
    ]
    names = [variant.alteration for variant in placed]
    return Related("s", patient.id, names, Relations(names, "".join(cells.flat)), False, [])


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
    cohort = Cohort(list(map(related, patients)), {"s": "s"})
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
