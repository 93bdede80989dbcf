"""Simulated cohorts whose drivers are independent and in no order, unless something is planted."""

from collections.abc import Callable

import numpy as np

from evotrail.model.clones import gather_clones
from evotrail.model.cohorts import Case, Survivors
from evotrail.model.study import Patient, Sample, Study, Variant
from evotrail.workflows.building import build

GENES = [f"G{number:02}" for number in range(14)]
SHARES = np.geomspace(0.5, 0.04, len(GENES))
Hazard = Callable[[set[str]], float]


def _drivers(rng: np.random.Generator, shares: np.ndarray = SHARES) -> list[str]:
    """Tumours differ in their rate of mutation, so all drivers go together somewhat."""
    rates = -np.log1p(-shares) * rng.lognormal(-0.15, 0.55)
    return [gene for gene, hits in zip(GENES, rng.poisson(rates), strict=True) if hits]


def mixtures(parents: list[int], samples: int, rng: np.random.Generator) -> np.ndarray:
    """True CCFs (clone, sample), for clones that come after their parents."""
    ccf = rng.dirichlet(np.ones(len(parents)), samples).T
    for clone in range(len(parents) - 1, 0, -1):
        ccf[parents[clone]] += ccf[clone]
    return np.minimum(ccf, 1)


def patient_with(name: str, hits: list[tuple[str, int]], ccf: np.ndarray) -> Patient:
    """Each hit is a driver and its clone. Every clone has a passenger too."""
    rows = [tuple(row) for row in ccf.round(3).tolist()]
    variants = [Variant(gene, "", True, str(clone), rows[clone]) for gene, clone in hits]
    variants += [Variant("PASSENGER", "", False, str(n), row) for n, row in enumerate(rows)]
    patient = Patient(name, "ccf", [Sample(f"R{n}") for n in range(ccf.shape[1])], variants)
    gather_clones(patient, ("0",))
    return patient


def regions(seed: int, patients: int = 100, subtypes: bool = False) -> Study:
    """The commonest driver is often hit twice. With `subtypes`, odd and even genes part ways."""
    rng, cohort = np.random.default_rng(seed), []
    for number in range(patients):
        parents = [-1] + [int(rng.integers(clone)) for clone in range(1, rng.integers(2, 6))]
        ccf = mixtures(parents, int(rng.integers(2, 6)), rng)
        favoured = np.arange(len(GENES)) % 2 == number % 2
        genes = _drivers(rng, SHARES * np.where(favoured, 1.8, 0.1) if subtypes else SHARES)
        if GENES[0] in genes and rng.random() < 0.5:
            genes.append(GENES[0])
        clones = rng.integers(1, len(parents), len(genes)) * (rng.random(len(genes)) < 0.4)
        measured = np.clip(ccf + rng.normal(0, 0.03, ccf.shape), 0.02, 1)
        hits = list(zip(genes, clones.tolist(), strict=True))
        cohort.append(patient_with(f"P{number:04}", hits, measured))
    study = Study(cohort)
    build(study)
    return study


def survivors(seed: int, hazard: Hazard, patients: int = 400, types: bool = False) -> Survivors:
    """With `types`, every other patient has other genes, and a third of the hazard."""
    rng, cases = np.random.default_rng(seed), []
    for number in range(patients):
        other = types and number % 2 == 1
        drivers = _drivers(rng, SHARES[::-1] if other else SHARES)
        death = rng.exponential(40 * (3 if other else 1) / hazard(set(drivers)))
        last_seen = rng.uniform(12, 100)
        outcome = [min(death, last_seen), death < last_seen]
        cases.append(Case("s", f"P{number}", drivers, ["all"], outcome, [], [f"type {other}"]))
    return Survivors(["s"], cases, {("s", "all"): GENES})
