"""The results that a run stores."""

from typing import Any

from msgspec import Struct

from evotrail.model.names import Edge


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
    shared_people: set[tuple[str, str, str]]  # as they were read; not stored


class PosetEdge(Struct):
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
