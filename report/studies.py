"""The figures of one study, and of one trajectory across studies."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evotrail.model.statuses import Status
from evotrail.report import theme
from evotrail.report.canvas import Canvas, message, short

STATES = {
    "wild type": theme.EMPTY,
    "not assayed": "#b9bec8",
    "order unknown": "#44aa99",
    "subclonal": theme.SAND,
    "truncal": "#882255",
}
# A colour says what the status says, and nothing else.
SHADES = {
    "replicated": theme.STRONG,
    "significant, not replicated": theme.LIGHT,
    "no clear direction": "#e8e2d0",
    "conflicting": theme.SAND,
    "reversed": theme.WARM,
    "not informative": theme.EMPTY,
}
_SHADE_OF = {
    Status.REPLICATED: 0,
    Status.ONE_STUDY: 1,
    Status.POOLED_ONLY: 1,
    Status.SIGNIFICANT: 1,
    Status.UNCLEAR: 2,
    Status.CHANCE: 2,
    Status.CONFLICTING: 3,
    Status.REVERSED: 4,
    Status.NOT_INFORMATIVE: 5,
}


def shade_of(status: str) -> int:
    """Its place in SHADES."""
    return _SHADE_OF[Status(status)]


@theme.themed()
def oncoprint(states: pd.DataFrame) -> Figure:
    """Drivers by patients, as places in STATES."""
    if states.empty:
        return message("The study has no driver.")
    cells = states.to_numpy()
    order = np.lexsort((*-cells[::-1], *(cells < 2)[::-1]))
    canvas = Canvas()
    width = min(640, max(200, 16 * cells.shape[1]))
    canvas.legend(
        0,
        -12,
        {
            name: colour
            for place, (name, colour) in reversed(list(enumerate(STATES.items())))
            if place in cells
        },
    )
    bottom = canvas.heatmap(
        0, 0, width, cells[:, order], list(STATES.values()), list(map(short, states.index)), row=12
    )
    for row, driver in enumerate(cells):
        carrying = (driver >= 2).sum()
        assayed = (driver != 1).sum()
        canvas.text(width + 30, 12 * row + 6, f"{carrying / assayed:.0%}", "right")
        canvas.text(width + 36, 12 * row + 6, f"{carrying:,} of {assayed:,}", color=theme.MUTED)
    canvas.column_labels(0, bottom, width, states.columns[order].tolist())
    return canvas.finish()


@theme.themed()
def forest(pattern: str, evidence: pd.DataFrame) -> Figure:
    """From the table of `trajectory`, less the studies with no carrier."""
    *studies, pooled = evidence.to_dict("records")
    shown = [*(row for row in studies if row["carrying"]), pooled]
    canvas = Canvas()
    width = 200
    canvas.text(width / 2, -26, pattern, "center", size=theme.SIZE + 1, weight="bold")
    canvas.text(width + 10, -10, "called for : against, of carriers", color=theme.MUTED)
    heights = [13 * place + 4 for place in range(len(shown))]
    heights[-1] += 5  # sets the pooled row apart
    for y, row in zip(heights, shown, strict=True):
        counts = f"{row['supporting']:,} : {row['reverse']:,}, of {row['carrying']:,}"
        canvas.text(
            -6, y, short(row["study"]), "right", weight="bold" if row is pooled else "normal"
        )
        canvas.text(width + 10, y, f"{counts}  ({row['status']})")
    known = [(y, row) for y, row in zip(heights, shown, strict=True) if not pd.isna(row["share"])]
    if informative := [(y, row) for y, row in known if row is not pooled]:
        canvas.lines(
            [[(width * row["low"], at), (width * row["high"], at)] for at, row in informative],
            theme.STRONG,
            1,
        )
        sizes = np.array([row["carrying"] for _, row in informative])
        xs = [width * row["share"] for _, row in informative]
        ys = [at for at, _ in informative]
        canvas.axes.scatter(
            xs, ys, 8 + 40 * sizes / sizes.max(), theme.STRONG, marker="s", linewidths=0
        )
    if not pd.isna(pooled["share"]):
        y = heights[-1]
        low, share, high = (width * pooled[key] for key in ("low", "share", "high"))
        canvas.axes.fill([low, share, high, share], [y, y - 4.5, y, y + 4.5], color=theme.INK)
    bottom = heights[-1] + 10
    canvas.lines(
        [[(width * at, -4), (width * at, bottom)] for at in (0, 0.5, 1)], theme.RULE, zorder=0
    )
    for at in (0, 0.5, 1):
        canvas.text(width * at, bottom + 7, f"{at:g}", "center", color=theme.MUTED)
    canvas.text(
        width / 2, bottom + 20, "estimated share in this order, with its 95% interval", "center"
    )
    return canvas.finish()


@theme.themed()
def trajectory_map(evidence: Mapping[str, pd.DataFrame]) -> Figure:
    """From each trajectory's table."""
    if not evidence:
        return message("No patient orders two drivers.")
    colours = list(SHADES.values())
    cells = np.array([list(map(shade_of, table["status"])) for table in evidence.values()])
    canvas = Canvas()
    width = 14 * cells.shape[1]
    bottom = canvas.heatmap(0, 0, width, cells, colours, list(evidence), row=13)
    for row, table in enumerate(evidence.values()):
        canvas.text(width + 6, 13 * row + 6.5, table["status"].iloc[-1], color=theme.MUTED)
    canvas.column_labels(0, bottom, width, next(iter(evidence.values()))["study"].tolist())
    canvas.legend(canvas.left, -14, SHADES)
    return canvas.finish()
