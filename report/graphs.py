"""Draws a directed graph in layers, after Sugiyama."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import igraph
import numpy as np
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path
from numpy.typing import NDArray

from evotrail.report.canvas import Canvas, Point, height_of, width_of
from evotrail.report.theme import EMPTY, INK, MUTED, SIZE

PADDING = 4
SPACING = 10
LABEL_SIZE = SIZE - 1.5
HEAD = 5
SWEEPS = 12  # through the layers, upwards and downwards in turn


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


class _Box(NamedTuple):
    x: float  # of its centre
    y: float
    width: float
    height: float
    layer_height: float


def draw_graph(
    canvas: Canvas, x: float, y: float, nodes: Mapping[Hashable, Node], arrows: Sequence[Arrow]
) -> tuple[float, list[float]]:
    """Returns the right edge, and the middle of each layer followed by the bottom edge."""
    if not nodes:
        return x, [y]
    number = {key: position for position, key in enumerate(nodes)}
    arrows = [arrow for arrow in arrows if arrow.start != arrow.end]
    ends = [(number[arrow.start], number[arrow.end]) for arrow in arrows]
    labelled = any(arrow.label for arrow in arrows)
    stride = 2 if labelled else 1  # labels get layers of their own, so none can cover another
    places, routes = _layout(ends, [node.layer for node in nodes.values()], stride)
    sizes = [
        (width_of(n.label) + 2 * PADDING, height_of(n.label) + PADDING) for n in nodes.values()
    ]
    sizes += [(0, 0)] * (len(places) - len(nodes))
    labels = {
        route[-2]: arrow.label
        for arrow, route in zip(arrows, routes, strict=True)
        if arrow.label and len(route) > 2
    }
    for item, label in labels.items():
        sizes[item] = (width_of(label, LABEL_SIZE), height_of(label, LABEL_SIZE))
    across, bands = _arrange(places, sizes, routes, labelled)
    halves = np.array(sizes)[:, 0] / 2
    across += x - (across - halves).min()
    bands = {layer: (y + middle, height) for layer, (middle, height) in bands.items()}
    # An arrow runs straight through the whole of a layer, or it would pass behind its nodes.
    boxes = [
        _Box(at, bands[layer][0], *size, bands[layer][1])
        for at, (layer, _), size in zip(across.tolist(), places, sizes, strict=True)
    ]

    for node, box in zip(nodes.values(), boxes, strict=False):
        corner = (box.x - box.width / 2 + 2, box.y - box.height / 2 + 2)
        style: dict[str, Any] = {"fc": node.fill, "ec": MUTED, "lw": 0.5, "zorder": 2}
        canvas.axes.add_artist(
            FancyBboxPatch(corner, box.width - 4, box.height - 4, "round,pad=2", **style)
        )
        canvas.text(box.x, box.y, node.label, "center", color=node.ink)
    ports = _ports(routes, boxes)
    for place, (arrow, route) in enumerate(zip(arrows, routes, strict=True)):
        stops = [boxes[item] for item in route]
        stops[0] = stops[0]._replace(x=ports[route[0], place])
        stops[-1] = stops[-1]._replace(x=ports[route[-1], place])
        _draw_arrow(canvas, arrow, stops)
    for item, label in labels.items():
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
        canvas.text(boxes[item].x, boxes[item].y, label, "center", size=LABEL_SIZE, bbox=backing)
    right = float((across + halves).max())
    bottom = max(b.y + b.height / 2 for b in boxes)
    canvas.cover(right, bottom)
    return right, [*(middle for layer, (middle, _) in bands.items() if layer % stride == 0), bottom]


def _layout(
    ends: list[tuple[int, int]], given: list[int | None], stride: int
) -> tuple[list[tuple[int, float]], list[list[int]]]:
    """Each item's layer and place in it, and each arrow's route through the items.

    The nodes come first. A long arrow adds an item to each layer that it crosses. Here the
    arrow from 0 to 2 passes node 1's layer, as item 3:

    >>> places, routes = _layout([(0, 1), (1, 2), (0, 2)], [None, None, None], stride=1)
    >>> [layer for layer, _ in places]
    [0, 1, 2, 1]
    >>> routes
    [[0, 1], [1, 2], [0, 3, 2]]
    """
    layers = [stride * layer for layer in _layers(ends, given)]
    routes = []
    for start, end in ends:
        way = 1 if layers[end] > layers[start] else -1
        crossed = range(layers[start] + way, layers[end], way)
        routes.append([start, *range(len(layers), len(layers) + len(crossed)), end])
        layers += crossed
    return list(zip(layers, _uncrossed(layers, _links(routes)), strict=True)), routes


def _layers(ends: list[tuple[int, int]], given: list[int | None]) -> list[int]:
    """Unless all are given, each node lies below its longest path, once cycles are broken."""
    if None not in given:
        used = sorted({layer or 0 for layer in given})
        return [used.index(layer or 0) for layer in given]
    # A lone node that asks for the top, such as the germline, has it to itself.
    top = [given.index(0)] if 0 in given else []
    below = [(root, node) for root in top for node, layer in enumerate(given) if layer is None]
    graph = igraph.Graph(len(given), sorted({*ends, *below}), directed=True)
    graph.reverse_edges(graph.feedback_arc_set())
    layers = [0] * len(given)
    for node in graph.topological_sorting():
        layers[node] = max((layers[above] + 1 for above in graph.predecessors(node)), default=0)
    return layers


def _uncrossed(layers: list[int], links: list[tuple[int, int]]) -> list[float]:
    """Each item's place in its layer, by sorting towards its neighbours in the last layer done.

    Not igraph's `layout_sugiyama`, which can crash the process when it is given the layers.

    >>> _uncrossed([0, 0, 1, 1], [(0, 3), (1, 2)])
    [0.25, 0.75, 0.75, 0.25]
    """
    rows, neighbours = defaultdict(list), defaultdict(list)
    for item, layer in enumerate(layers):
        rows[layer].append(item)
    for a, b in links:
        neighbours[a, layers[b] - layers[a]].append(b)
        neighbours[b, layers[a] - layers[b]].append(a)
    places = [0.5] * len(layers)
    for sweep in range(SWEEPS + 1):
        side = 1 if sweep % 2 else -1
        for layer in sorted(rows, reverse=side > 0):
            wanted = {
                item: fmean(places[other] for other in neighbours[item, side] or [item])
                for item in rows[layer]
            }
            rows[layer].sort(key=wanted.__getitem__)
            for place, item in enumerate(rows[layer]):
                places[item] = (place + 0.5) / len(rows[layer])
    return places


def _links(routes: list[list[int]]) -> list[tuple[int, int]]:
    """The stretches of the routes, each from one layer to the next."""
    return [link for route in routes for link in pairwise(route)]


def _arrange(
    places: list[tuple[int, float]],
    sizes: list[Point],
    routes: list[list[int]],
    labelled: bool,
) -> tuple[NDArray[np.float64], dict[int, Point]]:
    """Each item's x, and each layer's middle and height.

    Keeps the layout's order in each layer, and moves each item towards its neighbours. Here a
    parent ends up midway between its two children, which are their width and SPACING apart:

    >>> places = [(0, 0.0), (1, 0.0), (1, 1.0)]
    >>> across, bands = _arrange(places, [(30, 10)] * 3, [[0, 1], [0, 2]], labelled=False)
    >>> (across - across[0]).tolist()
    [0.0, -20.0, 20.0]
    >>> bands
    {0: (5.0, 10), 1: (43.0, 10)}
    """
    rows = defaultdict(list)
    for item in sorted(range(len(places)), key=places.__getitem__):
        rows[places[item][0]].append(item)
    neighbours = defaultdict(list)
    for a, b in _links(routes):
        neighbours[a].append(b)
        neighbours[b].append(a)
    room = np.array([width + SPACING for width, _ in sizes])
    across = np.zeros(len(places))

    def pull(row: list[int], towards: Mapping[int, list[int]]) -> None:
        packed = room[row].cumsum() - room[row] / 2
        wanted = np.array([across[towards.get(item, [item])].mean() for item in row]) - packed
        # The mean of pushing right and pushing left keeps the items apart, and centred.
        pushed_right = np.maximum.accumulate(wanted)
        pushed_left = np.minimum.accumulate(wanted[::-1])[::-1]
        across[row] = packed + (pushed_right + pushed_left) / 2

    for sweep in range(SWEEPS):
        for row in rows.values() if sweep % 2 else reversed(rows.values()):
            pull(row, neighbours)
    if labelled:  # last, only the labels move, each to the node that it points to
        targets = {route[-2]: [route[-1]] for route in routes}
        for layer, row in rows.items():
            if layer % 2:
                pull(row, targets)

    # Arrows that go far sideways need a taller gap, or they merge into one line.
    gaps: dict[int, float] = defaultdict(lambda: 18 if labelled else 28)
    for a, b in _links(routes):
        upper = min(places[a][0], places[b][0])
        gaps[upper] = max(gaps[upper], min(70, abs(across[a] - across[b]) / 3.5))
    bands = {}
    top = 0.0
    for layer, row in rows.items():
        height = max(sizes[item][1] for item in row)
        bands[layer] = (top + height / 2, height)
        top += height + gaps[layer]
    return across, bands


def _ports(routes: list[list[int]], boxes: list[_Box]) -> dict[tuple[int, int], float]:
    """Where an arrow meets a node, by node and arrow: spread out, so that none cross there.

    Arrow 0 goes to the right, so it leaves node 0 to the right of arrow 1:

    >>> boxes = [_Box(x, y, 30, 10, 10) for x, y in [(50, 0), (90, 40), (10, 40)]]
    >>> ports = _ports([[0, 1], [0, 2]], boxes)
    >>> ports[0, 0], ports[0, 1]
    (54.0, 46.0)
    """
    sides = defaultdict(list)
    for arrow, route in enumerate(routes):
        for node, other in ((route[0], route[1]), (route[-1], route[-2])):
            sides[node, boxes[other].y > boxes[node].y].append((boxes[other].x, arrow))
    ports = {}
    for (node, _below), others in sides.items():
        pitch = min(8, (boxes[node].width - 4) / len(others))
        for place, (_, arrow) in enumerate(sorted(others)):
            ports[node, arrow] = boxes[node].x + pitch * (place - (len(others) - 1) / 2)
    return ports


def _draw_arrow(canvas: Canvas, arrow: Arrow, stops: list[_Box]) -> None:
    first, last = stops[0], stops[-1]
    way = 1 if last.y > first.y else -1
    tip = last.y - way * (last.height / 2 + 0.5)
    points = [(first.x, first.y + way * first.height / 2)]
    points.append((first.x, first.y + way * first.layer_height / 2))
    for stop in stops[1:-1]:
        points += [(stop.x, stop.y + side * stop.layer_height / 2) for side in (-way, way)]
    points.append((last.x, last.y - way * (last.layer_height / 2 + 0.5 + HEAD)))
    points.append((last.x, tip - way * (HEAD - 0.5)))
    curve = [points[0]]
    for (x0, y0), (x1, y1) in pairwise(points):
        curve += [(x0, (y0 + y1) / 2), (x1, (y0 + y1) / 2), (x1, y1)]
    path = Path(curve, [Path.MOVETO, *[Path.CURVE4] * (len(curve) - 1)])
    dashes = (0, (3.5 / arrow.width, 2 / arrow.width)) if arrow.dashed else "-"
    canvas.axes.add_artist(
        PathPatch(path, fill=False, ec=arrow.colour, lw=arrow.width, ls=dashes, zorder=1)
    )
    half = 1.8 + arrow.width / 2
    base = tip - way * HEAD
    head = [(last.x, tip), (last.x - half, base), (last.x + half, base)]
    canvas.axes.add_artist(Polygon(head, fc=arrow.colour, lw=0, zorder=1))
