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

if TYPE_CHECKING:
    import pandas as pd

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
    call("trajectory", for_reading=_narrow, **locals())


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
    call("timeline", **locals())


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


def _narrow(table: "pd.DataFrame") -> "pd.DataFrame":
    """Puts the statuses and what only the pooled row has into words, and leaves out zeros."""
    if "p_without_one" not in table:
        return table
    pooled = table.iloc[-1].dropna()
    # The pooled row's comes first.
    for status, meaning in table[["status", "meaning"]].iloc[::-1].drop_duplicates().values:
        typer.echo(f"{status}: {meaning}", err=True)
    if "heterogeneity" in pooled:
        typer.echo(
            f"I² = {pooled['heterogeneity']:.0%} (p = {pooled['p_heterogeneity']:.2g}). "
            f"Weakest without {pooled['without']}: p_direction = {pooled['p_without_one']:.2g}.",
            err=True,
        )
    for kind in ("single", "multi"):
        supporting, reverse = table.pop(f"supporting_{kind}"), table.pop(f"reverse_{kind}")
        table[kind] = supporting.astype(str) + ":" + reverse.astype(str)
    shares = table[["share_first", "share_reverse", "share_neither"]].astype(float).dropna()
    percentages = {
        row: ":".join(f"{100 * x:.0f}" for x in found) for row, found in shares.iterrows()
    }
    place = list(table.columns).index("share_first")
    table.insert(place, "first:reverse:neither %", table.index.map(percentages))
    empty = [name for name in ("ordered", "counted_elsewhere") if not table[name].any()]
    table["status"] = table.pop("status")
    in_words = ["meaning", "heterogeneity", "p_heterogeneity", "p_without_one", "without"]
    return table.drop(columns=[*empty, *shares.columns, *in_words])
