"""simulate and demo."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from evotrail.cli.common import Output, OutputOption, Replace, Seed, app, call
from evotrail.cli.evidence import with_bars

_TO_TRY = """
These studies are simulated: no patient or gene in them is real. You could now try:

  evotrail trajectory "SIM07 > SIM12"
  evotrail next SIM07
  evotrail query --name commonest-orders

`evotrail db stop` stops the database when you are done. To see all this in your browser:

  evotrail explore"""


@app.command()
def simulate(
    folder: Annotated[Path, Argument(help="Where to write the files.")],
    design: Annotated[
        str, Option(help="multi-region, single-biopsy, biopsies, cells or copy-number.")
    ] = "multi-region",
    patients: Annotated[int, Option(help="How many patients.")] = 100,
    seed: Seed = 0,
    truth_seed: Annotated[
        int | None, Option(help="Seed of the hidden trees, to share them between cohorts.")
    ] = None,
    drivers: Annotated[int | None, Option(help="How many drivers exist.")] = None,
    subtypes: Annotated[int, Option(help="How many hidden trees.")] = 1,
    max_samples: Annotated[int, Option(help="The most samples of one patient.")] = 3,
    noise: Annotated[
        float | None, Option(help="A CCF's standard deviation, or the error rate.")
    ] = None,
    off_tree: Annotated[float, Option(help="Share of drivers with a random parent.")] = 0.0,
    same_clone: Annotated[float, Option(help="Share of drivers in their parent's clone.")] = 0.0,
    passengers: Annotated[
        int, Option(help="Passengers in each clone; copy-number: in each tumour.")
    ] = 0,
    ambiguous: Annotated[float | None, Option(help="Share of patients with several trees.")] = None,
    error: Annotated[str, Option(help="gaussian, reads, purity or misassigned.")] = "gaussian",
    rule: Annotated[str, Option(help="single-biopsy: parents combine by and, or, xor.")] = "or",
    overlap: Annotated[
        bool, Option("--overlap", help="biopsies, cells: trees share genes.")
    ] = False,
    dropout: Annotated[float, Option(help="biopsies, cells: share of calls missed.")] = 0.0,
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Write a simulated cohort and its known truth."""
    call("simulate", **locals())


@app.command()
def demo(out: Annotated[str, Option(help="Its report.")] = "demo-simulated.html") -> None:
    """Simulate, load and analyse three studies."""
    call("demo", out=out)
    typer.echo("\nThe same drivers from early to late, each with its 95% interval:")
    call("timeline", cancer_types="simulated", for_reading=with_bars)
    typer.echo(_TO_TRY, err=True)
