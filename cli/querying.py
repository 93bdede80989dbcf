"""query, shell, explore and browse."""

from functools import partial
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from evotrail.cli.common import Output, OutputOption, app, assignments, call
from evotrail.cli.tables import print_table

Write = Annotated[bool, Option("--write", help="Let queries change the graph.")]


@app.command()
def query(
    cypher: Annotated[str | None, Argument(help="The Cypher to run.")] = None,
    name: Annotated[str | None, Option(help="Run this named query instead.")] = None,
    listing: Annotated[bool, Option("--list", help="List the named queries.")] = False,
    params: Annotated[
        list[str] | None,
        Option("--param", "-p", help="name=value, for $name. A value is JSON, or else text."),
    ] = None,
    write: Write = False,
    timeout: Annotated[float, Option(help="Time limit in seconds; 0 for none.")] = 120,
    max_rows: Annotated[int, Option(help="Refuse a result with more rows.")] = 1_000_000,
    output: OutputOption = Output.table,
) -> None:
    """Run Cypher, read-only unless asked."""
    options: dict[str, Any] = dict(locals(), params=assignments("--param", params))
    call("query", **options)


@app.command()
def shell(write: Write = False, output: OutputOption = Output.table) -> None:
    """Open a Cypher prompt."""
    if output not in list(Output):
        raise BadParameter("the shell prints its tables, and writes no workbook.")
    call("shell", write=write, show=partial(print_table, output=Output(output)))


@app.command()
def explore(
    port: Annotated[int, Option(help="The port to listen on. 0 is any free one.")] = 0,
    open: Annotated[bool, Option(help="Open your web browser.")] = True,
) -> None:
    """Explore the graph in your web browser."""
    call("explore", port=port, open=open, show=partial(print, flush=True))


@app.command()
def browse(
    open: Annotated[bool, Option(help="Open your web browser.")] = True,
    output: OutputOption = Output.table,
) -> None:
    """Open Neo4j Browser on the local server."""
    call("browse", **locals())
