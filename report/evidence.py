"""One trajectory's evidence, as the sections of a page."""

import pandas as pd

from evotrail.model.answers import OTHER_OUTCOMES, label_columns, robustness, rows_to_show
from evotrail.report.page import Section
from evotrail.report.studies import forest
from evotrail.report.tables import PageTable


def evidence_sections(evidence: pd.DataFrame) -> list[Section]:
    """From the table of `trajectory`. The first table's download has all of it."""
    shown = rows_to_show(evidence)
    shown = shown[(shown["assayed"] > 0) | (shown.index == shown.index[-1])]
    labels = label_columns(shown)
    has_direction = evidence["p_direction"].notna().any()
    tests = ["share", "low", "high", "p_direction"] if has_direction else ["p"]
    counts = ["carrying", "supporting", "reverse"]
    main = PageTable(shown[[*labels, *counts, *tests, "status"]], whole=evidence)
    others = [name for name in OTHER_OUTCOMES if name != "ordered" or shown[name].any()]
    went = PageTable(shown[[*labels, "assayed", *counts, *others]])
    rest = shown.drop(
        columns=[*{*main.frame, *went.frame}.difference(labels), "ordered", "meaning"],
        errors="ignore",
    )
    more = PageTable(rest.dropna(axis=1, how="all"), "More columns", folded=True, whole=evidence)
    return [
        Section("Evidence", robustness(evidence), tables=[main]),
        *([Section("Forest plot", figures=[forest(evidence)])] if has_direction else []),
        Section(
            "Where the carriers went",
            "Each carrier is counted once. Two alterations in one clone cannot be told "
            "apart in time.",
            tables=[went, more],
        ),
    ]
