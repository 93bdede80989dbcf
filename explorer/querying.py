"""The view that runs a named query, or the user's own Cypher."""

from evotrail.cypher.named import library, named_query
from evotrail.cypher.shown import with_values
from evotrail.explorer.asking import Arguments, View, address, command, filters_in
from evotrail.explorer.links import add_links
from evotrail.model.errors import InputError, plural
from evotrail.report.page import Page, Section
from evotrail.report.tables import PageTable
from evotrail.workflows import querying
from evotrail.workflows.filters import Filters
from evotrail.workflows.session import Session

TIMEOUT, MOST_ROWS = 20, 10_000  # seconds, and rows
LIMITS = f"A query only reads. It may take {TIMEOUT} seconds, and give {MOST_ROWS:,} rows."


def query(session: Session, asked: Arguments) -> View:
    cypher, name = asked.get("cypher", "").replace("\r\n", "\n"), asked.get("name")
    if name:
        return _named(session, name, asked)
    if not cypher.strip():
        listing = querying.list_queries(session)[["question", "name", "parameters"]]
        links = [address("query", filters_in(asked), name=name) for name in listing["name"]]
        table = PageTable(listing.rename(columns=str.capitalize), links={"Question": links})
        page = Page("Cypher", LIMITS, [], [Section("Named queries", tables=[table])])
        return View(page, command("query", "--list"))
    return View(_result(session, "Cypher", cypher), command("query", last=cypher), cypher)


def _result(session: Session, title: str, cypher: str) -> Page:
    table = querying.query(session, cypher, None, {}, False, TIMEOUT, MOST_ROWS)
    section = Section(
        "", f"It gave {plural(len(table), 'row')}.", tables=[PageTable(table, is_raw=True)]
    )
    return add_links(Page(title, LIMITS, [], [section]), Filters.of())


def _named(session: Session, name: str, asked: Arguments) -> View:
    named = named_query(name)
    typed = parameters_of(asked)
    words = command(
        "query", "--name", name, *(w for k, v in typed.items() for w in ("--param", f"{k}={v}"))
    )
    if not all(typed.values()):
        return View(Page(named.question, "", [], []), words, named.cypher)
    try:
        values = {key: int(text) if key in named.defaults else text for key, text in typed.items()}
    except ValueError:
        raise InputError(f"{' and '.join(named.defaults)} must be a whole number.") from None
    cypher = with_values(*querying.named_with(session, name, values))
    return View(_result(session, named.question, cypher), words, cypher)


def parameters_of(asked: Arguments) -> dict[str, str]:
    """For the form of a named query, what each field holds."""
    named = next((query for query in library() if query.name == asked.get("name")), None)
    keys = named.parameters if named else []
    return {key: asked.get(f"${key}") or str(named and named.defaults.get(key, "")) for key in keys}
