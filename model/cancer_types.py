"""A patient's cancer type. The table beside this is model-labelled, with OncoTree's codes."""

import csv
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

_NO_TYPE = ("", "MIXED", "UNKNOWN", "OTHER", "NA")


@cache
def _table() -> list[dict[str, str]]:
    text = files(__package__).joinpath("cancer_types.tsv").read_text("utf-8")
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


@cache
def wider_types() -> dict[str, str]:
    """Each known code's nearest wider one; empty if it has none."""
    return {row["code"]: row["within"] for row in _table()}


@cache
def code_of(written: str) -> str:
    """Equal for the names of one type. A name that is not known stands for itself.

    >>> code_of("luad"), code_of("Lung Adenocarcinoma"), code_of("my type")
    ('LUAD', 'LUAD', 'MY TYPE')
    """
    name = written.strip().upper()
    return next((row["code"] for row in _table() if name in row["names"].upper().split(";")), name)


def is_a_type(name: str | None) -> bool:
    return code_of(name or "") not in _NO_TYPE


def is_within(kind: str, wider: str) -> bool:
    """
    >>> is_within("LUAD", "nsclc"), is_within("NSCLC", "LUAD"), is_within("x", "X")
    (True, False, True)
    """
    code = code_of(kind)
    while code and code != code_of(wider):
        code = wider_types().get(code, "")
    return bool(code)


def type_of(stated: Sequence[str | None], of_study: str | None) -> str | None:
    """`stated` is what the patient's clinical columns say, the most detailed first.

    A study's own type gives way only to a known type that says more, or something else.

    >>> type_of(["Lung Adenocarcinoma"], "NSCLC"), type_of(["NSCLC"], "luad")
    ('LUAD', 'luad')
    >>> type_of(["tumour"], "luad"), type_of([None, "THCA"], "mixed")
    ('luad', 'THCA')
    """
    names = [name.strip() for name in stated if name and is_a_type(name)]
    known = next(filter(_is_known, names), None)
    if not of_study or not is_a_type(of_study):
        return code_of(known) if known else next(iter(names), of_study)
    return of_study if known is None or is_within(of_study, known) else code_of(known)


def is_chosen(kind: str | None, labels: Sequence[str | None], wanted: str) -> bool:
    """A name that is not known chooses the patients with that label, or whose study has it."""
    is_label = not _is_known(wanted) and code_of(wanted) in map(code_of, filter(None, labels))
    return is_label or bool(kind and is_within(kind, wanted))


def _is_known(name: str) -> bool:
    return code_of(name) in wider_types()
