"""The options that take one of a few words."""

from enum import StrEnum
from typing import TypeVar

from evotrail.model.errors import InputError

Choice = TypeVar("Choice", bound=StrEnum)


class Unit(StrEnum):
    """What counts as one replication, or as one part of a run."""

    STUDY = "study"
    CANCER_TYPE = "cancer-type"


class Resolution(StrEnum):
    """What mining and the timeline take as one alteration."""

    GENE = "gene"
    ALLELE = "allele"
    PATHWAY = "pathway"


class TreeScore(StrEnum):
    LIKELIHOOD = "likelihood"
    PIGEONHOLE = "pigeonhole"


class Poset(StrEnum):
    PUBLISHED = "published"
    TESTED = "tested"


class Criterion(StrEnum):
    AIC = "aic"
    BIC = "bic"


class CohortDesign(StrEnum):
    MULTI_REGION = "multi-region"
    SINGLE_BIOPSY = "single-biopsy"
    BIOPSIES = "biopsies"
    CELLS = "cells"
    COPY_NUMBER = "copy-number"


class CcfError(StrEnum):
    """What spoils a simulated patient's CCFs."""

    GAUSSIAN = "gaussian"
    READS = "reads"  # binomial reads, in place of Gaussian noise
    PURITY = "purity"  # Gaussian noise, and a purity that is off by up to a quarter
    MISASSIGNED = "misassigned"  # Gaussian noise, and one clone with another's value in one sample


class ParentRule(StrEnum):
    """How a simulated gene's parents combine."""

    AND = "and"
    OR = "or"
    XOR = "xor"


def choose(choices: type[Choice], written: str, option: str) -> Choice:
    """In any letter case. `option` names it in the refusal."""
    try:
        return choices(str(written).lower())
    except ValueError:
        *others, last = choices
        message = f"{option} must be {', '.join(others)} or {last}, not {written!r}."
        raise InputError(message) from None


def unit_named(by: str) -> str:
    """A Unit, or else a clinical column."""
    return next((unit for unit in Unit if unit == by.strip().lower()), by)
