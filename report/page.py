"""One self-contained HTML file."""

from base64 import b64encode
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from evotrail.model.notes import Notes
from evotrail.report import methods
from evotrail.report.studies import SHADES, shade_of
from evotrail.report.theme import as_svg

MOST_ROWS = 300
_SIGNATURE = '<meta name="generator" content="evotrail">'


@dataclass
class Section:
    title: str
    text: str = ""
    figures: list[Figure] = field(default_factory=list)
    table: pd.DataFrame | None = None
    folded: bool = False  # the table


@dataclass
class MapRow:
    """A row of the map, and what a click on it opens."""

    pattern: str
    names: tuple[str, ...]
    evidence: pd.DataFrame
    listed: pd.DataFrame  # the same, with statuses that allow for the number of rows
    forest: Figure
    cypher: str
    patients: dict[str, list[int]]  # by relation, as places in Page.patients


@dataclass
class Page:
    title: str
    subtitle: str
    sections: list[Section]
    provenance: dict[str, str]
    methods: str
    trajectories: list[MapRow] = field(default_factory=list)
    patients: list[tuple[str, str]] = field(default_factory=list)  # study, id


def is_report(path: Path) -> bool:
    """An earlier report may be overwritten unasked, and so may an empty file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(500)
    return not start or _SIGNATURE.encode() in start


def render(page: Page, notes: Notes) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"svg": lambda figure: Markup(as_svg(figure)), "cell": _cell}
    style, script = (
        files(__package__).joinpath("templates", name).read_text("utf-8")
        for name in ("page.css", "map.js")
    )
    data = {
        "patients": page.patients,
        "trajectories": [
            {"names": row.names, "patients": row.patients} for row in page.trajectories
        ],
    }
    return environment.get_template("page.html").render(
        page=page,
        notes=notes,
        data=data,
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        signature=Markup(_SIGNATURE),
        references=methods.references_in(page.methods),
        shades=SHADES,
        shade_of=shade_of,
        most_rows=MOST_ROWS,
    )


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.3g}" if isinstance(value, float) and abs(value) < 1000 else str(value)
