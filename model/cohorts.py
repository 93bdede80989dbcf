"""What the methods read of each patient."""

from typing import Any, NamedTuple

from msgspec import Struct

from evotrail.model.genome import USUAL_COPIES
from evotrail.model.names import SEEN_ALTERED, Edge
from evotrail.model.relations import Order, Relations


class Genotype(Struct):
    """Which drivers a patient has, and could have shown."""

    study: str
    patient: str
    drivers: list[str]
    panels: list[str]


class BiopsyHit(Struct, array_like=True, gc=False):
    """A placed hit of a driver, in a patient who has one sample."""

    driver: str
    ccf: float
    clone_ccf: float
    in_trunk: bool = False
    in_derived_clone: bool = False
    alt: int = 0
    ref: int = 0
    copies: float = USUAL_COPIES


class Orders(Genotype):
    """What ASCETIC reads of a patient. Its paper takes hits or edges as they are, if given."""

    source: str
    relations: Relations
    biopsy_hits: list[BiopsyHit] = []
    purity: float | None = None  # of the biopsy
    given_edges: list[Edge] | None = None  # of an order graph
    unordered: list[Order] = []


Panels = dict[tuple[str, str], list[str]]  # by study and name, the alterations covered


class Case(Genotype):
    values: list[Any]  # of the clinical columns that were asked for
    also_in: list[str]  # the other studies that hold this person


class Survivors(NamedTuple):
    """Patients whose first two values are an endpoint's months and event."""

    studies: list[str]
    cases: list[Case]
    panels: Panels


def panel_hint(panels: Panels) -> str:
    """Where a gene may have been assayed after all."""
    hint = " A panel with no gene list counts only genes seen altered; `load --panel` gives one."
    return hint if any(SEEN_ALTERED in name for _, name in panels) else ""
