"""Multi-region tumours, each a rooted part of a hidden tree of drivers."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from evotrail.analytics.simulate.progression import gene_names
from evotrail.model.choices import CcfError, choose
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE, Edge
from evotrail.model.study import Patient, Sample, Variant

MOST_DRIVERS_IN_A_PATIENT = 6
ERRORS = tuple(error.value for error in CcfError)
DEPTH = 200
MISASSIGNED = 0.3  # share of patients
ATTEMPTS = 500  # at a patient that is as ambiguous as asked


@dataclass(frozen=True)
class Design:
    drivers: int = 12
    subtypes: int = 1  # hidden trees
    max_samples: int = 3
    noise: float = 0.05  # standard deviation of a clone's measured CCF
    off_tree: float = 0.0  # share of drivers that take a parent at random
    same_clone: float = 0.0  # share of drivers that arise in their parent's clone
    passengers: int = 0  # in each clone
    ambiguous: float | None = None  # share of patients whose true CCFs fit several trees
    error: str = CcfError.GAUSSIAN

    def __post_init__(self) -> None:
        require(2 <= self.drivers <= 1000, "--drivers must be from 2 to 1,000.")
        require(1 <= self.subtypes <= self.drivers, "--subtypes must be from 1 to --drivers.")
        require(1 <= self.max_samples <= 100, "--max-samples must be from 1 to 100.")
        require(0 <= self.passengers <= 10_000, "--passengers must be from 0 to 10,000.")
        object.__setattr__(self, "error", choose(CcfError, self.error, "--error").value)
        for name in ("noise", "off_tree", "same_clone", "ambiguous"):
            share = getattr(self, name) or 0
            require(0 <= share <= 1, f"--{name.replace('_', '-')} must be 0 to 1.")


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
        wanted = None if design.ambiguous is None else rng.random() < design.ambiguous
        for _ in range(ATTEMPTS):
            parents = rooted_part(trees[subtype], design.off_tree, rng)
            clone_of, clone_parents = _clones(parents, design.same_clone, rng)
            ccfs = true_ccfs(clone_parents, rng.randint(1, design.max_samples), rng)
            if wanted is None or is_ambiguous(ccfs) == wanted:
                break
        patient = _patient(
            f"SIM{seed}-{number:06}", clone_of, _measured(ccfs, design, rng), design, rng
        )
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


def is_ambiguous(ccfs: list[list[float]]) -> bool:
    """Whether more than one tree has room in each clone for its children."""
    ordered = sorted(ccfs, key=sum, reverse=True)

    def trees(room: list[list[float]]) -> Iterator[None]:
        if len(room) == len(ordered):
            yield
            return
        clone = ordered[len(room)]
        for parent, free in enumerate(room):
            left = [a - b for a, b in zip(free, clone, strict=True)]
            if min(left) >= 0:
                yield from trees([*room[:parent], left, *room[parent + 1 :], clone])

    return len(list(islice(trees(ordered[:1]), 2))) > 1


def _clones(
    parents: dict[str, str], same_clone: float, rng: random.Random
) -> tuple[dict[str, int], list[int]]:
    """Each driver's clone, and each clone's parent."""
    clone_of: dict[str, int] = {}
    clone_parents: list[int] = []
    for driver, parent in parents.items():
        if parent != GERMLINE and rng.random() < same_clone:
            clone_of[driver] = clone_of[parent]
        else:
            clone_of[driver] = len(clone_parents)
            clone_parents.append(clone_of.get(parent, -1))
    return clone_of, clone_parents


def _measured(
    ccfs: list[list[float]], design: Design, rng: random.Random
) -> list[tuple[float, ...]]:
    columns = []
    for true in zip(*ccfs, strict=True):
        if design.error == CcfError.READS:
            vaf = rng.uniform(0.3, 0.9) / 2  # of a clonal mutation
            column = [sum(rng.random() < v * vaf for _ in range(DEPTH)) / DEPTH / vaf for v in true]
        else:
            scale = rng.uniform(0.75, 1.25) if design.error == CcfError.PURITY else 1
            column = [rng.gauss(value * scale, design.noise) for value in true]
        columns.append([round(min(1.0, max(0.0, value)), 4) for value in column])
    if design.error == CcfError.MISASSIGNED and len(ccfs) > 2 and rng.random() < MISASSIGNED:
        column = rng.choice(columns)
        wrong, other = rng.sample(range(1, len(ccfs)), 2)
        column[wrong] = column[other]
    return list(zip(*columns, strict=True))


def _patient(
    name: str,
    clone_of: dict[str, int],
    ccfs: list[tuple[float, ...]],
    design: Design,
    rng: random.Random,
) -> Patient:
    hits = [(driver, True, clone) for driver, clone in clone_of.items()]
    for clone in range(len(ccfs)):
        hits += [(f"PASS{rng.randrange(20_000)}", False, clone) for _ in range(design.passengers)]
    variants = [
        Variant(alteration, f"{name}:{number}", driver, str(clone + 1), ccfs[clone])
        for number, (alteration, driver, clone) in enumerate(hits, 1)
    ]
    return Patient(name, "ccf", [Sample(f"R{n}") for n in range(1, len(ccfs[0]) + 1)], variants)
