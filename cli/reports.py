"""report and figure."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from evotrail.cli.common import (
    CancerTypes,
    KeepHypermutated,
    Output,
    OutputOption,
    PoolTypes,
    Replace,
    Where,
    app,
    call,
    result_of,
)
from evotrail.cli.evidence import AtLevel, MoreAlterations

DividedBy = Annotated[
    str | None, Option(help="Divide the patients by study, cancer-type or COLUMN.")
]
Tracks = Annotated[
    list[str] | None, Option("--track", help="A clinical column for the oncoprint. Repeatable.")
]
_KINDS = (
    "clusters, group, divergence, rules, patient, network, signatures, survival, oncoprint, map,"
    " orders, forest, timeline"
)


@app.command()
def report(
    run: Annotated[str | None, Argument(help="A run's name.")] = None,
    study: Annotated[
        list[str] | None, Option(help="Report on this study instead. Repeatable.")
    ] = None,
    all: Annotated[bool, Option("--all", help="Report on all studies instead.")] = False,
    cancer_types: CancerTypes = None,
    where: Where = None,
    by: DividedBy = None,
    keep_hypermutated: KeepHypermutated = False,
    pool_types: PoolTypes = False,
    patients: Annotated[
        list[str] | None, Option("--patient", help="Draw this patient. Repeatable.")
    ] = None,
    ids: Annotated[
        bool, Option("--ids", help="Name the patients in its lists and figures.")
    ] = False,
    tracks: Tracks = None,
    top: Annotated[int | None, Option(help="With --all: how many trajectories.")] = None,
    out: Annotated[Path | None, Option(help="The file to write. By default, NAME.html.")] = None,
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Write one HTML file that opens offline."""
    call("report", **locals())


@app.command()
def figure(
    kind: Annotated[str, Argument(help=f"{_KINDS}.")],
    out: Annotated[Path, Option(help="The file to write: .svg, .pdf or .png.")],
    run: Annotated[str | None, Option(help="The run to draw.")] = None,
    study: Annotated[list[str] | None, Option(help="Only this study. Repeatable.")] = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    by: DividedBy = None,
    keep_hypermutated: KeepHypermutated = False,
    pool_types: PoolTypes = False,
    patient: Annotated[str | None, Option(help="For `patient`: ID or STUDY/ID.")] = None,
    group: Annotated[int | None, Option(help="For `group`: its number.")] = None,
    pattern: Annotated[str | None, Option(help="For `forest`: such as 'EGFR > TP53'.")] = None,
    alterations: MoreAlterations = None,
    level: AtLevel = "gene",
    tracks: Tracks = None,
    replace: Replace = False,
) -> None:
    """Save one figure for a publication."""
    result_of("figure", **locals())
    typer.echo(f"Wrote {out}.", err=True)
