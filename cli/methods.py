"""The methods, and their stored runs."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from evotrail.cli.common import Output, OutputOption, Replace, Seed, app, call

if TYPE_CHECKING:
    import pandas as pd

EDGES_SHOWN = 20
RunName = Annotated[str, Option(help="The name to store the run under.")]
Run = Annotated[str, Argument(help="The run's name.")]


@app.command()
def revolver(
    studies: Annotated[list[str], Argument(help="The studies to fit together.")],
    name: RunName,
    restarts: Annotated[int, Option(help="Random starts, besides the best trees.")] = 10,
    min_patients: Annotated[int, Option(help="Patients that make a driver recurrent.")] = 2,
    alpha: Annotated[float, Option(help="Weight of agreement against tree score.")] = 1.0,
    seed: Seed = 0,
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Find repeated trajectories with REVOLVER."""
    options = dict(locals())
    call("revolver", options.pop("studies"), for_reading=_commonest, **options)


@app.command()
def runs(output: OutputOption = Output.table) -> None:
    """List the stored runs."""
    call("runs", for_reading=lambda frame: frame.drop(columns="input_hashes"), **locals())


@app.command()
def show(
    run: Run,
    table: Annotated[str, Argument(help="edges, patient-edges, tree-edges or fits.")] = "edges",
    output: OutputOption = Output.table,
) -> None:
    """Print one of a run's tables."""
    call("show", **locals())


def _commonest(edges: "pd.DataFrame") -> "pd.DataFrame":
    if len(edges) > EDGES_SHOWN:
        typer.echo(f"The first {EDGES_SHOWN} of {len(edges)} edges; `show` prints all.", err=True)
    return edges.head(EDGES_SHOWN)
