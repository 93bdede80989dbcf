"""Draws a directed graph in layers, with igraph's Sugiyama layout."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import igraph
import numpy as np
from matplotlib.bezier import BezierSegment
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path

from evotrail.report.canvas import Canvas, Point, height_of, width_of
from evotrail.report.theme import EMPTY, INK, MUTED, SIZE

PADDING = 4
SPACING = 10
LABEL_SIZE = SIZE - 1.5


class Node(NamedTuple):
    label: str
    fill: str = EMPTY
    ink: str = INK
    layer: int | None = None


class Arrow(NamedTuple):
    start: Hashable
    end: Hashable
    label: str = ""
    width: float = 1.0
    dashed: bool = False
    colour: str = MUTED


def draw_graph(
    canvas: Canvas, x: float, y: float, nodes: Mapping[Hashable, Node], arrows: Sequence[Arrow]
) -> tuple[float, list[float]]:
    """Returns the right edge, and the middle of each layer followed by the bottom edge."""
    if not nodes:
        return x, [y]
    number = {key: position for position, key in enumerate(nodes)}
    arrows = [arrow for arrow in arrows if arrow.start != arrow.end]
    ends = [(number[arrow.start], number[arrow.end]) for arrow in arrows]
    places, routes = _layout(ends, [node.layer for node in nodes.values()])
    sizes = [
        (width_of(n.label) + 2 * PADDING, height_of(n.label) + PADDING) for n in nodes.values()
    ]
    sizes += [(0, 0)] * (len(places) - len(nodes))
    labelled = any(arrow.label for arrow in arrows)
    widest_label = max((width_of(arrow.label, LABEL_SIZE) for arrow in arrows), default=0)
    centres, middles = _centres(places, sizes, routes, widest_label, 46 if labelled else 28)
    left = (
        min(cx - size[0] / 2 for (cx, _), size in zip(centres, sizes, strict=True))
        - widest_label / 2
    )
    centres = [(cx - left + x, cy + y) for cx, cy in centres]

    taken = [(*centre, *size) for centre, size in zip(centres, sizes, strict=True) if size[0]]
    for node, (cx, cy, width, height) in zip(nodes.values(), taken, strict=True):
        corner = (cx - width / 2 + 2, cy - height / 2 + 2)
        canvas.axes.add_artist(
            FancyBboxPatch(
                corner,
                width - 4,
                height - 4,
                "round,pad=2",
                fc=node.fill,
                ec=MUTED,
                lw=0.5,
                zorder=2,
            )
        )
        canvas.text(cx, cy, node.label, "center", color=node.ink)
    for arrow, route in zip(arrows, routes, strict=True):
        two_way = (route[-1], route[0]) in ends
        points = _trimmed(
            [centres[stop] for stop in route], sizes[route[0]], sizes[route[-1]], two_way
        )
        _draw_arrow(canvas, arrow, points, taken)
    right = (
        max(cx + size[0] / 2 for (cx, _), size in zip(centres, sizes, strict=True))
        + widest_label / 2
    )
    canvas.cover(right, y + middles[-1])
    return right, [y + middle for middle in middles]


def _layout(
    ends: list[tuple[int, int]], given: list[int | None]
) -> tuple[list[tuple[int, float]], list[list[int]]]:
    """Each item's layer and place in it, and each arrow's route through the items.

    The nodes come first. A long arrow adds an item to each layer that it crosses.
    """
    first = igraph.Graph(len(given), ends, directed=True).layout_sugiyama(
        None if None in given else given
    )
    layers = [round(layer) for _, layer in first.coords[: len(given)]]
    routes = []
    for start, end in ends:
        way = 1 if layers[end] > layers[start] else -1
        crossed = range(layers[start] + way, layers[end], way)
        routes.append([start, *range(len(layers), len(layers) + len(crossed)), end])
        layers += crossed
    links = [sorted(pair, key=layers.__getitem__) for route in routes for pair in pairwise(route)]
    second = igraph.Graph(len(layers), links, directed=True).layout_sugiyama(layers)
    return [(layer, point[0]) for layer, point in zip(layers, second.coords, strict=False)], routes


def _centres(
    places: list[tuple[int, float]],
    sizes: list[Point],
    routes: list[list[int]],
    least_width: float,
    gap: float,
) -> tuple[list[Point], list[float]]:
    """Keeps the layout's order in each layer, and moves each item towards its neighbours."""
    rows = defaultdict(list)
    for item in sorted(range(len(places)), key=places.__getitem__):
        rows[places[item][0]].append(item)
    neighbours = defaultdict(list)
    for a, b in (pair for route in routes for pair in pairwise(route)):
        neighbours[a].append(b)
        neighbours[b].append(a)
    room = np.array([max(width, least_width) + SPACING for width, _ in sizes])
    across = np.zeros(len(places))
    for sweep in range(12):
        for row in list(rows.values())[:: 1 if sweep % 2 else -1]:
            packed = room[row].cumsum() - room[row] / 2
            wanted = np.array([across[neighbours[item] or [item]].mean() for item in row]) - packed
            # The mean of pushing right and pushing left keeps the items apart, and centred.
            across[row] = (
                packed
                + (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
            )

    down, middles, top = np.zeros(len(places)), [], 0.0
    for row in rows.values():
        height = max(sizes[item][1] for item in row)
        down[row] = top + height / 2
        middles.append(top + height / 2)
        top += height + gap
    return list(zip(across.tolist(), down.tolist(), strict=True)), [*middles, top - gap]


def _trimmed(points: list[Point], start: Point, end: Point, two_way: bool) -> list[Point]:
    """From the side of one box that faces the other, to that side of the other."""
    way = 1 if points[-1][1] > points[0][1] else -1

    def rim(centre: Point, towards: Point, size: Point, side: int) -> Point:
        lean = float(np.clip((towards[0] - centre[0]) / 6, -size[0] / 3, size[0] / 3))
        return centre[0] + lean + 5 * way * two_way, centre[1] + side * (size[1] / 2 + 0.5)

    return [
        rim(points[0], points[1], start, way),
        *points[1:-1],
        rim(points[-1], points[-2], end, -way),
    ]


def _draw_arrow(
    canvas: Canvas,
    arrow: Arrow,
    points: list[Point],
    taken: list[tuple[float, float, float, float]],
) -> None:
    curve = [points[0]]
    for (x0, y0), (x1, y1) in pairwise(points):
        curve += [(x0, y0 + (y1 - y0) * 0.4), (x1, y1 - (y1 - y0) * 0.5), (x1, y1)]
    path = Path(curve, [Path.MOVETO, *[Path.CURVE4] * (len(curve) - 1)])
    dashes = (0, (3, 2)) if arrow.dashed else "-"
    head = "-|>,head_length=4,head_width=2"
    canvas.axes.add_artist(
        FancyArrowPatch(
            path=path, arrowstyle=head, color=arrow.colour, lw=arrow.width, ls=dashes, zorder=1
        )
    )
    if not arrow.label:
        return
    width, height = width_of(arrow.label, LABEL_SIZE) + 2, height_of(arrow.label, LABEL_SIZE) + 1
    segments = [BezierSegment(curve[first : first + 4]) for first in range(0, len(curve) - 1, 3)]
    for share in (0.55, 0.7, 0.4, 0.8, 0.28, 0.62, 0.47, 0.2):
        for cx, cy in (segment(share) for segment in reversed(segments)):
            if all(
                abs(cx - ox) > (width + w) / 2 or abs(cy - oy) > (height + h) / 2
                for ox, oy, w, h in taken
            ):
                taken.append((cx, cy, width, height))
                backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
                canvas.text(cx, cy, arrow.label, "center", size=LABEL_SIZE, bbox=backing)
                return
