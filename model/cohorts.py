"""What the methods read of each patient."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct, field

from evotrail.model.genome import USUAL_COPIES
from evotrail.model.names import SEEN_ALTERED, Edge
from evotrail.model.readings import Measured
from evotrail.model.relations import Relations


class Genotype(Struct):
    """Which drivers a patient has, and could have shown."""

    study: str
    patient: str
    drivers: list[str]
    panels: list[str]


class BiopsyHit(Struct, array_like=True, gc=False):
    """A hit of a driver in a patient who has one sample, as ASCETIC's paper reads it."""

    driver: str
    ccf: float  # its clone's, if the input gave clones
    in_given_trunk: bool = False
    alt: int = 0
    ref: int = 0
    copies: float = USUAL_COPIES


class Orders(Genotype):
    """What ASCETIC reads of a patient. Hits or edges, if it has them, stand for its relations."""

    source: str
    relations: Relations
    biopsy_hits: list[BiopsyHit] = []  # only for the published method
    given_edges: list[Edge] | None = None  # of an order graph
    is_biopsy: bool = False  # one sample, with CCFs or read counts
    measured: Measured = field(default_factory=Measured)

    def orderable(self) -> list[str]:
        return sorted({hit.driver for hit in self.biopsy_hits} or self.relations.placed)


Panels = dict[tuple[str, str], list[str]]  # by study and name, the alterations covered


TYPE_COLUMNS = ["clinical_cancer_type", "cancer_type_detailed", "oncotree_code"]


class Case(Genotype):
    values: list[Any]  # of the clinical columns that were asked for
    also_in: list[str]  # the other studies that hold this person
    cancer_type: list[str | None] = []  # what its own TYPE_COLUMNS say
    hypermutated: bool = False
    purities: list[float | None] = []  # of each sample

    def stratum(self) -> tuple[str, ...]:
        """Survival is compared only within a study and a cancer type."""
        names = (name.strip().casefold() for name in self.cancer_type if name)
        return self.study, *dict.fromkeys(names)


class Survivors(NamedTuple):
    """Patients whose values are an endpoint's months and event, and then those of `columns`."""

    studies: list[str]
    cases: list[Case]
    panels: Panels
    columns: Sequence[str] = ()

    def without_hypermutated(self) -> "Survivors":
        return self._replace(cases=[case for case in self.cases if not case.hypermutated])


def panel_hint(panels: Panels) -> str:
    """Where a gene may have been assayed after all."""
    hint = " A panel with no gene list counts only genes seen altered; `load --panel` gives one."
    return hint if any(SEEN_ALTERED in name for _, name in panels) else ""
