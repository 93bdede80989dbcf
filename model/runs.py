"""What a method reads from the graph, and the results that it stores."""

from typing import Any

from msgspec import Struct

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


class Run(Struct):
    """A run's provenance."""

    name: str
    method: str
    parameters: dict[str, Any]
    seed: int
    version: str
    inputs: dict[str, str]  # study id to the hash of its content
