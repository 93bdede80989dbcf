"""The application, and what its commands share."""

import json
import re
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option
from typer.core import TyperGroup

import evotrail
from evotrail.cli.tables import Output, print_table

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "Adjust",
    "Arms",
    "CancerTypes",
    "Jobs",
    "KeepHypermutated",
    "Output",
    "OutputOption",
    "PoolTypes",
    "Replace",
    "Scheduler",
    "Seed",
    "Studies",
    "Where",
    "app",
    "assignments",
    "call",
    "first_rows",
    "result_of",
]

_ORDER = """demo fetch load studies explore trajectory trajectories timeline interactions gained
compare next revolver ascetic signatures classify place run runs show report figure query shell
browse sets recode match export simulate drop db"""


class _InOrderOfUse(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(self.commands, key=_ORDER.split().index)


# Plain help starts faster than Rich's, and a traceback must not print patients' data.
app = typer.Typer(
    cls=_InOrderOfUse,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _checked_output(written: str) -> str:
    if written.lower() in list(Output):
        return written.lower()
    if not written.lower().endswith(".xlsx"):
        raise typer.BadParameter("choose table, tsv, csv or json, or name a FILE.xlsx.")
    if Path(written).expanduser().exists():
        raise typer.BadParameter(f"{written} exists. Remove it, or choose another name.")
    return written


OutputOption = Annotated[
    str,
    Option("--output", "-o", callback=_checked_output, help="table, tsv, csv, json or FILE.xlsx."),
]
PoolTypes = Annotated[bool, Option("--pool-types", help="Pool unrelated cancers too.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Jobs = Annotated[int | None, Option(help="Worker processes. By default, all cores.")]
Scheduler = Annotated[
    str | None, Option(help="Send the work, with its patient data, to this Dask cluster.")
]
Studies = Annotated[list[str] | None, Option("--study", help="Only this study. Repeatable.")]
CancerTypes = Annotated[
    list[str] | None, Option("--cancer-type", help="Only this type. Repeatable.")
]
Where = Annotated[
    list[str] | None, Option(help="A clinical condition: 'age > 60', 'stage = I, II'. Repeatable.")
]
Arms = Annotated[
    list[str] | None, Option(help="Arm events to take though they do not recur: '8q gain,3p loss'.")
]
KeepHypermutated = Annotated[
    bool, Option("--keep-hypermutated", help="Also take the hypermutated tumours.")
]
Adjust = Annotated[
    list[str] | None, Option(help="Clinical columns for survival to allow for too: age,stage.")
]
Replace = Annotated[bool, Option("--replace", help="Overwrite what has this name.")]


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(evotrail.__version__)
        raise typer.Exit


@app.callback()
def _evotrail(
    _: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find the orders in which cancers repeatedly acquire their drivers, across studies."""


def result_of(method: str, /, *arguments: Any, **options: Any) -> Any:
    try:
        with evotrail.connect() as connection:
            return attrgetter(method)(connection)(*arguments, **options)
    except KeyboardInterrupt:
        typer.echo("Interrupted. A change is stored whole or not at all.", err=True)
        raise typer.Exit(130) from None


def call(
    method: str,
    /,
    *arguments: Any,
    output: str = Output.table,
    for_reading: "Callable[[pd.DataFrame], pd.DataFrame | None] | None" = None,
    **options: Any,
) -> None:
    """Calls the API and prints its frame. `for_reading` shortens or prints the plain table."""
    frame = result_of(method, *arguments, **options)
    if frame is not None and output not in list(Output):
        result_of("workbook", frame, output)
        typer.echo(f"Wrote {output}.", err=True)
        return
    if frame is not None and for_reading and output == Output.table:
        frame = for_reading(frame)
    if frame is not None:
        print_table(frame, Output(output))


def assignments(option: str, texts: list[str] | None) -> dict[str, Any]:
    """From `name=value`. A value is JSON, or else text."""
    values = {}
    for assignment in texts or []:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise evotrail.InputError(f"{option} must look like name=value, not {assignment!r}.")
        try:
            is_code = re.fullmatch(r"\d+E\d+|\d{19,}", text)  # a number would change it
            values[name] = text if is_code else json.loads(text, parse_constant=str)
        except ValueError:
            values[name] = text
    return values


def first_rows(count: int, how: str) -> "Callable[[pd.DataFrame], pd.DataFrame]":
    def shorten(frame: "pd.DataFrame") -> "pd.DataFrame":
        if len(frame) > count:
            typer.echo(f"The first {count} of {len(frame):,} rows; {how} prints all.", err=True)
        return frame.head(count)

    return shorten
