"""Which patients a question is about, and what is read of them."""

import re
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from evotrail.model.errors import InputError
from evotrail.model.names import column_name
from evotrail.model.relations import Relations

_CONDITION = re.compile(r"\s*([^<>=!]+?)\s*(<=|>=|!=|<>|==|=|<|>)\s*([^<>=\s].*?)\s*")


class Condition(Struct):
    column: str
    operator: str
    text: str  # in lower case
    number: float | None


class Selection(NamedTuple):
    studies: dict[str, str | None]  # with their cancer types
    conditions: list[Condition]


class Related(Struct, array_like=True):
    """A patient's drivers, and the relations between those that are placed."""

    study: str
    patient: str
    drivers: list[str]
    relations: Relations
    single_biopsy: bool
    panels: list[str]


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
