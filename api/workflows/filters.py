"""The filters and the names that all questions across studies share."""

from collections.abc import Collection
from typing import Any, NamedTuple

from evotrail.cypher.selection import select
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.genes import Symbols
from evotrail.model.errors import InputError, require
from evotrail.model.names import suggestion
from evotrail.model.selection import Condition, Selection, parse_conditions
from evotrail.workflows.base import Names, log, names_in


class Filters(NamedTuple):
    studies: Names = ()
    cancer_types: Names = ()
    where: Names = ()

    def select(self, tx: Transaction) -> Selection:
        conditions = parse_conditions(names_in(self.where))
        selection = select(tx, names_in(self.studies), names_in(self.cancer_types), conditions)
        for condition in conditions:
            _check_values(tx, condition, list(selection.studies))
        return selection


def _check_values(tx: Transaction, condition: Condition, studies: list[str]) -> None:
    """`sex != female` would otherwise keep everyone where the values are F and M."""
    column, is_equality = condition.column, condition.operator in ("=", "!=")

    def comparable(row: dict[str, Any]) -> bool:
        has_numbers = condition.number is not None and row["numbers"] > 0
        return has_numbers or (is_equality and condition.text in row["texts"])

    rows = tx.rows("evidence/values", studies=studies, column=column)
    texts = sorted({text for row in rows for text in row["texts"]})
    require(
        any(map(comparable, rows)),
        f"No patient's {column} can be compared with {condition.text!r}. The values are"
        f" {', '.join(texts[:12]) or 'numbers'}{', …' * (len(texts) > 12)}.",
    )
    if lacking := [f"{row['lacking']:,} of {row['study']}" for row in rows if row["lacking"]]:
        log.warning("Left out, having no %s: %s.", column, ", ".join(lacking))
    if unlike := [r["study"] for r in rows if (r["texts"] or r["numbers"]) and not comparable(r)]:
        log.warning("%s has no value like %r in %s.", column, condition.text, ", ".join(unlike))


def units_of(cancer_types: dict[str, str | None], by: str) -> dict[str, str]:
    """Each study's unit of replication."""
    require(by in ("study", "cancer-type"), "--by must be study or cancer-type.")
    if by == "study":
        return {study: study for study in cancer_types}
    spelt: dict[str, str] = {}  # LUAD and luad are one type
    kinds = {study: kind or "unknown" for study, kind in cancer_types.items()}
    return {study: spelt.setdefault(kind.casefold(), kind) for study, kind in kinds.items()}


def driver_named(tx: Transaction, written: str) -> str:
    """Accepts an old symbol and any letter case."""
    if tx.row("evidence/known", names=[written])["names"]:
        return written
    known: list[str] = tx.row("evidence/drivers")["names"]
    for wanted in (written.casefold(), Symbols().name(written).casefold()):
        if len(found := [name for name in known if name.casefold() == wanted]) == 1:
            return found[0]
    raise InputError(f"No study has {written} as a driver.{suggestion(written, known)}")


def find_patient(
    tx: Transaction, written: str, within: Collection[str] | None = None
) -> dict[str, Any]:
    study, _, name = written.rpartition("/")
    found = tx.rows("evidence/patient", patient=written)
    found = found or [
        row for row in tx.rows("evidence/patient", patient=name) if row["study"] == study
    ]
    found = [row for row in found if within is None or row["study"] in within]
    place = f" of {', '.join(within)}" if within else ""
    require(found, f"No patient{place} is called {written!r}.")
    require(
        len(found) == 1,
        f"{', '.join(row['study'] for row in found)} each have that id. Write STUDY/ID.",
    )
    return found[0]
