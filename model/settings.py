"""The settings of the built-in methods.

An older run is taken to have a new setting's default, unless a migration gives it another value.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from math import inf
from typing import Any, TypeVar

import msgspec

from evotrail.model.choices import Criterion, Poset
from evotrail.model.errors import InputError, require

SettingsType = TypeVar("SettingsType")
FEWEST_PERMUTATIONS = 49


@dataclass(frozen=True)
class RevolverSettings:
    restarts: int = 10
    min_patients: int = 2  # for a driver to be recurrent
    alpha: float = 1.0
    groups: int | None = None  # a fixed number, instead of the dynamic cut
    min_group_size: int = 3
    jackknife: int | None = None  # resamples; None: as many as the cohort's size affords
    permutations: int | None = None  # for each edge's FDR; None: the same
    published: bool = False  # True: the 2018 code's transfer and groups, untested
    keep_hypermutated: bool = False
    arms: list[str] | None = None  # arm events from segments to take, though they do not recur

    def __post_init__(self) -> None:
        require(0 <= self.restarts <= 10_000, "--restarts must be from 0 to 10,000.")
        require(self.min_patients >= 1, "--min-patients must be at least 1.")
        require(0 <= self.alpha < inf, "--alpha must be a number from 0 up.")
        require(self.groups is None or self.groups >= 1, "--groups must be at least 1.")
        require(self.min_group_size >= 2, "--min-group-size must be at least 2.")
        require(0 <= (self.jackknife or 0) <= 100_000, "--jackknife must be 0 to 100,000.")
        require(
            not self.permutations or FEWEST_PERMUTATIONS <= self.permutations <= 100_000,
            f"--permutations must be 0, or from {FEWEST_PERMUTATIONS} to 100,000.",
        )


@dataclass(frozen=True)
class AsceticSettings:
    poset: Poset | None = None  # None: chosen by what the patients were loaded from
    criterion: Criterion = Criterion.AIC
    resamples: int = 100
    confidence: int = 100
    genes: list[str] | None = None
    from_run: str | None = None
    published: bool = False  # True: a biopsy is ordered by its raw CCFs, as in the paper
    keep_hypermutated: bool = False

    def __post_init__(self) -> None:
        require(0 <= self.resamples <= 1_000, "--resamples must be from 0 to 1,000.")
        require(0 <= self.confidence <= 10_000, "--confidence must be from 0 to 10,000.")


def takes_hypermutated(settings: Mapping[str, Any]) -> bool:
    """The papers leave nobody out."""
    return bool(settings.get("keep_hypermutated") or settings.get("published"))


def settings_from(kind: type[SettingsType], given: Mapping[str, Any]) -> SettingsType:
    """`kind` is a dataclass. Values may be NumPy's numbers, and names may be written as options."""
    values = {
        name.replace("-", "_"): value.item() if hasattr(value, "item") else value
        for name, value in given.items()
    }
    known = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    for name in values:
        require(name in known, f"There is no setting {name!r}; choose {', '.join(known)}.")
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"A setting is not valid. {error}.") from error
