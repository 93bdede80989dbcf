"""One patient's timing: its epochs, and its VAFs against the peaks that its segments predict."""

from collections import defaultdict
from textwrap import fill

import numpy as np

from evotrail.model.alterations import DOUBLING_NAME
from evotrail.model.genome import vaf_of
from evotrail.model.names import natural_order
from evotrail.model.study import Patient, Variant
from evotrail.model.timing import FROM_SEGMENTS, Epoch
from evotrail.report import theme
from evotrail.report.canvas import Canvas, height_of, short

STATES_SHOWN, SAMPLES_SHOWN, DRIVERS_SHOWN = 6, 4, 6
PANELS_IN_ROW, PANEL_WIDTH, PANEL_HEIGHT, BINS = 3, 150, 56, 40
_COLOURS = {
    Epoch.EARLY: theme.STRONG,
    Epoch.LATE: theme.WARM,
    Epoch.CLONAL: theme.LIGHT,
    Epoch.SUBCLONAL: theme.SAND,
    "": theme.RULE,
}


def draw_timing(canvas: Canvas, patient: Patient) -> None:
    """Below what the canvas holds. Nothing, for a patient with no copy numbers."""
    if any(variant.epoch for variant in patient.variants):
        _draw_epochs(canvas, patient)
    weighed = [n for n, sample in enumerate(patient.samples) if sample.segments_fit is not None]
    for place in weighed[:SAMPLES_SHOWN]:
        _draw_peaks(canvas, patient, place)


def _draw_epochs(canvas: Canvas, patient: Patient) -> None:
    is_doubled = DOUBLING_NAME in patient.timings
    clock = "the doubling" if is_doubled else "its segment's gain"
    headings = {
        Epoch.EARLY: f"early: before {clock}",
        Epoch.LATE: f"late: after {clock}",
        Epoch.CLONAL: "clonal: time unknown",
        Epoch.SUBCLONAL: "subclonal",
    }
    top = canvas.title(0, canvas.bottom + 18, "Epochs")
    for column, (epoch, heading) in enumerate(headings.items()):
        hits = [hit for hit in patient.variants if hit.driver and hit.epoch == epoch]
        x, y = 140 * column, top + 6
        canvas.box(x, top - 4, 132, 3, _COLOURS[epoch])
        canvas.text(x, y, heading, size=7, color=theme.MUTED)
        for of_segments in (False, True):
            names = {h.alteration for h in hits if (h.variant == FROM_SEGMENTS) == of_segments}
            # An event's name is not broken between lines.
            words = [short(name).replace(" ", "\xa0") for name in sorted(names, key=natural_order)]
            if text := fill(", ".join(words), 32 if of_segments else 24):
                size, weight = (7, "normal") if of_segments else (theme.SIZE, "bold")
                canvas.text(x, y + 8, text, va="top", size=size, weight=weight)
                y += height_of(text, size) + 3


def _draw_peaks(canvas: Canvas, patient: Patient, place: int) -> None:
    sample = patient.samples[place]
    purity = sample.stated_purity or sample.purity
    by_state: dict[tuple[int, int], list[Variant]] = defaultdict(list)
    for hit in patient.variants:
        if hit.major and hit.major[place] and hit.alt_reads and hit.alt_reads[place]:
            by_state[int(hit.major[place] or 0), int(hit.minor[place] or 0)].append(hit)

    def drivers_first(state: tuple[int, int]) -> tuple[bool, int, tuple[int, int]]:
        return not any(hit.driver for hit in by_state[state]), -len(by_state[state]), state

    top = canvas.title(0, canvas.bottom + 18, f"VAFs of {short(sample.id)}, by copies")
    source = "stated" if sample.stated_purity else "estimated"
    said = (
        f"Dashed: the peaks for 1, 2 or all copies, at the {source} purity of {purity:.2f}."
        if purity
        else ""
    )
    canvas.text(0, top - 2, said, color=theme.MUTED)
    if not sample.segments_fit:
        top += 12
        verdict = "These VAFs contradict the segments, so they give no timing."
        canvas.text(0, top - 2, verdict, color=theme.WARM)
    for number, state in enumerate(sorted(sorted(by_state, key=drivers_first)[:STATES_SHOWN])):
        row, column = divmod(number, PANELS_IN_ROW)
        corner = (column * (PANEL_WIDTH + 36), top + 14 + row * (PANEL_HEIGHT + 88))
        _draw_state(canvas, corner, state, by_state[state], place, purity)


def _draw_state(
    canvas: Canvas,
    corner: tuple[float, float],
    state: tuple[int, int],
    hits: list[Variant],
    place: int,
    purity: float | None,
) -> None:
    x, top = corner
    base = top + 18 + PANEL_HEIGHT
    vafs = np.array([h.alt_reads[place] / (h.alt_reads[place] + h.ref_reads[place]) for h in hits])
    epochs = np.array([hit.epoch for hit in hits])
    counts = np.array([np.histogram(vafs[epochs == epoch], BINS, (0, 1))[0] for epoch in _COLOURS])
    tops = counts.cumsum(axis=0) * PANEL_HEIGHT / counts.sum(axis=0).max()
    edges = x + np.linspace(0, PANEL_WIDTH, BINS + 1)
    for colour, heights in reversed(list(zip(_COLOURS.values(), tops, strict=True))):
        canvas.axes.stairs(base - heights, edges, baseline=base, fill=True, color=colour)
    canvas.text(x, top, f"{state[0]}+{state[1]}: {len(hits):,} mutations")
    canvas.lines([[(x, base), (x + PANEL_WIDTH, base)]])
    for at in (0, 0.5, 1):
        canvas.text(x + PANEL_WIDTH * at, base + 6, f"{at:g}", "center", size=7, color=theme.MUTED)
    for copies in sorted({1, 2, state[0]} if state[0] > 1 else {1}) if purity else ():
        at = x + PANEL_WIDTH * vaf_of(copies, sum(state), purity)
        canvas.lines([[(at, top + 16), (at, base)]], theme.INK, linestyle="--")
        canvas.text(at, top + 12, str(copies), "center", size=6.5)
    drivers = sorted(
        (vaf, hit.alteration) for vaf, hit in zip(vafs, hits, strict=True) if hit.driver
    )
    # From the right, each a line lower, so that no line crosses a name.
    for number, (vaf, name) in enumerate(reversed(drivers[-DRIVERS_SHOWN:])):
        at, y = x + PANEL_WIDTH * vaf, base + 16 + 8 * number
        canvas.lines([[(at, base), (at, y)]], theme.MUTED, 0.4)
        canvas.text(at + 2, y, short(name), size=6.5)
