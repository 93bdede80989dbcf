"""A page, of a report or of the explorer. It is whole in itself, and asks for nothing more."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from evotrail.model.notes import Notes
from evotrail.model.statuses import MEANINGS, Status
from evotrail.model.text_tables import as_delimited
from evotrail.report import methods
from evotrail.report.studies import SHADES, shade_of
from evotrail.report.tables import MOST_ROWS, PageTable
from evotrail.report.theme import as_svg

_SIGNATURE = '<meta name="generator" content="evotrail">'


@dataclass
class Section:
    title: str
    text: str = ""
    figures: list[Figure] = field(default_factory=list)
    tables: list[PageTable] = field(default_factory=list)
    code: str = ""
    explains_statuses: bool = False


@dataclass
class Page:
    title: str
    subtitle: str
    findings: list[str]
    sections: list[Section]
    provenance: dict[str, str] = field(default_factory=dict)
    methods: str = ""
    details: "dict[str, Page]" = field(default_factory=dict)  # that its links open, by anchor

    def tables(self) -> Iterator[PageTable]:
        return (table for section in self.sections for table in section.tables)

    def figures(self) -> Iterator[Figure]:
        return (figure for section in self.sections for figure in section.figures)


def is_report(path: Path) -> bool:
    """An earlier report may be overwritten unasked, and so may an empty file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(500)
    return not start or _SIGNATURE.encode() in start


def _saved_as_csv(table: PageTable) -> str:
    return "data:text/csv;base64," + b64encode(as_delimited(table.saved).encode()).decode()


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = (
        files(__package__).joinpath("templates", name).read_text("utf-8")
        for name in ("page.css", "page.js")
    )
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    environment.filters |= {"svg": lambda figure: Markup(as_svg(figure)), "csv": _saved_as_csv}
    environment.globals |= {
        "style": Markup(style),
        "script": Markup(script),
        "policy": f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src "
        f"'sha256-{script_hash}'",
        "signature": Markup(_SIGNATURE),
        "shades": SHADES,
        "statuses": [(status, shade_of(status), MEANINGS[status]) for status in reversed(Status)],
        "most_rows": MOST_ROWS,
        "references_in": methods.references_in,
    }
    return environment


def render(page: Page, notes: Notes, template: str = "page.html", **more: Any) -> str:
    """`more` may give `download`, which makes the address of a table or a figure in a format."""
    return (
        templates()
        .get_template(template)
        .render({"page": page, "notes": notes, "download": None} | more)
    )
