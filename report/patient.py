"""One patient: the clone tree, CCFs by sample, the other candidate trees, and a run's orders."""

from collections import Counter
from collections.abc import Hashable
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from evotrail.model.alterations import DOUBLING_NAME
from evotrail.model.study import GERMLINE_PARENT, Patient, Tree
from evotrail.model.sum_rule import CLEAR_EXCESS, room_and_size, slack_of
from evotrail.model.timing import FROM_SEGMENTS
from evotrail.report import theme
from evotrail.report.canvas import Canvas, message, short, width_of
from evotrail.report.epochs import draw_timing
from evotrail.report.graphs import Arrow, Node, draw_graph
from evotrail.report.revolver import driver_graph

ALTERNATIVES = 4
DRIVERS_SHOWN = 9  # of a clone
GENOTYPES_SHOWN = 19  # more 0/1 samples than this are grouped by genotype
VARIANTS_SHOWN = 40  # beside the genotypes
GAP = 36
_SHADES = [theme.UNKNOWN, *(to_hex(colormaps["Blues"](0.05 + n / 22)) for n in range(21))]


@theme.themed()
def figure(patient: Patient, rank: int = 1, edges: pd.DataFrame | None = None) -> Figure:
    """`rank` is the tree to show, and `edges` are the patient's in a run."""
    unplaced = sorted(
        patient.drivers() - {v.alteration for v in patient.variants if v.clone and v.driver}
    )
    if not patient.clones:
        return message(
            fill(f"{short(patient.id)} has no clone. Drivers: {', '.join(unplaced) or 'none'}.", 90)
        )
    canvas = Canvas()
    nodes: dict[Hashable, Node] = {n: _clone(patient, n) for n in range(len(patient.clones))}
    if patient.trees:
        tree = patient.trees[rank - 1]
        title = f"{short(patient.id)}: tree {rank} of {len(patient.trees)}"
        arrows = _arrows(tree, tree)
    else:
        place = {clone.id: position for position, clone in enumerate(patient.clones)}
        title = f"{short(patient.id)}: order graph"
        arrows = [Arrow(place[a], place[b]) for a, b in patient.given_order]
    draw_graph(canvas, 0, canvas.title(0, 0, title), nodes, arrows)

    if _has_genotypes(patient):
        _genotypes(canvas, canvas.right + GAP, patient)
    elif any(clone.ccf for clone in patient.clones):
        _ccfs(canvas, canvas.right + GAP, patient)
    if edges is not None and len(edges):
        drivers, ends = driver_graph(edges)
        orders = [
            Arrow(*keys, dashed=kind == "transferred")
            for keys, kind in zip(ends, edges["evidence"], strict=True)
        ]
        x = canvas.right + GAP
        draw_graph(canvas, x, canvas.title(x, 0, "Orders (dashed: transferred)"), drivers, orders)
    if unplaced:
        canvas.text(
            0,
            canvas.bottom + 10,
            fill(f"Unplaced: {', '.join(unplaced)}", 90),
            va="top",
            color=theme.MUTED,
        )
    if patient.trees and (misfit := _misfit(patient, patient.trees[rank - 1])):
        canvas.text(0, canvas.bottom + 10, misfit, va="top", color=theme.WARM)
    if len(patient.trees) > 1:
        _alternatives(canvas, patient, rank)
    draw_timing(canvas, patient)
    return canvas.finish()


def _misfit(patient: Patient, tree: Tree) -> str | None:
    """A drawn tree looks certain, even where the CCFs contradict it."""
    if patient.source == "binary" or not all(clone.ccf for clone in patient.clones):
        return None
    ccf = np.array([[clone.ccf for clone in patient.clones]], dtype=float)
    excess = -slack_of(np.array([tree.parents]), *room_and_size(ccf))[0]
    clone, sample = divmod(int(excess.argmax()), excess.shape[1])
    if excess.max() <= CLEAR_EXCESS:
        return None
    return (
        f"A poor fit: the children of clone {short(patient.clones[clone].id)} exceed it by "
        f"{excess.max():.2f} in {short(patient.samples[sample].id)}."
    )


def _clone(patient: Patient, position: int) -> Node:
    clone = patient.clones[position]
    hits = [hit for hit in patient.variants if hit.driver and hit.clone == clone.id]
    # The dozens of arm events are listed with the epochs.
    hits = [hit for hit in hits if hit.variant != FROM_SEGMENTS or hit.alteration == DOUBLING_NAME]
    names = sorted({short(hit.alteration) for hit in hits})
    shown = names[:DRIVERS_SHOWN]
    if len(names) > DRIVERS_SHOWN:
        shown.append(f"and {len(names) - DRIVERS_SHOWN} more")
    lines = [", ".join(shown[first : first + 3]) for first in range(0, len(shown), 3)]
    if ";".join(names) != clone.id:  # a clone may be named by its drivers
        lines.insert(0, f"clone {short(clone.id)}")
    label = "\n".join(lines)
    if clone.trunk:
        return Node(label, theme.STRONG, "white")
    return Node(label, theme.LIGHT if names else theme.EMPTY)


def _arrows(tree: Tree, shown: Tree) -> list[Arrow]:
    """Edges that the shown tree lacks stand out."""
    return [
        Arrow(parent, child)
        if parent == shown.parents[child]
        else Arrow(parent, child, width=1.6, colour=theme.WARM)
        for child, parent in enumerate(tree.parents)
        if parent != GERMLINE_PARENT
    ]


def _ccfs(canvas: Canvas, x: float, patient: Patient) -> None:
    binary = patient.source == "binary"
    y = canvas.title(x, 0, f"{'Presence' if binary else 'CCF'} by sample")
    labels = [short(clone.id) for clone in patient.clones]
    values = np.array(
        [clone.ccf or [None] * len(patient.samples) for clone in patient.clones], dtype=float
    )
    cells = np.where(
        np.isnan(values), 0, 1 + np.rint(np.nan_to_num(values).clip(0, 1) * 20)
    ).astype(int)
    x += max(map(width_of, labels)) + 4
    width = 26 * len(patient.samples)
    bottom = canvas.heatmap(x, y, width, cells, _SHADES, labels, row=13)
    decimals = 0 if binary else 2
    for (row, column), value in np.ndenumerate(values):
        text = "–" if np.isnan(value) else f"{value:.{decimals}f}"
        ink = "white" if value > 0.55 else theme.INK
        canvas.text(x + 26 * column + 13, y + 13 * row + 7, text, "center", size=6.5, color=ink)
    canvas.column_labels(x, bottom, width, [sample.id for sample in patient.samples])


def _has_genotypes(patient: Patient) -> bool:
    if patient.source != "binary" or not any(variant.ccf for variant in patient.variants):
        return False
    counted = any(sample.cells is not None for sample in patient.samples)
    return counted or len(patient.samples) > GENOTYPES_SHOWN


def _genotypes(canvas: Canvas, x: float, patient: Patient) -> None:
    """The calls themselves, so that the reader can see what dropout the tree assumes."""
    place = {clone.id: position for position, clone in enumerate(patient.clones)}
    variants = sorted(
        (variant for variant in patient.variants if variant.ccf),
        key=lambda v: (not v.driver, place.get(v.clone or "", len(place)), v.alteration),
    )[:VARIANTS_SHOWN]
    counts: Counter[tuple[float | None, ...]] = Counter()
    genotypes = zip(*(variant.ccf for variant in variants), strict=True)
    for sample, genotype in zip(patient.samples, genotypes, strict=True):
        counts[genotype] += 1 if sample.cells is None else sample.cells
    shown = (+counts).most_common(GENOTYPES_SHOWN)

    unit = "samples" if patient.samples[0].cells is None else "cells"
    y = canvas.title(x, 0, f"Genotypes of {counts.total():,} {unit} (dark: called)")
    labels = [
        short(f"{v.alteration} {v.protein.removeprefix('p.')}".strip())
        + (f" (clone {short(v.clone)})" if v.clone else " (unplaced)")
        for v in variants
    ]
    calls = np.array([genotype for genotype, _ in shown], dtype=float).T
    shades = np.where(np.isnan(calls), 0, np.where(calls > 0, len(_SHADES) - 1, 1))
    left, width = x + max(map(width_of, labels)) + 4, 14 * len(shown)
    bottom = canvas.heatmap(left, y, width, shades, _SHADES, labels, row=13)
    canvas.column_labels(left, bottom, width, [f"{count:,}" for _, count in shown])
    canvas.text(left - 4, bottom + 10, unit, "right", color=theme.MUTED)
    if rest := counts.total() - sum(count for _, count in shown):
        canvas.text(left, bottom + 38, f"{rest:,} have rarer genotypes", color=theme.MUTED)


def _alternatives(canvas: Canvas, patient: Patient, rank: int) -> None:
    top = canvas.title(0, canvas.bottom + 16, "Alternatives (red: edges that differ)")
    others = [(number, tree) for number, tree in enumerate(patient.trees, 1) if number != rank]
    shown = patient.trees[rank - 1]
    canvas.text(
        0,
        top - 2,
        f"Tree {rank}, above: score {shown.score:.3g}, weight {shown.weight:.0%}",
        color=theme.MUTED,
    )
    nodes: dict[Hashable, Node] = {
        n: _clone(patient, n)._replace(label=short(c.id)) for n, c in enumerate(patient.clones)
    }
    x = 0.0
    for number, tree in others[:ALTERNATIVES]:
        canvas.text(
            x,
            top + 10,
            f"Tree {number}\nscore {tree.score:.3g}\nweight {tree.weight:.0%}",
            va="top",
        )
        x = max(x + 80, draw_graph(canvas, x, top + 48, nodes, _arrows(tree, shown))[0]) + 24
