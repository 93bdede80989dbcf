"""db: the private local server."""

from typing import Annotated

import typer
from typer import Option

from evotrail.cli.common import Output, OutputOption, app, call

db = typer.Typer(no_args_is_help=True, help="Manage the private local Neo4j.")
app.add_typer(db, name="db")


@db.command()
def start(output: OutputOption = Output.table) -> None:
    """Start it, if it is not running. Any command that needs it does this too."""
    call("db.start", **locals())


@db.command()
def stop(output: OutputOption = Output.table) -> None:
    """Stop it. The data stay."""
    call("db.stop", **locals())


@db.command()
def status(
    password: Annotated[bool, Option("--password", help="Show its password too.")] = False,
    output: OutputOption = Output.table,
) -> None:
    """Say whether it runs, and where."""
    call("db.status", **locals())
