"""The figures of a REVOLVER run."""

from collections import Counter
from collections.abc import Collection, Hashable
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray

from evotrail.model.errors import plural
from evotrail.model.names import GERMLINE_LABEL, Edge, commonest
from evotrail.report import theme
from evotrail.report.canvas import Canvas, Point, message, short, width_of
from evotrail.report.graphs import Arrow, Node, draw_graph

ROWS = 25
HYPOTHESES = 10
GREYS = ("#777777", "#c8c8c8")
GROUP_EDGES = 14
NETWORK_EDGES = 30
WIDTH = 640
DENDROGRAM_HEIGHT = 90
STABILITY_HEIGHT = 26
Way = tuple[tuple[str, bool], ...]  # down a decision tree: each driver asked about, and the answer


def from_germline(edges: pd.DataFrame) -> "pd.Series[bool]":
    return edges["from_germline"] if "from_germline" in edges else edges["from"] == GERMLINE_LABEL


def driver_graph(edges: pd.DataFrame) -> tuple[dict[Hashable, Node], list[tuple[Hashable, str]]]:
    """The nodes of a table of edges, and each edge's two keys. The germline's is None."""
    starts = [
        None if root else name
        for name, root in zip(edges["from"], from_germline(edges), strict=True)
    ]
    nodes: dict[Hashable, Node] = {
        key: Node(short(key)) if key else Node(GERMLINE_LABEL, theme.INK, "white", layer=0)
        for key in [*starts, *edges["to"]]
    }
    return nodes, list(zip(starts, edges["to"], strict=True))


@theme.themed()
def clusters(
    fits: pd.DataFrame,
    merges: list[float],
    edges: pd.DataFrame,
    subgroups: pd.DataFrame,
    supported: Collection[Edge] | None,
    ids: bool = True,
) -> Figure:
    """`fits` are the dendrogram's leaves, `merges` its triples, and `edges` the patients' own.

    The `supported` edges are drawn first; None means that no edge was tested.
    """
    if fits.empty:
        return message("No patient was fitted.")
    canvas = Canvas()
    width = min(WIDTH, max(240, 18 * len(fits)))
    order = _dendrogram(canvas, np.reshape(merges, (-1, 3)), width)
    fits = fits.iloc[order]
    y: float = DENDROGRAM_HEIGHT + 4
    if subgroups.empty:
        canvas.text(0, y + 8, "No subgroups", color=theme.MUTED)
        y += 12
    else:
        y = _stability(canvas, y, width, fits["group"].tolist(), subgroups)

    column = {
        key: place for place, key in enumerate(zip(fits["study"], fits["patient"], strict=True))
    }
    between = edges[~from_germline(edges)]
    drawn = [
        row
        for row in between[["study", "patient", "from", "to", "evidence"]].values.tolist()
        if tuple(row[:2]) in column
    ]
    counts = Counter((a, b) for *_, a, b, _ in drawn)
    if supported is None:
        blocks = [("Untested edges", counts, ROWS, (theme.STRONG, theme.LIGHT))]
    else:
        findings = Counter({edge: count for edge, count in counts.items() if edge in supported})
        blocks = [
            ("Supported edges", findings, ROWS, (theme.STRONG, theme.LIGHT)),
            ("Hypotheses: chance could give these", counts - findings, HYPOTHESES, GREYS),
        ]
    for title, block, most, (observed, transferred) in blocks:
        rows = {edge: row for row, edge in enumerate(commonest(block, most))}
        canvas.text(0, y + 14, title if rows else f"{title}: none between drivers", weight="bold")
        y += 16
        if not rows:
            continue
        cells = np.zeros((len(rows), len(fits)), dtype=int)
        for study, patient, a, b, evidence in drawn:
            if (a, b) in rows:
                cells[rows[a, b], column[study, patient]] = 1 if evidence == "observed" else 2
        key = {"observed in the patient": observed, "transferred from the cohort": transferred}
        canvas.legend(0, y + 10, key)
        labels = [f"{short(a)} → {short(b)}" for a, b in rows]
        y = canvas.heatmap(0, y + 18, width, cells, [theme.EMPTY, observed, transferred], labels)

    drivers = _rows_of(Counter(name for names in fits["drivers"] for name in set(names)))
    states = [
        [
            _state(name, names, trunk)
            for names, trunk in zip(fits["drivers"], fits["truncal"], strict=True)
        ]
        for name in drivers
    ]
    colours = [theme.EMPTY, "#882255", theme.SAND]
    canvas.legend(0, y + 14, {"truncal": colours[1], "subclonal": colours[2]})
    y = canvas.heatmap(0, y + 24, width, np.array(states), colours, list(map(short, drivers)))
    canvas.patient_labels(y, width, len(fits), fits["patient"].tolist() if ids else None)
    return canvas.finish()


def _state(name: str, drivers: list[str], truncal: list[str]) -> int:
    """0 if a patient lacks the driver, 1 if it is truncal, and 2 if it is subclonal."""
    if name in truncal:
        return 1
    return 2 if name in drivers else 0


def _rows_of(counts: Counter[Any]) -> dict[Any, int]:
    return {key: row for row, key in enumerate(commonest(counts, ROWS))}


def _dendrogram(canvas: Canvas, merges: NDArray[np.float64], width: float) -> list[int]:
    """Returns the leaves from left to right."""
    order, brackets = dendrogram_layout(merges)
    across = width / len(order)
    up = DENDROGRAM_HEIGHT / max(merges[:, 2].max(initial=0), 1e-9)
    lines = [[(x * across, DENDROGRAM_HEIGHT - y * up) for x, y in bracket] for bracket in brackets]
    canvas.lines(lines, theme.INK, 0.6 if len(order) < 300 else 0.3)
    canvas.text(-4, DENDROGRAM_HEIGHT / 2, "Ward's linkage", "right", color=theme.MUTED)
    return order


def dendrogram_layout(merges: NDArray[np.float64]) -> tuple[list[int], list[list[Point]]]:
    """The leaves from left to right, each one unit wide, and the corners of each merge's bracket.

    Leaves 0 and 2 merge at height 1 into node 3, which leaf 1 joins at height 4:

    >>> order, brackets = dendrogram_layout(np.array([[0.0, 2, 1], [1, 3, 4]]))
    >>> order
    [1, 0, 2]
    >>> brackets[1]
    [(0.5, 0.0), (0.5, 4.0), (2.0, 4.0), (2.0, 1.0)]
    """
    # Not SciPy's `dendrogram`, which recurses: patients who are alike nest thousands deep.
    from scipy.cluster.hierarchy import leaves_list  # slow to import

    if not len(merges):
        return [0], []
    sizes = np.zeros(len(merges))  # a linkage has this column, but the order does not rest on it
    order = leaves_list(np.column_stack([merges, sizes])).tolist()
    tops = [(place + 0.5, 0.0) for place in np.argsort(order).tolist()]
    brackets = []
    for first, second, height in merges.tolist():
        left, right = tops[int(first)], tops[int(second)]
        brackets.append([left, (left[0], height), (right[0], height), right])
        tops.append(((left[0] + right[0]) / 2, height))
    return order, brackets


def _stability(
    canvas: Canvas, y: float, width: float, groups: list[int], subgroups: pd.DataFrame
) -> float:
    stability = subgroups.set_index("group")["stability"].dropna().to_dict()
    pitch = width / len(groups)
    place = 0
    canvas.text(-4, y + 6, "group", "right", color=theme.MUTED)
    for group, members in groupby(groups):
        count = len(list(members))
        x, span = place * pitch, count * pitch
        colour = theme.group_colour(group)
        place += count
        canvas.box(x, y, span, 12, colour)
        if group and span > width_of(str(group)) + 2:
            dark = theme.GROUPS.index(colour) in (0, 3, 7, 8)
            canvas.text(
                x + span / 2, y + 6.5, str(group), "center", color="white" if dark else theme.INK
            )
        if not group and span > width_of("none") + 2:
            canvas.text(x + span / 2, y + 6.5, "none", "center")
        if group in stability:
            height = STABILITY_HEIGHT * stability[group]
            canvas.box(
                x, y + 14 + STABILITY_HEIGHT - height, span, height, colour, alpha=0.3, linewidth=0
            )
            if span > width_of("0.00") + 2:
                canvas.text(
                    x + span / 2, y + 8 + STABILITY_HEIGHT, f"{stability[group]:.2f}", "center"
                )
    if not stability:
        return y + 12
    canvas.text(-4, y + 8 + STABILITY_HEIGHT, "stability", "right", color=theme.MUTED)
    return y + 14 + STABILITY_HEIGHT


@theme.themed()
def group(number: int, subgroups: pd.DataFrame, edges: pd.DataFrame) -> Figure:
    """A group's commonest edges, each labelled with its patients and its stability."""
    facts = subgroups.set_index("group").to_dict("index")[number]
    in_group = edges[edges["group"] == number]
    repeated = in_group[in_group["patients"] >= min(2, in_group["patients"].max())]
    shown = repeated.sort_values("supported", ascending=False, kind="stable").head(GROUP_EDGES)
    nodes, ends = driver_graph(shown)
    arrows = [
        Arrow(
            *keys,
            label=_edge_label(edge["patients"], edge["stability"]),
            width=0.7 + 2 * edge["share"],
            dashed=edge["transferred"] > edge["observed"],
            colour=_edge_colour(edge["supported"]),
        )
        for keys, edge in zip(ends, shown.to_dict("records"), strict=True)
    ]
    canvas = Canvas()
    canvas.box(0, 0, 10, 10, theme.group_colour(number))
    stable = "" if pd.isna(facts["stability"]) else f", stability {facts['stability']:.2f}"
    top = canvas.title(15, 0, f"Group {number}: {plural(facts['patients'], 'patient')}{stable}")
    key = "patients"
    if shown["stability"].notna().any():
        key += " · stability"
    if any(arrow.dashed for arrow in arrows):
        key += "; dashed: mostly transferred"
    if shown["supported"].notna().any():
        key += "; blue: supported; grey: hypothesis"
    canvas.text(15, top - 2, f"Labels: {key}", size=7, color=theme.MUTED)
    draw_graph(canvas, 0, top + 10, nodes, arrows)
    return canvas.finish()


def _edge_colour(supported: bool | None) -> str:
    if pd.isna(supported):
        return theme.MUTED
    return theme.STRONG if supported else "#aaaaaa"


def _edge_label(patients: int, stability: float) -> str:
    return str(patients) if pd.isna(stability) else f"{patients} · {stability:.0%}"


@theme.themed()
def network(edges: pd.DataFrame) -> Figure:
    """The supported edges, each labelled with the patients who show it and those expected to."""
    if edges["supported"].isna().all():
        return message("No edge was tested.")
    shown = edges[edges["supported"]].head(NETWORK_EDGES)
    if shown.empty:
        return message("No edge is supported.")
    nodes, ends = driver_graph(shown)
    most = shown["observed"].max()
    arrows = [
        Arrow(*keys, f"{observed} ({expected:.1f})", 0.7 + 2 * observed / most, colour=theme.STRONG)
        for keys, observed, expected in zip(ends, shown["observed"], shown["expected"], strict=True)
    ]
    canvas = Canvas()
    key = "Labels: patients whose tree shows the edge (expected by chance)"
    canvas.text(0, 0, key, size=7, color=theme.MUTED)
    draw_graph(canvas, 0, 12, nodes, arrows)
    return canvas.finish()


@theme.themed()
def divergence(table: pd.DataFrame) -> Figure:
    shown = table.head(ROWS).sort_values("divergence", kind="stable")
    if shown.empty:
        return message("No patient was fitted.")
    canvas = Canvas()
    width = 240
    bottom = 13 * len(shown)
    for row, (name, parents, edges, index) in enumerate(
        shown[["alteration", "parents", "edges", "divergence"]].values
    ):
        canvas.text(-4, 13 * row + 6, short(name), "right")
        counts = f"{plural(parents, 'parent')} in {plural(edges, 'edge')}"
        canvas.box(0, 13 * row + 1.5, width * index, 9, theme.STRONG)
        canvas.text(width + 8, 13 * row + 6, counts, color=theme.MUTED)
    canvas.lines(
        [[(width * at, 0), (width * at, bottom + 3)] for at in (0, 0.5, 1)], theme.RULE, zorder=0
    )
    for at in (0, 0.5, 1):
        canvas.text(width * at, bottom + 10, f"{at:g}", "center", color=theme.MUTED)
    canvas.text(width / 2, bottom + 24, "divergence index", "center")
    return canvas.finish()


@theme.themed()
def decision_tree(rules: pd.DataFrame) -> Figure:
    """From the left, with a leaf on each row. `conditions` lists each leaf's way down."""
    canvas = Canvas()
    ways: list[Way] = [tuple(conditions) for conditions in rules["conditions"]]
    widest = max((width_of(short(name)) for way in ways for name, _ in way), default=0)
    indent = 18 + widest + 26
    rows: dict[Way, list[float]] = {}  # of the leaves below each node
    questions: dict[Way, str] = {}
    for row, way in enumerate(ways):
        for depth in range(len(way) + 1):
            rows.setdefault(way[:depth], []).append(17.0 * row)
        questions |= {way[:depth]: name for depth, (name, _) in enumerate(way)}
    leaves = dict(zip(ways, rules.to_dict("records"), strict=True))
    height = {way: (min(below) + max(below)) / 2 for way, below in rows.items()}
    for way, y in height.items():
        x = len(way) * indent
        if way in questions:
            canvas.text(x, y, f"{short(questions[way])}?", weight="bold")
        else:
            leaf = leaves[way]
            canvas.box(x, y - 4, 8, 8, theme.group_colour(leaf["group"]))
            canvas.text(
                x + 12, y, f"group {leaf['group']} ({leaf['correct']:,} of {leaf['patients']:,})"
            )
        if way:
            question, answer = way[-1]
            above = height[way[:-1]]
            start = x - indent + 1.15 * width_of(f"{short(question)}?") + 2
            canvas.lines([[(start, above), (x - 22, above), (x - 22, y), (x - 3, y)]])
            canvas.text(x - 20, y - 5, "yes" if answer else "no", size=6.5, color=theme.MUTED)
    return canvas.finish()
