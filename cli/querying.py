"""query."""

import json
from typing import Annotated, Any

from typer import Argument, Option

from evotrail import InputError
from evotrail.cli.common import Output, OutputOption, app, call


@app.command()
def query(
    cypher: Annotated[str, Argument(help="The Cypher to run.")],
    params: Annotated[
        list[str] | None,
        Option("--param", "-p", help="name=value, for $name. A value is JSON, or else text."),
    ] = None,
    write: Annotated[bool, Option("--write", help="Let the query change the graph.")] = False,
    timeout: Annotated[float, Option(help="Time limit in seconds; 0 for none.")] = 120,
    max_rows: Annotated[int, Option(help="Refuse a result with more rows.")] = 1_000_000,
    output: OutputOption = Output.table,
) -> None:
    """Run Cypher, read-only unless asked."""
    options: dict[str, Any] = dict(locals(), params=dict(map(_parameter, params or [])))
    call("query", **options)


def _parameter(assignment: str) -> tuple[str, Any]:
    name, equals, text = assignment.partition("=")
    if not equals:
        raise InputError(f"--param must look like name=value, not {assignment!r}.")
    try:
        return name, json.loads(text, parse_constant=str)
    except ValueError:
        return name, text
