"""Commands on studies."""

import sys
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from evotrail import InputError
from evotrail.cli.common import Output, OutputOption, Replace, app, call
from evotrail.cli.tables import WIDTH, for_reading

if TYPE_CHECKING:
    import pandas as pd

InputFormat = Annotated[str | None, Option(help="The format, if it is not recognised.")]
Columns = Annotated[
    list[str] | None, Option("--column", help="Name a column, as gene=Symbol. Repeatable.")
]
ClinicalTables = Annotated[list[Path] | None, Option(help="A clinical table. Repeatable.")]
Drivers = Annotated[str | None, Option(help="A file of driver genes or variants, or all.")]
Assays = Annotated[
    list[str] | None,
    Option("--panel", help="The assay: exome, genome, FILE or NAME=FILE. Repeatable."),
]
_HEADINGS = {"stored": "Stored", "attention": "Needs your attention", "detail": "Detail"}


@app.command()
def load(
    path: Annotated[Path | None, Argument(help="A file, a folder or an archive.")] = None,
    *,
    study: Annotated[str, Option(help="The id to store it under.")],
    cancer_type: Annotated[str | None, Option(help="Such as NSCLC.")] = None,
    format: InputFormat = None,
    columns: Columns = None,
    clinical: ClinicalTables = None,
    endpoints: Annotated[
        list[str] | None,
        Option("--endpoint", help="Survival columns, as OS=time,status,days. Repeatable."),
    ] = None,
    drivers: Drivers = None,
    symbols: Annotated[Path | None, Option(help="HGNC's table, for more old symbols.")] = None,
    panels: Assays = None,
    ccf: Annotated[Path | None, Option(help="A table of a MAF's CCFs.")] = None,
    trees: Annotated[Path | None, Option(help="A table of your own scored trees.")] = None,
    segments: Annotated[
        list[Path] | None, Option(help="Copy-number segments: a table or a folder. Repeatable.")
    ] = None,
    purity: Annotated[
        list[Path] | None, Option(help="The samples' purities: a table or a folder. Repeatable.")
    ] = None,
    skip_segments: Annotated[
        bool, Option("--skip-segments", help="Leave out the segments among the study's files.")
    ] = False,
    objects: Annotated[
        list[str] | None, Option("--object", help="What to read of an R file. Repeatable.")
    ] = None,
    tree_score: Annotated[
        str | None,
        Option(help="For CCFs and cells: likelihood (the default), or the paper's pigeonhole."),
    ] = None,
    max_trees: Annotated[
        int | None, Option(help="Candidate trees kept for each patient. By default 100.")
    ] = None,
    min_clone_size: Annotated[int | None, Option(help="Remove clones with fewer variants.")] = None,
    pass_only: Annotated[
        bool, Option("--pass-only", help="Leave out MAF rows that fail their FILTER.")
    ] = False,
    keep_filtered: Annotated[
        bool, Option("--keep-filtered", help="Keep MAF rows marked germline or artefact.")
    ] = False,
    keep_names: Annotated[
        bool, Option("--keep-names", help="Take alterations' names as written.")
    ] = False,
    replace: Replace = False,
    append: Annotated[bool, Option("--append", help="Add patients to the study.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Check the files; store nothing.")] = False,
    output: OutputOption = Output.table,
) -> None:
    """Read a study, build its trees and store it."""
    call("load", for_reading=_print_summary, **locals())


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


@app.command()
def match(
    study: Annotated[str, Argument(help="A study.")],
    other: Annotated[str | None, Argument(help="A second study.")] = None,
    same: Annotated[bool, Option("--same", help="Their equal ids are the same people.")] = False,
    different: Annotated[bool, Option("--different", help="They are strangers.")] = False,
    automatic: Annotated[bool, Option("--automatic", help="Take back such a ruling.")] = False,
    patients: Annotated[
        list[str] | None, Option("--patient", help="Rule on this id only. Repeatable.")
    ] = None,
    output: OutputOption = Output.table,
) -> None:
    """List the people who are in two studies, or overrule a match."""
    call("match", **locals())


@app.command()
def export(
    *,
    study: Annotated[str | None, Option(help="A study, as .json or .json.gz.")] = None,
    run: Annotated[str | None, Option(help="A run's graph, as GraphML.")] = None,
    out: Annotated[Path, Option(help="The file to write.")],
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Write a study that loads back equal, or a run's graph."""
    call("export", **locals())


@app.command()
def fetch(
    name: Annotated[
        str, Argument(help="tracerx100, breast-yates, colorectal-cross or a cBioPortal study id.")
    ],
    folder: Annotated[str, Option(help="Where to put the file.")] = ".",
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Download a public cohort."""
    call("fetch", **locals())


def _print_summary(summary: "pd.DataFrame") -> None:
    is_cut = False
    for section, rows in summary.groupby("section", sort=False):
        is_stored = "not stored" not in summary["detail"][0]
        typer.echo(_HEADINGS[str(section)] if is_stored or section != "stored" else "Read")
        for item, count, detail in rows[["item", "count", "detail"]].values:
            line, detail = f"{count:>9,}  {for_reading(item)}", for_reading(detail)
            shown = shorten(detail, WIDTH - 13, placeholder=" …", break_on_hyphens=False)
            is_cut |= len(shown) < len(" ".join(detail.split()))
            if shown and len(line) + len(shown) + 2 > WIDTH:
                typer.echo(f"{line}:\n{'':13}{shown}")
            else:
                typer.echo(f"{line}: {shown}" if shown else line)
    if is_cut:
        typer.echo("Some details are shortened; -o tsv prints them whole.", err=True)
