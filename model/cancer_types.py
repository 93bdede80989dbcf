"""A patient's cancer type. The table beside this is model-labelled, with OncoTree's codes."""

import csv
from collections.abc import Iterable, Sequence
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


def _lineage(kind: str) -> list[str]:
    """Its code, and then each wider one."""
    codes = [code_of(kind)]
    while wider := wider_types().get(codes[-1]):
        codes.append(wider)
    return codes


def is_within(kind: str, wider: str) -> bool:
    """
    >>> is_within("LUAD", "nsclc"), is_within("NSCLC", "LUAD"), is_within("x", "X")
    (True, False, True)
    """
    return code_of(wider) in _lineage(kind)


def cancers_of(types: Iterable[str | None]) -> dict[str, str]:
    """For each type, its cancer: the narrowest type that holds it and all that are related to it.

    >>> cancers_of(["LUAD", "LUSC", "GBM", None])
    {'GBM': 'GBM', 'LUAD': 'NSCLC', 'LUSC': 'NSCLC'}
    """
    lineages = {kind: _lineage(kind) for kind in sorted(set(filter(None, types)))}

    def shared(codes: list[str]) -> str:
        related = [other for other in lineages.values() if other[-1] == codes[-1]]
        return next(code for code in codes if all(code in other for other in related))

    return {kind: shared(codes) for kind, codes in lineages.items()}


def type_of(stated: Sequence[str | None], of_study: str | None) -> str | None:
    """`stated` is what the patient's clinical columns say, the most detailed first.

    A study's own type gives way only to a known type that says more, or something else. A known
    type comes back as its code.

    >>> type_of(["Lung Adenocarcinoma"], "NSCLC"), type_of(["NSCLC"], "luad")
    ('LUAD', 'LUAD')
    >>> type_of(["tumour"], "my type"), type_of([None, "THCA"], "mixed"), type_of([], "mixed")
    ('my type', 'THCA', None)
    """
    names = [name.strip() for name in stated if name and is_a_type(name)]
    known = next(filter(_is_known, names), None)
    if not of_study or not is_a_type(of_study):
        return code_of(known) if known else next(iter(names), None)
    kind = of_study if known is None or is_within(of_study, known) else known
    return code_of(kind) if _is_known(kind) else kind


def is_chosen(kind: str | None, labels: Sequence[str | None], wanted: str) -> bool:
    """A name that is not OncoTree's also chooses the patients whose `labels` have it."""
    is_label = not is_in_oncotree(wanted) and code_of(wanted) in map(code_of, filter(None, labels))
    return is_label or bool(kind and is_within(kind, wanted))


def is_in_oncotree(name: str) -> bool:
    return any(row["code"] == code_of(name) and row["scheme"] == "OncoTree" for row in _table())


def _is_known(name: str) -> bool:
    return code_of(name) in wider_types()
