"""The results that a run stores."""

from typing import Any

from msgspec import Struct

from evotrail.model.names import Edge
from evotrail.model.stored import StoredRun
from evotrail.model.thresholds import SIGNIFICANT


class Fit(Struct):
    """One patient's share of a run."""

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
    p: float | None = None  # of the split that set it apart


class EdgeTest(Struct):
    """An edge's `observed` patients, against drivers shuffled within patients."""

    expected: float
    fdr: float
    supported: bool


class Run(Struct):
    """A run's provenance."""

    name: str
    method: str
    parameters: dict[str, Any]  # as plain data: its settings, and what else it rests on
    seed: int
    version: str
    inputs: dict[str, str]  # study id to the hash of its content
    shared_people: set[tuple[str, str, str]]  # as they were read; not stored
    defaults: dict[str, Any]  # of the method's settings; not stored

    def equals(self, stored: StoredRun) -> bool:
        """A run that was stored before a setting existed had that setting's default."""
        inputs = dict(zip(stored.studies, stored.input_hashes, strict=True))
        return (
            not stored.stale
            and (stored.method, stored.seed, inputs) == (self.method, self.seed, self.inputs)
            and self.defaults | stored.parameter_values() == self.parameters
        )


class RevolverFacts(Struct):
    patients: int  # who were fitted
    objective: float
    converged: bool
    resamples: int
    drivers: list[str]  # over which each fit has its profile
    dendrogram: list[float]  # the two branches and the height of each join
    dendrogram_leaves: list[int]
    permutations: int = 0
    subgroups_p: float | None = None  # of the test that the drivers are independent


class AsceticFacts(Struct):
    patients: int
    poset: str
    score: float
    conditional_on: str | None = None  # the run whose trees it took


class PosetEdge(Struct):
    """An edge of ASCETIC's poset."""

    earlier: str
    later: str
    in_network: bool
    patients: int  # in whom `earlier` comes first
    reverse: int
    tied: int
    carrying: int
    p: float  # of the test of direction
    evidence: str  # `order` if that test favours it, or else `frequency` or `counts`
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
    adjusted_for: list[str] | None = None  # clinical columns; None: not for burden or type either
    concordance_of_genes: float | None = None  # of the same model on single genes
    p_beyond_genes: float | None = None  # that no pair of genes adds to the single genes

    def pairs_message(self) -> str:
        """Whether steps predict better than single genes do."""
        meaning = "A step A + B means that a patient has both, in whichever order."
        if not any(self.step_from):
            return "Every step is a single gene, as no edge of the run could be used."
        if self.p_beyond_genes is None:
            return f"{meaning} Too few events show whether steps predict better than single genes."
        is_better = self.p_beyond_genes < SIGNIFICANT
        verdict = "predict better" if is_better else "are not shown to predict better"
        return f"{meaning} Steps {verdict} than single genes do (p = {self.p_beyond_genes:.2g})."

    def no_signature_message(self) -> str:
        endpoint = self.endpoint.upper()
        if self.p < SIGNIFICANT:
            return (
                f"No risk groups: some step predicts {endpoint} (p = {self.p:.3g}), but no two "
                "groups that are large enough differ. The run's steps have the coefficients."
            )
        return f"No prognostic signature: no step predicts {endpoint} (p = {self.p:.3g})."


class RiskMember(Struct):
    study: str
    patient: str
    group: int  # 0 is unassigned
    risk: float | None


class Signature(Struct):
    group: int
    patients: int
    events: int
    median_months: float | None
    prevalences: list[float]  # of each of the model's steps
    description: str
    hazard_ratio: float | None = None  # against group 1, as the test compares them
