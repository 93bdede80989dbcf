"""What a method reads from the graph, and the results that it stores."""

from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from evotrail.model.errors import require

Edge = tuple[str, str]  # from an alteration, or names.GERMLINE, to an alteration


class Closure(Struct):
    """A patient's candidate trees, reduced to the clones that hold drivers."""

    study: str
    patient: str
    weights: list[float]  # of the trees, by rank
    clones: list[str]
    drivers: list[list[str]]  # of each clone
    ancestry: list[tuple[str, str, list[int]]]  # ancestor, descendant, ranks of the trees
    twins: list[tuple[str, str]]  # subclones whose CCFs are equal in every sample
    unordered: list[Edge]  # drivers that read counts cannot order, both ways round


class Fit(Struct):
    """One patient's part of a REVOLVER run."""

    study: str
    patient: str
    rank: int | None = None  # of the selected tree; None when the patient was not fitted
    reason: str | None = None  # why not
    hits: list[tuple[str, str]] = []  # clone, driver
    tree_edges: list[Edge] = []  # before expansion
    observed: list[Edge] = []
    transferred: list[Edge] = []
    group: int | None = None  # 0 is unassigned
    profile: list[int] | None = None  # over Run.drivers; the evolutionary distance compares these
    resampled_groups: list[int] | None = None  # in each resample; -1 where it was left out


class Subgroup(Struct):
    group: int
    patients: int
    stability: float | None
    trajectories: str


class Run(Struct):
    """A run's provenance."""

    name: str
    method: str
    parameters: dict[str, Any]
    seed: int
    version: str
    inputs: dict[str, str]  # study id to the hash of its content


class Genotype(Struct):
    """Which drivers a patient has, and could have shown."""

    study: str
    patient: str
    drivers: list[str]
    panels: list[str]


class Hit(Struct, array_like=True):
    """A driver in a single biopsy."""

    driver: str
    level: float  # its CCF; above 1 where it is known to be clonal
    alt: int  # 0 alt and 0 ref reads: the level cannot be redrawn
    ref: int
    ccf_per_vaf: float


class Orders(Genotype):
    """What ASCETIC reads of a patient. At most one of `relations`, `hits` and `arcs` is filled."""

    source: str
    placed: list[str]
    relations: str = ""  # the matrix over `placed`
    hits: list[Hit] = []
    arcs: list[Edge] | None = None  # of an order graph
    unordered: list[Edge] = []


class Arc(Struct):
    """A pair of ASCETIC's poset."""

    earlier: str
    later: str
    in_network: bool
    patients: int  # in whom `earlier` comes first
    reverse: int
    tied: int
    carrying: int
    p: float  # of the sign test
    confidence: float | None


class Ranked(Struct):
    alteration: str
    rank: int | None
    patients: int
    assayed: int
    proven: bool  # whether its parents are known to be the best


Panels = dict[tuple[str, str], list[str]]  # by study and name, the alterations covered


class Case(Genotype):
    values: list[Any]  # of the clinical columns that were asked for
    also_in: list[str]  # the other studies that hold this person


class RiskModel(Struct):
    endpoint: str
    studies: list[str]  # whose survival it learned from
    seed: int
    permutations: int
    p: float
    step_from: list[str]
    step_to: list[str]
    coefficients: list[float]
    cuts: list[float]  # none: no prognostic signature
    penalty: float | None = None
    concordance: float | None = None  # out of fold
    stale: bool = False


class Signature(Struct):
    group: int
    patients: int
    events: int
    median_months: float | None
    prevalences: list[float]  # of each of the model's steps
    description: str


@dataclass(frozen=True)
class Workers:
    """Where rounds run. It never changes a result."""

    jobs: int | None = None  # processes on this machine; by default all cores
    scheduler: str | None = None  # of a Dask cluster

    def __post_init__(self) -> None:
        jobs = self.jobs
        require(jobs is None or jobs == -1 or 1 <= jobs <= 1024, "--jobs must be from 1 to 1,024.")
        require(not (jobs and self.scheduler), "Give --jobs or --scheduler, not both.")
