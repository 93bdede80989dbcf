"""Multi-region tumours, each a rooted part of a hidden tree of drivers."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from evotrail.analytics.simulate.progression import gene_names
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE
from evotrail.model.runs import Edge
from evotrail.model.study import Patient, Sample, Variant

MOST_DRIVERS_IN_A_PATIENT = 6


@dataclass(frozen=True)
class Design:
    drivers: int = 12
    subtypes: int = 1  # hidden trees
    max_samples: int = 3
    noise: float = 0.05  # standard deviation of a clone's measured CCF
    off_tree: float = 0.0  # share of drivers that take a parent at random
    same_clone: float = 0.0  # share of drivers that arise in their parent's clone
    passengers: int = 0  # in each clone

    def __post_init__(self) -> None:
        require(2 <= self.drivers <= 1000, "--drivers must be from 2 to 1,000.")
        require(1 <= self.subtypes <= self.drivers, "--subtypes must be from 1 to --drivers.")
        require(1 <= self.max_samples <= 100, "--max-samples must be from 1 to 100.")
        require(0 <= self.passengers <= 10_000, "--passengers must be from 0 to 10,000.")
        for name in ("noise", "off_tree", "same_clone"):
            require(0 <= getattr(self, name) <= 1, f"--{name.replace('_', '-')} must be 0 to 1.")


class Tumour(NamedTuple):
    patient: Patient
    subtype: int
    edges: list[Edge]  # the true parent of each of its drivers


def hidden_trees(design: Design, seed: int) -> list[dict[str, str]]:
    """For each subtype, each driver's parent. Every subtype starts from its own driver."""
    rng = random.Random(f"trees {seed}")
    names = gene_names(design.drivers)
    trees = []
    for root in rng.sample(names, design.subtypes):
        parents = {root: GERMLINE}
        for name in rng.sample(names, len(names)):
            parents.setdefault(name, rng.choice(list(parents)))
        trees.append(parents)
    return trees


def tumours(
    design: Design, trees: list[dict[str, str]], patients: int, seed: int
) -> Iterator[Tumour]:
    rng = random.Random(f"tumours {seed}")
    for number in range(1, patients + 1):
        subtype = rng.randrange(len(trees))
        parents = rooted_part(trees[subtype], design.off_tree, rng)
        patient = measure(f"SIM{seed}-{number:06}", parents, design, rng)
        yield Tumour(patient, subtype + 1, [(parent, name) for name, parent in parents.items()])


def rooted_part(tree: dict[str, str], off_tree: float, rng: random.Random) -> dict[str, str]:
    """Each driver's parent in one patient, parents first."""
    part = {next(iter(tree)): GERMLINE}
    for _ in range(rng.randint(1, min(len(tree), MOST_DRIVERS_IN_A_PATIENT) - 1)):
        name = rng.choice([n for n, parent in tree.items() if parent in part and n not in part])
        part[name] = rng.choice(list(part)) if rng.random() < off_tree else tree[name]
    return part


def true_ccfs(parents: list[int], samples: int, rng: random.Random) -> list[list[float]]:
    """Each sample is a uniformly drawn mixture of the clones, which come parents first."""
    columns = []
    for _ in range(samples):
        cells = [rng.expovariate(1) for _ in parents]
        for clone in range(len(parents) - 1, 0, -1):
            cells[parents[clone]] += cells[clone]
        columns.append([count / cells[0] for count in cells])
    return [list(row) for row in zip(*columns, strict=True)]


def measure(name: str, parents: dict[str, str], design: Design, rng: random.Random) -> Patient:
    clone_of = {GERMLINE: -1}
    clone_parents: list[int] = []
    for driver, parent in parents.items():
        if parent != GERMLINE and rng.random() < design.same_clone:
            clone_of[driver] = clone_of[parent]
        else:
            clone_of[driver] = len(clone_parents)
            clone_parents.append(clone_of[parent])

    samples = rng.randint(1, design.max_samples)
    measured = [
        tuple(round(min(1.0, max(0.0, rng.gauss(value, design.noise))), 4) for value in row)
        for row in true_ccfs(clone_parents, samples, rng)
    ]
    hits = [(driver, True, clone_of[driver]) for driver in parents]
    for clone in range(len(measured)):
        hits += [(f"PASS{rng.randrange(20_000)}", False, clone) for _ in range(design.passengers)]
    variants = [
        Variant(alteration, f"{name}:{number}", driver, str(clone + 1), measured[clone])
        for number, (alteration, driver, clone) in enumerate(hits, 1)
    ]
    return Patient(name, "ccf", [Sample(f"R{n}") for n in range(1, samples + 1)], variants)
