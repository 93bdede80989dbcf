"""db: the private local server."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from evotrail.cli.common import Output, OutputOption, Replace, app, call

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
def backup(
    file: Annotated[Path, Argument(help="The file to write.")],
    replace: Replace = False,
    output: OutputOption = Output.table,
) -> None:
    """Write the whole graph to one file."""
    call("db.backup", **locals())


@db.command()
def restore(
    file: Annotated[Path, Argument(help="A file that `backup` wrote.")],
    replace: Annotated[bool, Option("--replace", help="Overwrite a graph with data.")] = False,
    output: OutputOption = Output.table,
) -> None:
    """Make the graph that of a backup."""
    call("db.restore", **locals())


@db.command()
def check(output: OutputOption = Output.table) -> None:
    """Compare each study with its hash."""
    call("db.check", **locals())


@db.command()
def status(
    password: Annotated[bool, Option("--password", help="Show its password too.")] = False,
    output: OutputOption = Output.table,
) -> None:
    """Say whether it runs, and where."""
    call("db.status", **locals())
