"""Which patients a question is about, and what is read of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import Struct, field, structs

from evotrail.model.errors import InputError
from evotrail.model.names import column_name
from evotrail.model.readings import Measured
from evotrail.model.relations import Relations

_CONDITION = re.compile(r"\s*([^<>=!]+?)\s*(<=|>=|!=|<>|==|=|<|>)\s*([^<>=\s].*?)\s*")
_MEMBERSHIP = re.compile(r"(?i)\s*([^<>=!]+?)\s+(not\s+)?in\s*[(\[](.+)[)\]]\s*")
_LISTED = re.compile(r"""\s*("[^"]*"|'[^']*'|[^,]+?)\s*(?:,|$)""")
_AND = re.compile(r"(?i)\s+and\s+(?=[^<>=!]+(?:[<>=!]|\sin\s*[(\[]))")


class Condition(Struct):
    column: str
    operator: str
    texts: list[str]  # in lower case. Only = and != take several

    def numbers(self) -> list[float]:
        return [number for number in map(number_in, self.texts) if number is not None]


Key = tuple[str, str]  # study, patient
Assay = tuple[str, tuple[str, ...]]  # a study or a part of one, and panels
ONE_POOL = ""  # stands for the cancer where none are kept apart


class Selection(NamedTuple):
    studies: dict[str, str | None]  # with their cancer types
    conditions: list[Condition]
    keep_hypermutated: bool = False
    members: frozenset[Key] | None = None  # None: everyone in the studies
    units: dict[str, str] | None = None  # of each study, or part of one. None: the study itself
    parts: Mapping[Key, str] = {}  # for the patients of a study that falls into several units
    cancers: Mapping[str, str] = {}  # of each study or part, where unrelated ones are kept apart

    def holds(self, key: Key) -> bool:
        return key[0] in self.studies and (self.members is None or key in self.members)

    def part_of(self, key: Key) -> str:
        return self.parts.get(key, key[0])

    def unit_of(self) -> dict[str, str]:
        return self.units or {study: study for study in self.studies}

    def cancer_of(self, key: Key) -> str:
        return self.cancers.get(self.part_of(key), ONE_POOL)

    def divide(
        self, patients: "Iterable[Related]", by_unit: bool
    ) -> "dict[tuple[str, str], list[Related]]":
        """By cancer and unit. Either is empty where it does not divide them."""
        unit_of, divided = self.unit_of(), defaultdict(list)
        for patient in patients:
            unit = unit_of[self.part_of(patient.key)] if by_unit else ""
            divided[self.cancer_of(patient.key), unit].append(patient)
        return dict(sorted(divided.items()))

    def pools(self) -> dict[str, dict[str, str]]:
        """For each cancer, the units of its studies or parts."""
        pools: dict[str, dict[str, str]] = {}
        for part, unit in self.unit_of().items():
            pools.setdefault(self.cancers.get(part, ONE_POOL), {})[part] = unit
        return dict(sorted(pools.items()))


def part_named(study: str, *labels: str) -> str:
    return "\0".join((study, *labels))


def study_of(part: str) -> str:
    return part.partition("\0")[0]


class SelectedPeople(NamedTuple):
    elsewhere: set[Key]  # records of people who count in another of the selected studies
    assays: Counter[Assay]
    assays_elsewhere: Counter[Assay]


class Assayed(NamedTuple):
    """By study or part, how many of the selected patients were assayed for some alterations."""

    for_all: Counter[str]
    elsewhere: Counter[str]  # those of them who count in another study
    unsure: Counter[str]  # left out, but on a panel that has no gene list


class StoredCarriers(NamedTuple):
    """The patients who have all of some drivers, as parallel lists."""

    studies: list[str]
    patients: list[str]
    relations: list[str]  # each one's matrix
    places: list[list[int]]  # of the drivers in it; -1 is unplaced
    single_biopsy: list[bool]
    order_weights: list[str]
    purity_weights: list[str]
    readings: list[list[str]]  # of each driver; empty where it has none
    timings: list[list[str]]  # the same

    def keys(self) -> list[Key]:
        return list(zip(self.studies, self.patients, strict=True))

    def rows(self, chosen: Sequence[int]) -> "StoredCarriers":
        columns: Any = ([column[row] for row in chosen] for column in self)
        return StoredCarriers(*columns)

    @staticmethod
    def among(patients: "Sequence[Related]", names: Sequence[str]) -> "StoredCarriers":
        carriers = [p for p in patients if all(name in p.drivers for name in names)]
        places = [{name: n for n, name in enumerate(p.relations.placed)} for p in carriers]
        measured = [{name: texts for name, *texts in p.measured.readings} for p in carriers]
        readings, timings = (
            [[texts.get(name, ["", ""])[kind] for name in names] for texts in measured]
            for kind in (0, 1)
        )
        return StoredCarriers(
            studies=[p.study for p in carriers],
            patients=[p.patient for p in carriers],
            relations=[p.relations.matrix for p in carriers],
            places=[[place.get(name, -1) for name in names] for place in places],
            single_biopsy=[p.single_biopsy for p in carriers],
            order_weights=[p.measured.order_weights for p in carriers],
            purity_weights=[p.measured.purity_weights for p in carriers],
            readings=readings,
            timings=timings,
        )


class Related(Struct, array_like=True):
    """A patient's drivers, and the relations between those that are placed."""

    study: str
    patient: str
    drivers: list[str]
    relations: Relations
    single_biopsy: bool
    panels: list[str]
    measured: Measured = field(default_factory=Measured)

    @property
    def key(self) -> Key:
        return self.study, self.patient

    def renamed(self, names: Mapping[str, str]) -> "Related":
        if not names:
            return self
        placed = [names.get(name, name) for name in self.relations.placed]
        readings = [(names.get(name, name), a, b) for name, a, b in self.measured.readings]
        return structs.replace(
            self,
            drivers=[names.get(name, name) for name in self.drivers],
            relations=Relations(placed, self.relations.matrix),
            measured=structs.replace(self.measured, readings=readings),
        )

    def without(self, names: Set[str]) -> "Related":
        if names.isdisjoint(self.drivers):
            return self
        placed, matrix = self.relations.placed, self.relations.matrix
        kept = [place for place, name in enumerate(placed) if name not in names]
        cells = [row * len(placed) + column for row in kept for column in kept]

        def cut(text: str) -> str:
            return text and "".join([text[cell] for cell in cells])

        return structs.replace(
            self,
            drivers=[name for name in self.drivers if name not in names],
            relations=Relations([placed[place] for place in kept], cut(matrix)),
            measured=structs.replace(self.measured, order_weights=cut(self.measured.order_weights)),
        )


def number_in(text: str) -> float | None:
    with suppress(ValueError):
        return float(text)
    return None


def listed_in(text: str) -> list[str]:
    """
    >>> listed_in("I, II,'a, b'")
    ['I', 'II', 'a, b']
    """
    return [found.strip("'\"") for found in _LISTED.findall(text) if found.strip()]


def parse_conditions(texts: list[str]) -> list[Condition]:
    """Several may be joined by `and`.

    >>> [(c.column, c.operator, c.texts) for c in parse_conditions(["Age > 60 and T in (1a, 2)"])]
    [('age', '>', ['60']), ('t', '=', ['1a', '2'])]
    """
    return [_condition(part) for text in texts for part in _AND.split(text)]


def _condition(text: str) -> Condition:
    if found := _MEMBERSHIP.fullmatch(text):
        operator = "!=" if found[2] else "="
        return Condition(column_name(found[1]), operator, listed_in(found[3].lower()))
    found = _CONDITION.fullmatch(text)
    if found is None or re.search(r"(?i)\sor\s.*[<>=]", text):
        raise InputError(
            f"--where must look like 'age > 60', 'sex = female' or 'stage = I, II', not {text!r}."
        )
    operator = {"==": "=", "<>": "!="}.get(found[2], found[2])
    condition = Condition(column_name(found[1]), operator, [found[3].strip("'\"").lower()])
    if not condition.numbers() and operator not in ("=", "!="):
        raise InputError(f"In --where {text!r}, {operator} needs a number.")
    return condition
