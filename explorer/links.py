"""Makes the studies, types, patients, orders and runs in a table lead to their own views."""

from typing import Any

from evotrail.explorer.asking import address
from evotrail.model.names import GERMLINE_LABEL
from evotrail.model.patterns import quoted
from evotrail.model.selection import ONE_POOL
from evotrail.report.page import Page
from evotrail.report.tables import MOST_ROWS
from evotrail.workflows.filters import Filters


def add_links(page: Page, filters: Filters) -> Page:
    """Each keeps the page's selection."""
    for table in page.tables():
        if not table.frame.columns.is_unique:
            continue
        links = [_links_of(row, filters) for row in table.frame.head(MOST_ROWS).to_dict("records")]
        for name in {name for found in links for name in found} - table.links.keys():
            table.links[name] = [found.get(name) for found in links]
    return page


def within(filters: Filters, cancer: str | None) -> Filters:
    """Narrowed to one of the cancers that are kept apart."""
    return (
        filters
        if cancer in (None, ONE_POOL, "unknown")
        else filters._replace(cancer_types=[str(cancer)])
    )


def _links_of(row: dict[Any, Any], filters: Filters) -> dict[str, str]:
    texts = {name: value for name, value in row.items() if isinstance(value, str)}
    links = {}
    if "patient" in texts and "study" in texts:
        links["patient"] = address("patient", filters, of=texts["study"], id=texts["patient"])
    if "run" in texts:
        links["run"] = address("run", filters, name=texts["run"])
    filters = within(filters, texts.get("cancer"))
    if "pattern" in texts:
        links["pattern"] = address("trajectory", filters, pattern=texts["pattern"])
    for ends in (("from", "to"), ("before", "after")):
        if texts.keys() >= set(ends) and texts[ends[0]] != GERMLINE_LABEL:
            pattern = " > ".join(quoted(texts[end]) for end in ends)
            links |= dict.fromkeys(ends, address("trajectory", filters, pattern=pattern))
    return links
