"""load, studies and drop."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from evotrail import InputError
from evotrail.cli.common import Output, OutputOption, Replace, app, call

if TYPE_CHECKING:
    import pandas as pd

DETAIL_WIDTH = 110


@app.command()
def load(
    path: Annotated[Path, Argument(help="The study's file.")],
    study: Annotated[str, Option(help="The id to store it under.")],
    cancer_type: Annotated[str | None, Option(help="Such as NSCLC.")] = None,
    tree_score: Annotated[str, Option(help="How trees are scored from CCFs.")] = "pigeonhole",
    max_trees: Annotated[int, Option(help="Candidate trees kept for each patient.")] = 100,
    min_clone_size: Annotated[int, Option(help="Remove clones with fewer variants.")] = 1,
    keep_names: Annotated[
        bool, Option("--keep-names", help="Take alterations' names as written.")
    ] = False,
    replace: Replace = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Check the files; store nothing.")] = False,
    output: OutputOption = Output.table,
) -> None:
    """Read a study, build its trees and store it."""
    call("load", for_reading=_shorten_details, **locals())


@app.command()
def studies(output: OutputOption = Output.table) -> None:
    """List the loaded studies."""
    call("studies", **locals())


@app.command()
def drop(
    study: Annotated[str | None, Option(help="The study to remove.")] = None,
    run: Annotated[str | None, Option(help="The run to remove.")] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Remove a study or a run."""
    what = f"study {study!r}" if run is None else f"run {run!r}"
    if not yes and (study is None) != (run is None):
        if not sys.stdin.isatty():
            raise InputError(f"Add --yes to drop {what} without being asked.")
        typer.confirm(f"Drop {what}?", abort=True, err=True)
    call("drop", study=study, run=run)
    typer.echo(f"Dropped {what}.", err=True)


def _shorten_details(summary: "pd.DataFrame") -> "pd.DataFrame":
    def shorten(detail: str) -> str:
        if len(detail) <= DETAIL_WIDTH:
            return detail
        return f"{detail[:DETAIL_WIDTH].rsplit('; ', 1)[0]} ... (all with -o tsv)"

    return summary.assign(detail=summary["detail"].map(shorten))
