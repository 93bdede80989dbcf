"""One trajectory on a terminal: its answer, two narrow tables, and then its notes."""

import logging
import textwrap
from typing import TYPE_CHECKING, Any

import typer

from evotrail.cli.common import result_of
from evotrail.cli.tables import WIDTH, Output, for_reading, print_table
from evotrail.model.answers import OTHER_OUTCOMES, label_columns, robustness, rows_to_show

if TYPE_CHECKING:
    import pandas as pd

LONGEST_LABEL = 21


def _is_no_note(record: logging.LogRecord) -> bool:
    return not hasattr(record, "is_note")


def print_trajectory(**options: Any) -> None:
    log = logging.getLogger("evotrail")
    log.addFilter(_is_no_note)
    try:
        table = result_of("trajectory", **options)
    finally:
        log.removeFilter(_is_no_note)
    for sentence in table.attrs["answer"]:
        _say(sentence)
    shown = rows_to_show(table)
    unit = label_columns(shown)[-1]
    shown = shown.assign(**{unit: shown[unit].map(_shortened)})
    typer.echo()
    print_table(_evidence(shown, unit), Output.table)
    typer.echo("\nWhere the other carriers went:")
    others = [name for name in OTHER_OUTCOMES if name != "ordered" or shown[name].any()]
    print_table(shown[[unit, "assayed", *others]], Output.table)
    typer.echo()
    if said := robustness(table):
        _say(said)
    for note in [*table.attrs["notes"], "-o tsv prints every row and column."]:
        _say(note, err=True)


def _evidence(shown: "pd.DataFrame", unit: str) -> "pd.DataFrame":
    names = {"carrying": "carriers", "supporting": "for", "reverse": "against"}
    table = shown[[unit, *names]].rename(columns=names)
    estimates = shown[["share", "low", "high", "p_direction", "p"]].astype(float)
    p = "p"
    if estimates["p_direction"].notna().any():
        p, known = "p_direction", estimates.dropna(subset="share").iloc[:, :3]
        texts = {n: "{:.2f} ({:.2f}-{:.2f})".format(*row) for n, row in known.iterrows()}
        table["share (95% CI)"] = table.index.map(texts)
    table[p] = estimates[p].map(lambda value: float(f"{value:.2g}"))
    table["status"] = shown["status"]
    return table


def _shortened(label: str) -> str:
    """Long ids often differ only at their ends."""
    half = LONGEST_LABEL // 2
    return label if len(label) <= LONGEST_LABEL else f"{label[:half]}…{label[-half:]}"


def _say(text: str, err: bool = False) -> None:
    typer.echo(textwrap.fill(for_reading(text), WIDTH), err=err)
