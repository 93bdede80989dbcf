"""How alterations and ids are named and sorted."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeVar

from evotrail.model.errors import require
from evotrail.model.limits import NAME_LENGTH

GERMLINE = ""  # no alteration has an empty name, so one called "GL" stays ordinary
SEEN_ALTERED = " (genes seen altered)"  # in the name of a panel that has no gene list
GERMLINE_LABEL = "GL"

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\udc80-\udcff]")
_DIGITS = re.compile(r"([0-9]+)")

Edge = tuple[str, str]  # from an alteration, or GERMLINE, to an alteration
_Name = TypeVar("_Name", str, Edge)


def name_fault(name: str) -> str | None:
    if not name.strip():
        return "is empty"
    if len(name) > NAME_LENGTH:
        return f"is longer than {NAME_LENGTH} characters"
    if _CONTROL.search(name):
        return "holds a line break, a control character or a byte that is not UTF-8"
    return None


def require_name(name: str, what: str) -> None:
    fault = name_fault(name)
    require(fault is None, f"The {what} {fault}.")


def natural_order(name: str) -> tuple[list[str], str]:
    """A sort key that puts R2 before R10."""
    parts = _DIGITS.split(name)
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return parts, name


def step_name(earlier: str, later: str) -> str:
    """A step is having both genes, in whichever order, so it is written with no `>`."""
    return f"{earlier} + {later}" if earlier else later


def commonest(counts: Mapping[_Name, int], most: int) -> list[_Name]:
    """Ties fall by name, so that row order plays no part."""
    return sorted(counts, key=lambda name: (-counts[name], name))[:most]


def suggestion(name: str, known: list[str]) -> str:
    by_folded = {other.casefold(): other for other in known}
    close = get_close_matches(name.casefold(), by_folded, n=3)
    return f" Did you mean {' or '.join(by_folded[other] for other in close)}?" if close else ""


def column_name(heading: str) -> str:
    """A clinical column, as a property."""
    return re.sub(r"[\W_]+", "_", heading.replace("'", "")).strip("_").lower() or "column"
