"""Which patients a question is about, and what is read of them."""

import re
from collections import Counter
from collections.abc import Mapping, Set
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct, field, structs

from evotrail.model.errors import InputError
from evotrail.model.names import column_name
from evotrail.model.readings import Measured
from evotrail.model.relations import Relations

_CONDITION = re.compile(r"\s*([^<>=!]+?)\s*(<=|>=|!=|<>|==|=|<|>)\s*([^<>=\s].*?)\s*")


class Condition(Struct):
    column: str
    operator: str
    text: str  # in lower case
    number: float | None


Key = tuple[str, str]  # study, patient
Assay = tuple[str, tuple[str, ...]]  # a study or a part of one, and panels


class Selection(NamedTuple):
    studies: dict[str, str | None]  # with their cancer types
    conditions: list[Condition]
    keep_hypermutated: bool = False
    members: frozenset[Key] | None = None  # None: everyone in the studies
    units: dict[str, str] | None = None  # of each study, or part of one. None: the study itself
    parts: Mapping[Key, str] = {}  # for the patients of a study that falls into several units

    def unit_of(self) -> dict[str, str]:
        return self.units or {study: study for study in self.studies}


def part_named(study: str, unit: str) -> str:
    return f"{study}\0{unit}"


def study_of(part: str) -> str:
    return part.partition("\0")[0]


class SelectedPeople(NamedTuple):
    meeting: set[Key] | None  # None: everyone in the studies
    elsewhere: set[Key]  # records of people who count in another of the selected studies
    assays: Counter[Assay]
    assays_elsewhere: Counter[Assay]
    parts: Mapping[Key, str] = {}  # as in a Selection

    def part_of(self, key: Key) -> str:
        return self.parts.get(key, key[0])

    def holds(self, key: Key) -> bool:
        return self.meeting is None or key in self.meeting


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


class Related(Struct, array_like=True):
    """A patient's drivers, and the relations between those that are placed."""

    study: str
    patient: str
    drivers: list[str]
    relations: Relations
    single_biopsy: bool
    panels: list[str]
    measured: Measured = field(default_factory=Measured)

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


def parse_conditions(texts: list[str]) -> list[Condition]:
    """Such as `age > 60` or `sex = female`; several may be joined by `and`."""
    conditions = []
    for text in texts:
        for part in re.split(r"(?i)\s+and\s+(?=[^<>=!]+[<>=!])", text):
            found = _CONDITION.fullmatch(part)
            if found is None or re.search(r"(?i)\sor\s.*[<>=]", part):
                raise InputError(
                    f"--where must look like 'age > 60' or 'sex = female', not {part!r}."
                )
            column = column_name(found[1])
            operator = {"==": "=", "<>": "!="}.get(found[2], found[2])
            condition = Condition(column, operator, found[3].strip("'\"").lower(), None)
            with suppress(ValueError):
                condition.number = float(condition.text)
            if condition.number is None and operator not in ("=", "!="):
                raise InputError(f"In --where {part!r}, {operator} needs a number.")
            conditions.append(condition)
    return conditions
