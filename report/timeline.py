"""The figure of a timeline."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evotrail.model.alterations import DOUBLING_NAME, Alteration, Kind
from evotrail.report import theme
from evotrail.report.canvas import Canvas, message, short

WIDTH, ROW, BAR = 260, 13, 60  # points
_KINDS = {
    Kind.MUTATION: ("mutation", theme.INK),
    Kind.LOSS: ("loss", theme.STRONG),
    Kind.LOH: ("loss", theme.STRONG),
    Kind.DELETION: ("loss", theme.STRONG),
    Kind.GAIN: ("gain", theme.WARM),
    Kind.AMPLIFICATION: ("gain", theme.WARM),
    Kind.DOUBLING: ("genome doubling", theme.SAND),
}


@theme.themed()
def figure(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """From tables of `timeline`, by their titles, one below another."""
    canvas, top = Canvas(), 0.0
    for title, table in tables.items():
        if len(table):
            _draw(canvas, top, table, title)
            top = canvas.bottom + 60
    if not top:
        return message("No two recurrent alterations are ordered in these patients.")
    return canvas.finish()


def _draw(canvas: Canvas, top: float, table: pd.DataFrame, title: str) -> None:
    bottom = top + ROW * len(table)
    ticks = np.array(MaxNLocator(6).tick_values(table["low"].min(), table["high"].max()))

    def x_of(position: float) -> float:
        return float(WIDTH * (position - ticks[0]) / (ticks[-1] - ticks[0]))

    canvas.lines([[(x_of(at), top), (x_of(at), bottom)] for at in ticks], theme.EMPTY, zorder=0)
    legend = {}
    for place, row in enumerate(table.to_dict("records")):
        y, name = top + ROW * (place + 0.5), row["alteration"]
        label, colour = _KINDS.get(Alteration.parse(name).kind, ("other", theme.MUTED))
        legend[label] = colour
        low, middle, high = (x_of(row[key]) for key in ("low", "position", "high"))
        if name == DOUBLING_NAME:
            canvas.box(low, top, high - low, bottom - top, colour, alpha=0.15, linewidth=0)
            canvas.lines([[(middle, top), (middle, bottom)]], colour, 0.8, linestyle="--")
        canvas.text(
            -6, y, short(name), "right", weight="bold" if name == DOUBLING_NAME else "normal"
        )
        canvas.lines([[(low, y), (high, y)]], colour, 1.2)
        canvas.axes.scatter([middle], [y], 18, colour, linewidths=0, zorder=3)
        share = row["carrying"] / max(row["assayed"], 1)
        canvas.box(WIDTH + 14, y - 4, BAR, 8, theme.EMPTY)
        canvas.box(WIDTH + 14, y - 4, BAR * share, 8, colour)
        canvas.text(WIDTH + BAR + 42, y, f"{share:.0%}", "right")
        canvas.text(WIDTH + BAR + 94, y, f"{row['informing']:,}", "right", color=theme.MUTED)

    canvas.text(WIDTH + 14, top - 8, "prevalence", color=theme.MUTED)
    canvas.text(WIDTH + BAR + 94, top - 8, "informing", "right", color=theme.MUTED)
    canvas.lines([[(0, bottom), (WIDTH, bottom)]])
    for at in ticks.round(6) + 0:
        canvas.text(x_of(at), bottom + 7, f"{at:g}", "center", color=theme.MUTED)
    canvas.text(0, bottom + 20, "← earlier", weight="bold")
    canvas.text(WIDTH, bottom + 20, "later →", "right", weight="bold")
    canvas.text(WIDTH / 2, bottom + 20, "log odds, with 95% interval", "center")
    if DOUBLING_NAME in table["alteration"].tolist():
        caption = "From segments, left of WGD is earlier than the passengers, not always before it."
        canvas.text(0, bottom + 34, caption, color=theme.MUTED)
    canvas.title(0, top - 38, title)
    if len(legend) > 1:
        canvas.legend(0, top - 14, legend)
