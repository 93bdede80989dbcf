"""What the methods read of each patient."""

from typing import Any

from msgspec import Struct

from evotrail.model.names import Edge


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


Panels = dict[tuple[str, str], list[str]]  # by study and name, the alterations covered


class Case(Genotype):
    values: list[Any]  # of the clinical columns that were asked for
    also_in: list[str]  # the other studies that hold this person
