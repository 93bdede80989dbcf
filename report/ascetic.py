"""The figures of an ASCETIC run."""

import textwrap
from collections.abc import Hashable, Mapping, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from evotrail.model.names import GERMLINE_LABEL, step_name
from evotrail.report import theme
from evotrail.report.canvas import Canvas, message, short
from evotrail.report.graphs import Arrow, Node, draw_graph

MOST_EDGES = 50
IN_LINE = 3  # genes with no edge
MOST_STEPS = 30
LABELLED_EDGES = 24
MOST_STRATA = 6


class Curve(NamedTuple):
    estimate: pd.DataFrame  # months, survival, low, high
    months: NDArray[np.float64]  # each patient's time
    event: NDArray[np.bool_]

    def at_risk(self, times: Sequence[float]) -> list[int]:
        """For each time, the patients whose own time is that or later."""
        # Not `add_at_risk_counts`, which counts just after a time, or at the last event before it.
        from lifelines.utils import survival_table_from_events  # slow to import

        counts = survival_table_from_events(self.months, self.event)["at_risk"]
        return [int(count) for count in counts.reindex(times, method="bfill", fill_value=0)]


def risk_colour(group: int, groups: int) -> str:
    return theme.RISKS[round((group - 1) * 3 / max(1, groups - 1))]


@theme.themed()
def network(ranking: pd.DataFrame, edges: pd.DataFrame) -> Figure:
    """A row for each rank. An edge's width, and its label, is its confidence."""
    shown = edges.head(MOST_EDGES)
    ranked = ranking.dropna(subset="rank").sort_values("patients", ascending=False, kind="stable")
    if ranked.empty:
        return message("No patient orders two of the genes.")
    has_edge = ranked["alteration"].isin([*shown["from"], *shown["to"]])
    linked, alone = ranked[has_edge], ranked[~has_edge]
    ranks = sorted(set(ranked["rank"]))
    nodes: dict[Hashable, Node] = {
        name: Node(f"{short(name)}\n{patients:,}", layer=ranks.index(rank))
        for name, rank, patients in linked[["alteration", "rank", "patients"]].values
    }
    for rank, rows in alone.groupby("rank"):
        names = [f"{short(name)} ({n:,})" for name, n in rows[["alteration", "patients"]].values]
        lines = [
            ", ".join(names[first : first + IN_LINE]) for first in range(0, len(names), IN_LINE)
        ]
        nodes["alone", rank] = Node("\n".join(lines), theme.UNKNOWN, theme.MUTED, ranks.index(rank))
    labelled = len(shown) <= LABELLED_EDGES
    arrows = [
        _arrow(start, end, confidence, labelled)
        for start, end, confidence in shown[["from", "to", "confidence"]].values
    ]
    canvas = Canvas()
    middles = draw_graph(canvas, 0, 0, nodes, arrows)[1]
    for rank, y in zip(ranks, middles, strict=False):
        canvas.text(-10, y, f"rank {rank}", "right", color=theme.MUTED)
    if len(alone):
        said = "White boxes: ranked genes with no edge drawn, and their carriers."
        canvas.text(0, canvas.bottom + 14, said, color=theme.MUTED)
    if shown["confidence"].notna().any():
        canvas.legend(
            0, canvas.bottom + 16, {"confidence of 0.5 or more": theme.STRONG, "less": theme.LIGHT}
        )
    return canvas.finish()


def _arrow(start: str, end: str, confidence: float, labelled: bool) -> Arrow:
    if pd.isna(confidence):
        return Arrow(start, end)
    label = f"{confidence:.2f}" if labelled else ""
    colour = theme.STRONG if confidence >= 0.5 else theme.LIGHT
    return Arrow(start, end, label, 0.4 + 2 * confidence, colour=colour)


@theme.themed()
def signatures(groups: pd.DataFrame, steps: pd.DataFrame) -> Figure:
    """Each step's coefficient, and its prevalence in each group."""
    weighted = steps[steps["coefficient"] != 0]
    if weighted.empty:
        return message("No prognostic signature.")
    table = weighted.pivot_table("prevalence", ["coefficient", "from", "to"], "group")
    strongest = np.argsort(-np.abs(table.index.get_level_values(0)))[:MOST_STEPS]
    table = table.iloc[strongest].sort_index(ascending=False)
    canvas = Canvas()
    half = 60  # of the coefficients' axis
    bar = 52  # the width of a prevalence of 100%
    largest = max(abs(key[0]) for key in table.index)
    left = 2 * half + 50
    canvas.text(half, -14, "log hazard ratio", "center", color=theme.MUTED)
    for place, (number, patients) in enumerate(groups[["group", "patients"]].values):
        canvas.text(
            left + place * (bar + 36),
            -18,
            f"group {number}\n{patients:,} patients",
            color=theme.MUTED,
        )
    for row, ((coefficient, a, b), shares) in enumerate(
        zip(table.index, table.values, strict=True)
    ):
        y = 14 * row
        length = half * coefficient / largest
        canvas.text(
            -4, y + 5, step_name("" if a == GERMLINE_LABEL else short(a), short(b)), "right"
        )
        canvas.box(
            half + min(0, length),
            y,
            abs(length),
            10,
            theme.WARM if coefficient > 0 else theme.STRONG,
        )
        canvas.text(2 * half + 34, y + 5, f"{coefficient:+.2f}", "right")
        for place, share in enumerate(shares):
            x = left + place * (bar + 36)
            canvas.box(x, y, bar, 10, theme.EMPTY)
            canvas.box(x, y, bar * share, 10, risk_colour(place + 1, len(groups)))
            canvas.text(x + bar + 3, y + 5, f"{share:.0%}", size=7)
    canvas.lines([[(half, -3), (half, 14 * len(table))]])
    meaning = "A + B: the patient has both, in whichever order"
    canvas.text(0, 14 * len(table) + 10, meaning, size=7, color=theme.MUTED)
    return canvas.finish()


@theme.themed()
def survival(strata: Mapping[str, Mapping[int, Curve]], endpoint: str, caption: str) -> Figure:
    """A panel for each of the first strata, as the groups were compared within them."""
    shown = list(strata)[:MOST_STRATA]
    if len(shown) < len(strata):
        caption += f"\nThe {len(shown)} largest of {len(strata)} studies and cancer types."
    groups = max(group for curves in strata.values() for group in curves)
    columns, table_height = min(2, len(shown)), 0.3 + 0.17 * groups
    rows = ceil(len(shown) / columns)
    size = (5.6 if columns == 1 else 9, 0.4 + rows * (2.8 + table_height))
    figure = Figure(figsize=size, layout="constrained")
    figure.suptitle(caption, x=0.01, ha="left", size=theme.SIZE, color=theme.MUTED)
    for name, panel in zip(
        shown, figure.subfigures(rows, columns, squeeze=False).flat, strict=False
    ):
        _survival_panel(panel, name, strata[name], groups, endpoint, table_height)
    return figure


def _survival_panel(
    panel: SubFigure,
    name: str,
    curves: Mapping[int, Curve],
    groups: int,
    endpoint: str,
    table_height: float,
) -> None:
    """Kaplan–Meier curves with 95% intervals, over the numbers at risk."""
    axes, below = panel.subplots(2, sharex=True, height_ratios=[2.6, table_height])
    longest = max(1, *(curve.months.max() for curve in curves.values()))
    ticks = [
        tick
        for tick in MaxNLocator(6, steps=[1, 2, 3, 6, 10]).tick_values(0, longest)
        if 0 <= tick <= longest
    ]
    for row, (group, curve) in enumerate(curves.items()):
        colour = risk_colour(group, groups)
        estimate = curve.estimate
        axes.step(
            estimate["months"],
            estimate["survival"],
            where="post",
            color=colour,
            label=f"group {group}" + {1: ": lowest risk", groups: ": highest risk"}.get(group, ""),
        )
        axes.fill_between(
            estimate["months"],
            estimate["low"],
            estimate["high"],
            step="post",
            color=colour,
            alpha=0.15,
            lw=0,
        )
        censored = estimate[estimate["months"].isin(curve.months[~curve.event])]
        axes.plot(censored["months"], censored["survival"], "|", color=colour, ms=3, mew=0.5)
        for tick, count in zip(ticks, curve.at_risk(ticks), strict=True):
            below.text(tick, row, f"{count:,}", ha="center", va="center")
    axes.set(
        ylim=(0, 1.02),
        xlim=(-0.05 * longest, 1.05 * longest),
        xticks=ticks,
        xlabel="months",
        ylabel=endpoint.upper(),
    )
    axes.tick_params(labelbottom=True)
    axes.set_title(
        textwrap.shorten(name, 70, placeholder="…"), loc="left", size=theme.SIZE, weight="bold"
    )
    axes.legend(loc="best")
    below.set(
        ylim=(len(curves) - 0.5, -0.6),
        yticks=range(len(curves)),
        yticklabels=[f"group {n}" for n in curves],
    )
    below.set_title("At risk", loc="left", size=theme.SIZE, color=theme.MUTED)
    below.tick_params(length=0, labelbottom=False)
    below.spines[:].set_visible(False)
