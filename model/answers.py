"""The table of `trajectory` for reading: its answer in sentences, and the rows worth showing."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from evotrail.model.errors import plural
from evotrail.model.patterns import Pattern
from evotrail.model.statuses import MEANINGS, Status

if TYPE_CHECKING:
    import pandas as pd

CANCERS_NAMED = 4
OTHER_OUTCOMES = ["same_clone", "other_branch", "ordered", "uncertain", "unplaced"]
_NO_FINDING = (Status.NOT_INFORMATIVE, Status.UNCLEAR, Status.CHANCE)
_UNITS = {"study": ("study", "studies"), "cancer_type": ("cancer type", "cancer types")}
_OF_AN_ORDER = {
    Status.REPLICATED: "{a} comes before {b}, and this replicates across {units}.",
    Status.ONE_STUDY: "{a} comes before {b} in one {unit}, and no other confirms it.",
    Status.POOLED_ONLY: "{a} comes before {b} overall, but the {units} do not confirm each other.",
    Status.REVERSED: "The evidence is for the reverse: {b} comes before {a}.",
    Status.CONFLICTING: "The {units} disagree on whether {a} or {b} comes first.",
    Status.UNCLEAR: "The data cannot tell whether {a} or {b} comes first.",
    Status.NOT_INFORMATIVE: "No patient's data show whether {a} or {b} comes first.",
}


def label_columns(table: "pd.DataFrame") -> list[str]:
    """The cancer, where they are kept apart, and the unit."""
    return list(table.columns[: list(table.columns).index("assayed")])


def pools_of(table: "pd.DataFrame") -> "list[pd.DataFrame]":
    """Each ends in its pooled row. Cancers come by their carriers, and those with none go."""
    if len(label_columns(table)) == 1:
        return [table]
    pools = [rows for _, rows in table.groupby("cancer", sort=False)][::-1]
    return [rows for rows in pools if rows["carrying"].any()] or pools[:1]


def rows_to_show(table: "pd.DataFrame") -> "pd.DataFrame":
    """Where cancers are kept apart, a cancer's only study would repeat its pooled row."""
    if len(label_columns(table)) == 1:
        return table
    labels = [n for rows in pools_of(table) for n in rows.index[len(rows) == 2 :]]
    return table.loc[labels]


def answer(pattern: Pattern, table: "pd.DataFrame") -> list[str]:
    *cancer, unit = label_columns(table)
    pooled = [rows.iloc[-1].to_dict() for rows in pools_of(table)]
    if not cancer:
        return [_verdict(pattern, pooled[0], unit), _counts(pattern, pooled[0])]
    with_findings = [row for row in pooled if row["status"] not in _NO_FINDING]
    named = with_findings[:CANCERS_NAMED] or pooled[:1]
    sentences = [
        f"{row['cancer']}: {_verdict(pattern, row, unit)} {_counts(pattern, row)}" for row in named
    ]
    if len(pooled) > 1 and with_findings:
        sentences.append(
            f"It has a finding in {len(with_findings)} of the {len(pooled)} cancers with carriers. "
            "Each was tested by itself, so chance gives one in twenty."
        )
    elif len(pooled) > 1:
        sentences.append("Nor is there a finding in any other cancer.")
    return sentences


def robustness(table: "pd.DataFrame") -> str:
    """Of the last pooled row. Empty if only one unit informs it."""
    pooled, (*cancer, unit) = table.iloc[-1].dropna(), label_columns(table)
    if "heterogeneity" not in pooled:
        return ""
    units = _units_of(unit)[1] + (f" of {pooled['cancer']}" if cancer else "")
    return (
        f"A test of whether the {units} differ gives p = {pooled['p_heterogeneity']:.2g}. The "
        f"evidence is weakest without {pooled['without']}: p = {pooled['p_without_one']:.2g}."
    )


def _units_of(heading: str) -> tuple[str, str]:
    return _UNITS.get(heading, (f"group by {heading}", f"groups by {heading}"))


def _verdict(pattern: Pattern, pooled: Mapping[Any, Any], heading: str) -> str:
    status = Status(pooled["status"])
    unit, units = _units_of(heading)
    if len(pattern.names) == 2 and pattern.orders() and status in _OF_AN_ORDER:
        a, b = (pattern.names[place] for place in pattern.orders()[0])
        return _OF_AN_ORDER[status].format(a=a, b=b, unit=unit, units=units)
    meaning = MEANINGS[status].replace("studies", units).replace("study", unit)
    return f"{pattern} has the status “{status}”. {meaning}"


def _counts(pattern: Pattern, pooled: Mapping[Any, Any]) -> str:
    assayed, carrying = plural(pooled["assayed"], "patient"), pooled["carrying"]
    which = "both" if len(pattern.names) == 2 else "them all"
    text = f"Of {assayed} assayed, {carrying:,} had {which}"
    if not carrying:
        return f"{text}."
    text += f": {pooled['supporting']:,} showed this"
    if pattern.orders():
        neither = carrying - pooled["supporting"] - pooled["reverse"]
        text += f", {pooled['reverse']:,} the reverse and {neither:,} neither"
    p = pooled["p_direction" if pattern.orders() else "p"]
    return f"{text}." if p is None or p != p else f"{text} (p = {p:.2g})."
