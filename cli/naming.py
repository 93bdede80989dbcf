"""sets and recode: your own names for genes, and for clinical values."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from evotrail import InputError
from evotrail.cli.common import Output, OutputOption, Replace, Studies, app, call

if TYPE_CHECKING:
    import pandas as pd

GENES_SHOWN = 6
sets = typer.Typer()
app.add_typer(sets, name="sets")
SetName = Annotated[str, Argument(help="The set's name. A pattern calls it 'NAME pathway'.")]


@sets.callback(invoke_without_command=True)
def list_sets(context: typer.Context, output: OutputOption = Output.table) -> None:
    """List the pathways and your own sets of genes; add or drop one."""
    if context.invoked_subcommand is None:
        call("sets", output=output, for_reading=_first_genes)


@sets.command()
def add(
    name: SetName,
    genes: Annotated[list[str], Argument(help="Its genes.")],
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Store a set of your own."""
    call("sets.add", name, genes, replace=replace, output=output, for_reading=_first_genes)


@sets.command()
def drop(name: SetName) -> None:
    """Remove a set of your own."""
    call("sets.drop", name)


def _first_genes(table: "pd.DataFrame") -> "pd.DataFrame":
    def shortened(genes: list[str]) -> str:
        return " ".join(genes if len(genes) <= GENES_SHOWN else [*genes[:GENES_SHOWN], "…"])

    return table.assign(genes=table["genes"].map(shortened))


@app.command()
def recode(
    column: Annotated[str, Argument(help="A clinical column, or its several names: sex,gender.")],
    labels: Annotated[list[str], Argument(help="Each as NEW=OLD,OLD, such as female=F,woman.")],
    into: Annotated[str | None, Option(help="The new column. By default, COLUMN_recoded.")] = None,
    studies: Studies = None,
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Give a clinical column the same labels in every study."""
    olds: dict[str, str] = {}
    for label in labels:
        new, equals, old = label.partition("=")
        if not equals:
            raise InputError(f"A label must look like female=F,woman, not {label!r}.")
        olds[new] = f"{olds[new]},{old}" if new in olds else old
    call("recode", column, olds, into=into, studies=studies, replace=replace, output=output)
