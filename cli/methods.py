"""The methods, and their stored runs."""

from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated, Any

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
    Replace,
    Scheduler,
    Seed,
    Where,
    app,
    assignments,
    call,
    first_rows,
)
from evotrail.cli.studies import Assays, ClinicalTables, Columns, Drivers, InputFormat
from evotrail.cli.tables import WIDTH, for_reading

if TYPE_CHECKING:
    import pandas as pd

_COMMONEST = first_rows(20, "`show`")
RunName = Annotated[str, Option(help="The name to store the run under.")]
InParts = Annotated[str | None, Option(help="Apart for each study, cancer-type or COLUMN.")]
AlsoStudies = Annotated[list[str] | None, Option(help="The same as naming it. Repeatable.")]
Run = Annotated[str, Argument(help="The run's name.")]


def _studies(options: dict[str, Any]) -> list[str]:
    return [*(options.pop("studies") or ()), *(options.pop("study") or ())]


@app.command()
def revolver(
    studies: Annotated[list[str] | None, Argument(help="The studies to fit together.")] = None,
    *,
    name: RunName,
    study: AlsoStudies = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    by: InParts = None,
    pool_types: PoolTypes = False,
    restarts: Annotated[int, Option(help="Random starts, besides the best trees.")] = 10,
    jackknife: Annotated[
        int | None, Option(help="Resamples. By default 1,000, where that takes under a minute.")
    ] = None,
    groups: Annotated[int | None, Option(help="A fixed number of groups.")] = None,
    min_group_size: Annotated[int, Option(help="For the dynamic tree cut.")] = 3,
    min_patients: Annotated[int, Option(help="Patients that make a driver recurrent.")] = 2,
    alpha: Annotated[float, Option(help="Weight of agreement against tree score.")] = 1.0,
    permutations: Annotated[
        int | None, Option(help="Shuffles for the FDR. By default 999, or fewer in a large cohort.")
    ] = None,
    published: Annotated[
        bool, Option("--published", help="The 2018 code's method exactly, with no tests.")
    ] = False,
    arms: Arms = None,
    keep_hypermutated: KeepHypermutated = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Find repeated trajectories with REVOLVER."""
    options = dict(locals())
    call("revolver", _studies(options), for_reading=_COMMONEST, **options)


@app.command()
def ascetic(
    studies: Annotated[list[str] | None, Argument(help="The studies to analyse together.")] = None,
    *,
    name: RunName,
    study: AlsoStudies = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    from_run: Annotated[str | None, Option(help="Take a REVOLVER run's selected trees.")] = None,
    by: InParts = None,
    pool_types: PoolTypes = False,
    genes: Annotated[
        list[str] | None, Option(help="all, or A,B,C. By default, the commonest.")
    ] = None,
    published: Annotated[
        bool, Option("--published", help="The paper's method exactly, on raw CCFs.")
    ] = False,
    poset: Annotated[
        str | None, Option(help="published, or tested (the default for biopsies).")
    ] = None,
    criterion: Annotated[str, Option(help="aic or bic.")] = "aic",
    resamples: Annotated[int, Option(help="Resamples for the ranking.")] = 100,
    confidence: Annotated[int, Option(help="Rounds on 80% of the patients.")] = 100,
    keep_hypermutated: KeepHypermutated = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Rank drivers and find their network with ASCETIC."""
    options = dict(locals())
    call("ascetic", _studies(options), for_reading=_COMMONEST, **options)


@app.command("run")
def run_method(
    method: Annotated[str, Argument(help="Such as revolver or ascetic.")],
    studies: Annotated[list[str] | None, Argument(help="The studies to analyse together.")] = None,
    *,
    name: RunName,
    study: AlsoStudies = None,
    cancer_types: CancerTypes = None,
    where: Where = None,
    settings: Annotated[
        list[str] | None, Option("--setting", help="name=value, such as restarts=5. Repeatable.")
    ] = None,
    by: InParts = None,
    pool_types: PoolTypes = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Run any method by its name."""
    options: dict[str, Any] = dict(locals(), settings=assignments("--setting", settings))
    call("run", options.pop("method"), _studies(options), for_reading=_COMMONEST, **options)


@app.command()
def signatures(
    run: Run,
    endpoint: Annotated[str, Option(help="Such as OS or RFS.")] = "OS",
    studies: Annotated[
        list[str] | None, Option("--study", help="Take this study's survival instead. Repeatable.")
    ] = None,
    adjust: Adjust = None,
    baseline: Annotated[bool, Option("--baseline", help="Fit single genes, to compare.")] = False,
    pairs: Annotated[
        bool, Option("--pairs", help="Compare each edge's carriers with its first gene's.")
    ] = False,
    permutations: Annotated[int, Option(help="Shuffles for the p-value.")] = 9_999,
    seed: Seed = 0,
    output: OutputOption = Output.table,
) -> None:
    """Find risk groups from an ASCETIC run's steps."""
    call("signatures", **locals())


@app.command()
def classify(
    run: Run,
    study: Annotated[str, Argument(help="The study whose patients to place.")],
    cancer_types: CancerTypes = None,
    where: Where = None,
    endpoint: Annotated[str | None, Option(help="Such as OS or RFS.")] = None,
    adjust: Adjust = None,
    enrichment: Annotated[str | None, Option(help="Test this clinical column instead.")] = None,
    patients: Annotated[bool, Option("--patients", help="List each patient's group.")] = False,
    output: OutputOption = Output.table,
) -> None:
    """Place another study's patients in a run's groups."""
    call("classify", **locals())


@app.command()
def place(
    path: Annotated[Path, Argument(help="A new patient's file, in any format that load reads.")],
    run: Annotated[str, Option(help="The run whose patients to compare it with.")],
    cancer_type: Annotated[str | None, Option(help="The patient's type.")] = None,
    format: InputFormat = None,
    columns: Columns = None,
    clinical: ClinicalTables = None,
    drivers: Drivers = None,
    panels: Assays = None,
    output: OutputOption = Output.table,
) -> None:
    """Find a new patient's group, nearest patients and likely next drivers."""
    call("place", for_reading=_print_places, **locals())


def _print_places(table: "pd.DataFrame") -> None:
    for row in table.astype(object).where(table.notna(), None).to_dict("records"):
        group = "no group" if not row["group"] else f"group {row['group']}"
        nearest = zip(row["nearest"], row["similarity"], strict=True)
        likely = zip(row["next"], row["next_probability"], strict=True)
        lines = {
            "drivers": row["drivers"],
            "group's rules": [row["rule"]] if row["rule"] else [],
            "nearest": [f"{name} ({similarity:.0%} alike)" for name, similarity in nearest],
            "likely next": [f"{name} ({chance:.0%})" for name, chance in likely],
        }
        typer.echo(f"{for_reading(row['patient'])}: {group}")
        for label, items in lines.items():
            text = for_reading(", ".join(items) or "none")
            typer.echo(
                fill(text, WIDTH, initial_indent=f"  {label:14}", subsequent_indent=" " * 16)
            )


@app.command()
def runs(output: OutputOption = Output.table) -> None:
    """List the stored runs."""
    call("runs", for_reading=lambda frame: frame.drop(columns="input_hashes"), **locals())


@app.command()
def show(
    run: Run,
    table: Annotated[
        str, Argument(help="Such as edges, patient-edges, groups or ranking.")
    ] = "edges",
    output: OutputOption = Output.table,
) -> None:
    """Print one of a run's tables."""
    call("show", **locals())
