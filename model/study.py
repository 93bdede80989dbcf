"""A study: as read it lacks trees; as built it is what the graph stores."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Literal

from msgspec import Struct, json, structs

from evotrail.model import limits
from evotrail.model.genome import Locus, Segment
from evotrail.model.timing import Timing

ClinicalValue = bool | int | float | str
Clinical = dict[str, ClinicalValue]
Fractions = tuple[float | None, ...]  # one for each sample; None is missing, not zero

# What orders a patient's alterations.
Source = Literal["ccf", "binary", "reads", "tree", "graph", "presence"]
GERMLINE_PARENT = -1


class Variant(Struct, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """One hit of an alteration in one patient."""

    alteration: str
    variant: str = ""
    driver: bool = False
    clone: str | None = None  # None: it cannot be placed
    ccf: Fractions = ()
    alt_reads: tuple[int, ...] = ()  # 0 alt and 0 ref reads: not measured in that sample
    ref_reads: tuple[int, ...] = ()
    copies: tuple[float, ...] = ()  # the total copy number at its locus, stated or assumed
    copies_stated: bool = False  # by the input or its segments, so its CCF is only copies × VAF
    major: Fractions = ()  # the copies of each allele at its locus, where all tumour cells agree
    minor: Fractions = ()
    mutant_copies: Fractions = ()  # how many of them likeliest carry it
    epoch: str = ""  # an Epoch
    effect: str = ""
    protein: str = ""
    original: str = ""  # the file's name for it, where that differs
    seen_in: tuple[str, ...] = ()  # the samples that called it, if the patient has several
    unassayed_in: tuple[str, ...] = ()  # the samples whose panel could not have shown it

    @property
    def locus(self) -> Locus | None:
        return Locus.in_id(self.variant)

    def is_indel(self) -> bool:
        if (locus := self.locus) and locus.reference and locus.alternate:
            return len(locus.reference.strip("-")) != len(locus.alternate.strip("-"))
        return bool(re.search("_del|_ins|frameshift|inframe", self.effect, re.IGNORECASE))


class Clone(Struct, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    ccf: Fractions = ()
    trunk: bool = False
    derived: bool = False  # True: we grouped its variants, and False: the input did


class Tree(Struct, gc=False, forbid_unknown_fields=True):
    parents: tuple[int, ...]  # for each clone, its parent's position in Patient.clones
    score: float
    weight: float


class Sample(Struct, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    purity: float | None = None  # the one used: the lower of the next two
    stated_purity: float | None = None
    estimated_purity: float | None = None
    cells: int | None = None  # in single-cell data, how many cells have this sample's genotype
    segments: list[Segment] = []  # sorted, and with no overlap
    doubled: bool | None = None  # whether its whole genome was doubled, if that is known
    segments_fit: bool | None = None  # False: its VAFs contradict its copy numbers
    clinical: Clinical = {}


class Patient(Struct, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    source: Source
    samples: list[Sample] = []
    variants: list[Variant] = []
    clones: list[Clone] = []
    trees: list[Tree] = []  # best first
    given_order: list[tuple[str, str]] = []  # edges between clones that form no tree
    unordered: list[tuple[str, str]] = []  # pairs of drivers that reads cannot order
    confirmed: list[tuple[str, str, float]] = []  # orders that they support, with the posterior
    readings: dict[str, tuple[float, ...]] = {}  # by driver, what the test of direction needs
    purity_weights: str = ""  # the same, of each sample; both are laid out in readings.py
    tree_score: str = ""
    proven: bool = True  # False: the tree search reached its work limit
    panels: list[str] = []
    clinical: Clinical = {}
    hypermutated: bool = False
    timings: dict[str, list[Timing]] = {}  # by driver; against the doubling first

    def sex(self) -> str | None:
        stated = str(self.clinical.get("sex", self.clinical.get("gender"))).lower()
        return {"m": "male", "male": "male", "f": "female", "female": "female"}.get(stated)

    def drivers(self) -> set[str]:
        return {variant.alteration for variant in self.variants if variant.driver}

    def has_too_many_to_order(self) -> bool:
        """Relations grow with the square of the drivers."""
        return self.hypermutated and len(self.drivers()) > limits.ORDERED_DRIVERS


class SummaryRow(Struct):
    """A line of the load summary. Notes on one topic are shown together."""

    topic: str
    detail: str = ""
    count: int = 1


class Study(Struct):
    patients: list[Patient]
    panels: dict[str, list[str]] = {}  # what could have been called a driver
    id: str = ""
    cancer_type: str | None = None
    options: dict[str, bool | int | str] = {}  # how it was built
    left_out: dict[str, int] = {}  # rows of the input, by reason
    panels_if_exome: dict[str, list[str]] = {}  # what unnamed panels cover, if it proves one
    digest: str = ""  # of the built content
    builds: set[str] = set()  # the genome builds that its files state; not stored
    notes: list[SummaryRow] = []

    def note(self, topic: str, detail: str = "", count: int = 1) -> None:
        if count:
            self.notes.append(SummaryRow(topic, detail, count))

    def leave_out(self, reason: str, detail: str) -> None:
        self.left_out[reason] = self.left_out.get(reason, 0) + 1
        self.note(f"rows left out: {reason}", detail)


def put_in_order(study: Study) -> None:
    """Sorts what row order could have shuffled, so that equal content has one digest."""
    study.patients.sort(key=lambda patient: patient.id)
    for patient in study.patients:
        put_patient_in_order(patient)
    study.panels = {name: sorted(set(covered)) for name, covered in sorted(study.panels.items())}


def put_patient_in_order(patient: Patient) -> None:
    patient.variants.sort(key=json.encode)
    patient.given_order.sort()
    patient.unordered.sort()
    patient.confirmed.sort()
    patient.panels.sort()


def digest_of(content: object) -> str:
    return sha256(json.encode(content, order="deterministic")).hexdigest()


def patient_digest(patient: Patient) -> str:
    """Leaves out clinical values, which can be added later without outdating a run."""
    samples = [structs.replace(sample, clinical={}) for sample in patient.samples]
    return digest_of(structs.replace(patient, samples=samples, clinical={}))


def study_digest(patient_digests: Iterable[str], panels: dict[str, list[str]]) -> str:
    return digest_of([sorted(patient_digests), panels])
