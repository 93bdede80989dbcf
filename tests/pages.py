"""Reading a page as its reader does."""

import pandas as pd
import pytest

# The cells, sentences and controls that a reader would have to scroll sideways for.
OUT_OF_VIEW = """() => [...document.querySelectorAll("td, .findings, input, h1, pre")]
  .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth + 1)
  .map((each) => each.textContent)"""
A4_WIDTH = 703  # pixels, inside the margins


def section(page, title):
    return page.locator("section:visible", has=page.get_by_role("heading", name=title, exact=True))


def cells_of(place):
    """Of the first table in it, by column."""
    header, *rows = place.locator("table").first.evaluate(
        """table => [...table.rows].filter((row) => !row.hidden)
             .map((row) => [...row.cells].map((cell) => cell.dataset.name ?? cell.textContent))"""
    )
    return pd.DataFrame(rows, columns=header)


def assert_shows(place, expected, whole=True):
    """The table in `place` holds the frame's values, to three significant digits."""
    shown = cells_of(place)
    assert len(shown) == len(expected) > 0
    assert not whole or set(shown) >= set(expected.dropna(axis=1, how="all"))
    for name, cells in shown.items():
        for cell, value in zip(cells, expected[name].tolist(), strict=True):
            if pd.isna(value):
                assert cell == ("not reached" if name == "median_months" else ""), name
            elif isinstance(value, bool):
                assert cell == ("yes" if value else "no"), name
            elif isinstance(value, float):
                assert float(cell) == pytest.approx(value, rel=0.005, abs=0), name
            else:
                assert cell == str(value), name


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def assert_fits_every_width(page):
    """On a laptop, on a telephone, and on paper with all its tables unfolded."""
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate(OUT_OF_VIEW) == [], width
    cells = page.locator("main:visible td:not(:empty), #detail td:not(:empty)").count()
    page.set_viewport_size({"width": A4_WIDTH, "height": 900})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(OUT_OF_VIEW) == []
    assert page.locator("td:not(:empty):visible").count() == cells
    assert page.evaluate("getComputedStyle(document.body).printColorAdjust") == "exact"
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 1280, "height": 900})
