"""A figure laid out in points, from the top left, that grows to hold what is drawn on it.

Every label is measured, so that layouts can leave it the room that it needs.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from evotrail.report.theme import INK, MUTED, RULE, SIZE

MARGIN = 8
LEADING = 1.25
LONGEST_NAME = 32
Point = tuple[float, float]
_SHIFT = {"left": 0, "top": 0, "center": 0.5, "right": 1, "bottom": 1}


@cache
def _letter_width(letter: str) -> float:
    font = FontProperties(family="DejaVu Sans", size=100)
    # Between two bars, 67.4 wide together, so that the space beside the letter counts too.
    width, _, _ = text_to_path.get_text_width_height_descent(f"|{letter}|", font, False)
    return float(width - 67.4) / 100


def width_of(text: str, size: float = SIZE) -> float:
    return size * max(sum(map(_letter_width, line)) for line in text.split("\n"))


def height_of(text: str, size: float = SIZE) -> float:
    return size * LEADING * (text.count("\n") + 1)


def short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"


class Canvas:
    def __init__(self) -> None:
        self._figure = Figure()
        self.axes = self._figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self.axes.set_autoscale_on(False)
        self.left = self.top = self.right = self.bottom = 0.0

    def cover(self, x: float, y: float, width: float = 0, height: float = 0) -> None:
        self.left, self.top = min(self.left, x), min(self.top, y)
        self.right, self.bottom = max(self.right, x + width), max(self.bottom, y + height)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        ha: str = "left",
        va: str = "center",
        size: float = SIZE,
        **style: Any,
    ) -> None:
        width, height = width_of(text, size), height_of(text, size)
        if style.get("weight") == "bold":
            width *= 1.15
        if style.get("rotation"):
            width, height = height, width
        self.cover(x - width * _SHIFT[ha], y - height * _SHIFT[va], width, height)
        self.axes.text(x, y, text, ha=ha, va=va, size=size, **style)

    def title(self, x: float, y: float, text: str) -> float:
        """Returns where its content starts."""
        self.text(x, y, text, va="top", size=SIZE + 1, weight="bold")
        return y + 20

    def lines(
        self,
        lines: Sequence[Sequence[Point]],
        colour: str = MUTED,
        width: float = 0.6,
        **style: Any,
    ) -> None:
        self.axes.add_collection(
            LineCollection(lines, colors=colour, linewidths=width, **style), autolim=False
        )

    def box(
        self, x: float, y: float, width: float, height: float, colour: str, **style: Any
    ) -> None:
        self.cover(x, y, width, height)
        self.axes.add_artist(Rectangle((x, y), width, height, facecolor=colour, **style))

    def legend(self, x: float, y: float, entries: dict[str, str], width: float = 1e9) -> None:
        left = x
        for label, colour in ((short(label), colour) for label, colour in entries.items()):
            if x > left and x + width_of(label) > left + width:
                x, y = left, y + 12
            self.box(x, y - 4, 8, 8, colour, edgecolor=RULE, linewidth=0.5)
            self.text(x + 12, y, label, color=MUTED)
            x += width_of(label) + 26

    def heatmap(
        self,
        x: float,
        y: float,
        width: float,
        cells: NDArray[np.integer],
        colours: Sequence[str],
        labels: Sequence[str],
        row: float = 11,
    ) -> float:
        """Rows of cells that index `colours`, labelled on the left. Returns where it ends."""
        rows, columns = cells.shape
        if not cells.size:
            return y
        self.cover(x, y, width, rows * row)
        extent = (x, x + width, y + rows * row, y)
        self.axes.imshow(
            to_rgba_array(colours)[cells], extent=extent, aspect="auto", interpolation="none"
        )
        gaps = [[(x, y + n * row), (x + width, y + n * row)] for n in range(1, rows)]
        if width / columns >= 4:
            gaps += [
                [(at, y), (at, y + rows * row)]
                for at in np.linspace(x, x + width, columns + 1)[1:-1]
            ]
        self.lines(gaps, "white", 0.7)
        for number, label in enumerate(labels):
            self.text(x - 4, y + (number + 0.5) * row, label, "right")
        return y + len(cells) * row

    def patient_labels(self, y: float, width: float, count: int, ids: Sequence[str] | None) -> None:
        """Below the columns: their `ids` if they fit, and else only their number."""
        if ids and width / count >= 6:
            self.column_labels(0, y, width, ids)
        else:
            self.text(width / 2, y + 4, f"{count:,} patients", "center", "top", color=MUTED)

    def column_labels(self, x: float, y: float, width: float, labels: Sequence[str]) -> None:
        pitch = width / max(1, len(labels))
        size = min(7, pitch * 0.8)
        for number, label in enumerate(labels):
            at = x + (number + 0.5) * pitch
            self.text(at, y + 3, short(label), "center", "top", size, rotation=90, color=INK)

    def finish(self) -> Figure:
        left, right = self.left - MARGIN, self.right + MARGIN
        top, bottom = self.top - MARGIN, self.bottom + MARGIN
        self.axes.set(xlim=(left, right), ylim=(bottom, top))
        self._figure.set_size_inches((right - left) / 72, (bottom - top) / 72)
        return self._figure


def message(text: str) -> Figure:
    """In place of a figure that would be empty."""
    canvas = Canvas()
    canvas.text(0, 0, text, color=MUTED)
    return canvas.finish()
