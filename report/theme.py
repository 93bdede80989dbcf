"""The one look of all figures, in Paul Tol's colours, which colour-blind readers can tell apart."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from evotrail.model.errors import require

INK, MUTED, RULE, EMPTY, UNKNOWN = "#1c2230", "#5b6475", "#c9ced8", "#f1f3f6", "#ffffff"
STRONG, LIGHT, WARM, SAND = "#004488", "#88bbe4", "#bb5566", "#ddaa33"
GROUPS = [
    "#332288",
    "#88ccee",
    "#44aa99",
    "#117733",
    "#999933",
    "#ddcc77",
    "#cc6677",
    "#882255",
    "#aa4499",
]
RISKS = [STRONG, "#6699cc", SAND, WARM]
SIZE = 8  # points
FORMATS = (".svg", ".pdf", ".png")

_DRAWING = threading.RLock()  # matplotlib's settings are global
_SETTINGS = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": SIZE,
    "text.color": INK,
    "text.parse_math": False,  # a name with a dollar sign is text
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays editable
    "svg.hashsalt": "evotrail",
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
}


@contextmanager
def themed() -> Iterator[None]:
    """Also a decorator. Settings are read both when a figure is built and when it is saved."""
    with _DRAWING, matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def group_colour(group: int) -> str:
    return GROUPS[(group - 1) % len(GROUPS)] if group else RULE


@themed()
def save(figure: Figure, path: Path) -> None:
    require(path.suffix.lower() in FORMATS, f"A figure's file must end in {', '.join(FORMATS)}.")
    figure.savefig(path, dpi=min(300, 12_000 / max(figure.get_size_inches())))


@themed()
def as_svg(figure: Figure) -> str:
    """To stand inside HTML."""
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    svg = text.getvalue()
    return re.sub(r'<g id="[^"]*">', "<g>", svg[svg.index("<svg") :])
