"""The figures of trajectories across studies."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evotrail.model.answers import label_columns, pools_of
from evotrail.model.statuses import Status
from evotrail.report import theme
from evotrail.report.canvas import Canvas, message, short
from evotrail.report.graphs import Arrow, Node, draw_graph

NETWORK_ORDERS = 20  # of one cancer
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
def forest(evidence: pd.DataFrame) -> Figure:
    """From the table of `trajectory`, less the studies and cancers with no carrier."""
    canvas, width = Canvas(), 200
    canvas.text(
        width / 2, -26, evidence.attrs["pattern"], "center", size=theme.SIZE + 1, weight="bold"
    )
    canvas.text(width + 10, -10, "called for : against, of carriers", color=theme.MUTED)
    bottom, unit = 0.0, label_columns(evidence)[-1]
    for rows in pools_of(evidence.rename(columns={unit: "study"})):
        bottom = _draw_pool(canvas, bottom, width, rows.to_dict("records"))
    canvas.lines(
        [[(width * at, -4), (width * at, bottom)] for at in (0, 0.5, 1)], theme.RULE, zorder=0
    )
    for at in (0, 0.5, 1):
        canvas.text(width * at, bottom + 7, f"{at:g}", "center", color=theme.MUTED)
    canvas.text(
        width / 2, bottom + 20, "estimated share in this order, with its 95% interval", "center"
    )
    return canvas.finish()


def _draw_pool(canvas: Canvas, top: float, width: float, rows: list[dict[Any, Any]]) -> float:
    """Returns where it ends."""
    *studies, pooled = rows
    if "cancer" in pooled and len(studies) == 1:
        studies = []  # the pooled row would repeat it
    shown = [*(row for row in studies if row["carrying"]), pooled]
    heights = [top + 13 * place + 4 for place in range(len(shown))]
    heights[-1] += 5 if studies else 0  # sets the pooled row apart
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
    return heights[-1] + 10


@theme.themed()
def trajectory_map(evidence: Mapping[str, pd.DataFrame]) -> Figure:
    """From each trajectory's table."""
    if not evidence:
        return message("No patient orders two drivers.")
    statuses = [dict(zip(t["study"][:-1], t["status"], strict=False)) for t in evidence.values()]
    units = sorted(set().union(*statuses))
    cells = np.array(
        [
            [shade_of(found[unit]) if unit in found else len(SHADES) for unit in units]
            + [shade_of(table["status"].iloc[-1])]
            for found, table in zip(statuses, evidence.values(), strict=True)
        ]
    )
    canvas = Canvas()
    width, colours = 14 * cells.shape[1], [*SHADES.values(), theme.UNKNOWN]
    bottom = canvas.heatmap(0, 0, width, cells, colours, list(evidence), row=13)
    for row, table in enumerate(evidence.values()):
        canvas.text(width + 6, 13 * row + 6.5, table["status"].iloc[-1], color=theme.MUTED)
    canvas.column_labels(0, bottom, width, [*units, "pooled"])
    canvas.legend(canvas.left, -14, SHADES)
    return canvas.finish()


@theme.themed()
def order_network(pairs: pd.DataFrame) -> Figure:
    """Each cancer's commonest orders, each an arrow in the colour of its status."""
    if pairs.empty:
        return message("No patient orders two drivers.")
    canvas = Canvas()
    canvas.text(
        0,
        0,
        "An arrow runs from earlier to later. Labels: patients for : against.",
        color=theme.MUTED,
    )
    colours = {name: colour for name, colour in SHADES.items() if name != "not informative"}
    colours["no clear direction"] = "#b9bec8"  # a thin line in the map's colour would not show
    canvas.legend(0, 14, colours)
    for cancer, rows in pairs.groupby("cancer", sort=False):
        top = canvas.bottom + 12
        shown = rows.head(NETWORK_ORDERS)
        nodes: dict[Hashable, Node] = {
            name: Node(short(name)) for name in [*shown["before"], *shown["after"]]
        }
        arrows = [
            Arrow(
                row["before"],
                row["after"],
                f"{row['supporting']}:{row['reverse']}",
                0.8 + 2 * row["supporting"] / shown["supporting"].max(),
                colour=colours.get(
                    list(SHADES)[shade_of(row["status"])], colours["no clear direction"]
                ),
            )
            for row in shown.to_dict("records")
        ]
        draw_graph(canvas, 0, canvas.title(0, top, str(cancer)) if cancer else top, nodes, arrows)
    return canvas.finish()
