"""Questions across studies, which need no run."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from evotrail.cli.common import (
    Adjust,
    Arms,
    CancerTypes,
    Jobs,
    KeepHypermutated,
    Output,
    OutputOption,
    PoolTypes,
    Scheduler,
    Seed,
    Studies,
    Where,
    app,
    call,
    first_rows,
)
from evotrail.cli.trajectory import print_trajectory

if TYPE_CHECKING:
    import pandas as pd

BAR = 30  # letters
MoreAlterations = Annotated[
    list[str] | None, Option("--alteration", help="Take this one too. Repeatable.")
]
Top = Annotated[int, Option(help="How many of the commonest alterations to take.")]
NotSignificant = Annotated[bool, Option("--all", help="Also those that are not significant.")]
AtLevel = Annotated[
    str, Option(help="Take each gene, its recurrent alleles (allele), or its pathway.")
]
ForEach = Annotated[str | None, Option(help="Apart for each study, cancer-type or COLUMN.")]
By = Annotated[str, Option(help="The unit of replication: study, cancer-type or a column.")]


@app.command()
def trajectory(
    pattern: Annotated[
        str, Argument(help="'A > B > C'; 'A = B' same clone; 'A | B' other branch.")
    ],
    studies: Studies = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    by: By = "study",
    patients: Annotated[bool, Option("--patients", help="List the carriers.")] = False,
    survival: Annotated[
        bool, Option("--survival", help="Compare supporters with the reverse.")
    ] = False,
    endpoint: Annotated[str, Option(help="For --survival.")] = "OS",
    adjust: Adjust = None,
    keep_hypermutated: KeepHypermutated = False,
    pool_types: PoolTypes = False,
    output: OutputOption = Output.table,
) -> None:
    """Ask whether one trajectory replicates, and in whom."""
    options = dict(locals())
    if output == Output.table and not (patients or survival):
        del options["output"]
        print_trajectory(**options)
    else:
        call("trajectory", **options)


@app.command()
def trajectories(
    studies: Studies = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    by: By = "study",
    permutations: Annotated[int, Option(help="For the adjusted p-values.")] = 1_000,
    all: NotSignificant = False,
    arms: Arms = None,
    alterations: MoreAlterations = None,
    level: AtLevel = "gene",
    keep_hypermutated: KeepHypermutated = False,
    pool_types: PoolTypes = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    output: OutputOption = Output.table,
) -> None:
    """Find the recurrent patterns, with error control."""
    call("trajectories", **locals())


@app.command()
def timeline(
    studies: Studies = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    by: ForEach = None,
    alterations: MoreAlterations = None,
    level: AtLevel = "gene",
    top: Top = 30,
    resamples: Annotated[int, Option(help="For the intervals.")] = 1_000,
    keep_hypermutated: KeepHypermutated = False,
    pool_types: PoolTypes = False,
    seed: Seed = 0,
    output: OutputOption = Output.table,
) -> None:
    """Place the recurrent alterations from early to late."""
    call("timeline", for_reading=with_bars, **locals())


@app.command()
def interactions(
    studies: Studies = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    by: By = "study",
    alterations: MoreAlterations = None,
    top: Top = 50,
    all: NotSignificant = False,
    keep_hypermutated: KeepHypermutated = False,
    seed: Seed = 0,
    output: OutputOption = Output.table,
) -> None:
    """Find the alterations that exclude or accompany each other."""
    call("interactions", **locals())


@app.command()
def gained(
    column: Annotated[str, Argument(help="A clinical column of samples, such as sample_type.")],
    earlier: Annotated[str, Argument(metavar="FROM", help="Its value in the earlier samples.")],
    later: Annotated[str, Argument(metavar="TO", help="Its value in the later ones.")],
    studies: Studies = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    by: ForEach = None,
    keep_hypermutated: KeepHypermutated = False,
    pool_types: PoolTypes = False,
    output: OutputOption = Output.table,
) -> None:
    """Find what is new at relapse or in metastases."""
    call("gained", for_reading=first_rows(40, "-o tsv"), **locals())


@app.command()
def compare(
    first: Annotated[str, Argument(help="A study, a cancer type or a run.")],
    second: Annotated[str, Argument(help="Another. study:, type: or run: says which is meant.")],
    studies: Studies = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    keep_hypermutated: KeepHypermutated = False,
    pool_types: PoolTypes = False,
    output: OutputOption = Output.table,
) -> None:
    """Compare two studies, cancer types or runs, edge by edge."""
    call("compare", for_reading=first_rows(40, "-o tsv"), **locals())


@app.command("next")
def next_alteration(
    alterations: Annotated[list[str] | None, Argument(help="What a lineage has so far.")] = None,
    patient: Annotated[str | None, Option(help="A stored patient instead: ID or STUDY/ID.")] = None,
    studies: Studies = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    by: ForEach = None,
    keep_hypermutated: KeepHypermutated = False,
    pool_types: PoolTypes = False,
    output: OutputOption = Output.table,
) -> None:
    """Rank the alterations likely to come next. A research tool."""
    options = dict(locals())
    call("next", options.pop("alterations"), for_reading=_likeliest, **options)


def _likeliest(table: "pd.DataFrame") -> "pd.DataFrame":
    strata = list(table.columns[: list(table.columns).index("alteration")])
    if not strata:
        return first_rows(15, "-o tsv")(table)
    typer.echo("The first 5 rows of each list; -o tsv prints all.", err=True)
    return table.groupby(strata, sort=False).head(5)


def with_bars(table: "pd.DataFrame") -> "pd.DataFrame":
    """Draws each position and its interval in letters."""
    if table.empty:
        return table
    start, end = table["low"].min(), table["high"].max()
    columns = table[["low", "position", "high"]].sub(start).mul((BAR - 1) / (end - start)).round()
    bars = [
        " " * low + "-" * (middle - low) + "o" + "-" * (high - middle)
        for low, middle, high in columns.astype(int).values
    ]
    rounded = table.round({"position": 2, "low": 2, "high": 2})
    return rounded.assign(**{"early".ljust(BAR - 4) + "late": bars})
