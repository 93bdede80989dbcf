"""Drivers by patients, under their clinical values."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from numpy.typing import NDArray

from evotrail.model.names import commonest, natural_order
from evotrail.report import theme
from evotrail.report.canvas import Canvas, message, short

STATES = {
    "wild type": theme.EMPTY,
    "not assayed": "#b9bec8",
    "order unknown": "#44aa99",
    "subclonal": theme.SAND,
    "truncal": "#882255",
}
ROW = 12  # points
SHADES = 5  # of a track of numbers
MISSING = "no value"


@theme.themed()
def oncoprint(
    states: pd.DataFrame, tracks: pd.DataFrame, is_grouped: bool, ids: Sequence[str] | None
) -> Figure:
    """`states` is drivers by patients, as places in STATES. The first track may group them."""
    if states.empty:
        return message("These patients have no driver.")
    cells = states.to_numpy()
    coded = [(str(name), *_coded(values)) for name, values in tracks.items()]
    grouping = [coded[0][1]] if is_grouped else []
    order = np.lexsort((*-cells[::-1], *(cells < 2)[::-1], *grouping))
    canvas, width = Canvas(), min(640, max(200, 16 * cells.shape[1]))
    y = 0.0
    for name, codes, colours in coded:
        y = canvas.heatmap(0, y, width, codes[None, order], [*colours.values()], [short(name)]) + 2
    top = y + 4 if coded else 0
    names = list(map(short, states.index))
    bottom = canvas.heatmap(0, top, width, cells[:, order], list(STATES.values()), names, ROW)
    for row, driver in enumerate(cells):
        carrying, assayed, y = (driver >= 2).sum(), (driver != 1).sum(), top + ROW * (row + 0.5)
        canvas.text(width + 30, y, f"{carrying / assayed:.0%}", "right")
        canvas.text(width + 36, y, f"{carrying:,} of {assayed:,}", color=theme.MUTED)
    canvas.patient_labels(bottom, width, cells.shape[1], ids and [ids[n] for n in order])
    shown = {name: colour for n, (name, colour) in enumerate(STATES.items()) if n in cells}
    canvas.legend(0, -12, dict(reversed(shown.items())))
    for name, codes, colours in coded:
        y = canvas.bottom + 12
        canvas.text(-4, y, short(name), "right", color=theme.MUTED)
        used = {label: c for n, (label, c) in enumerate(colours.items()) if n in codes}
        canvas.legend(0, y, used, max(width, 400))
    return canvas.finish()


def _coded(values: "pd.Series[Any]") -> tuple[NDArray[np.int64], dict[str, str]]:
    """Each patient's place among the labels, and each label's colour."""
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > len(theme.GROUPS):
        ranges = pd.qcut(values, SHADES, duplicates="drop").cat.remove_unused_categories()
        extremes = values.groupby(ranges, observed=True).agg(["min", "max"]).to_numpy()
        colours = {
            f"{low:.4g} to {high:.4g}": to_hex(colormaps["Blues"](0.2 + 0.8 * n / SHADES))
            for n, (low, high) in enumerate(extremes)
        }
        codes = np.where(values.isna(), len(colours), ranges.cat.codes)
        return codes, colours | {MISSING: theme.UNKNOWN}
    texts = [None if pd.isna(v) else f"{v:g}" if isinstance(v, float) else str(v) for v in values]
    labels = sorted(commonest(Counter(filter(None, texts)), len(theme.GROUPS)), key=natural_order)
    place = {None: len(labels) + 1} | {label: n for n, label in enumerate(labels)}
    codes = np.array([place.get(text, len(labels)) for text in texts])
    # Neighbouring labels get colours that are far apart.
    palette = [theme.GROUPS[4 * n % len(theme.GROUPS)] for n in range(len(labels))]
    colours = {f"{label} ": colour for label, colour in zip(labels, palette, strict=True)}
    return codes, colours | {"rarer values": theme.RULE, MISSING: theme.UNKNOWN}
