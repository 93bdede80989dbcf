"""What an address asks for; and the addresses and commands that ask for the same."""

import shlex
from dataclasses import dataclass
from typing import Any

from flask import url_for
from werkzeug.datastructures import MultiDict

from evotrail.report.page import Page
from evotrail.workflows.filters import Filters

Arguments = MultiDict[str, str]


@dataclass
class View:
    page: Page
    command: str
    cypher: str = ""
    remark: str = ""  # on the command, where it gives more than the view


def filters_in(asked: Arguments) -> Filters:
    def each(name: str) -> list[str]:
        return [value for value in asked.getlist(name) if value.strip()]

    flags = "keep_hypermutated" in asked, asked.get("by"), "pool_types" in asked
    return Filters.of(each("study"), each("cancer_type"), each("where"), *flags)


def arguments_of(filters: Filters) -> dict[str, Any]:
    chosen = {"study": filters.studies, "cancer_type": filters.cancer_types, "where": filters.where}
    flags = {"keep_hypermutated": filters.keep_hypermutated, "pool_types": filters.pool_types}
    arguments = chosen | {"by": filters.by} | {name: 1 for name in flags if flags[name]}
    return {name: value for name, value in arguments.items() if value}


def address(view: str, filters: Filters | None = None, **more: Any) -> str:
    return url_for(view, **more, **(arguments_of(filters) if filters else {}))


def command(*words: str, filters: Filters | None = None, last: str | None = None) -> str:
    """As a POSIX shell takes it. `last` is an argument that the user typed."""
    options: list[str] = []
    for name, value in arguments_of(filters or Filters.of()).items():
        flag = "--" + name.replace("_", "-")
        for item in value if isinstance(value, list) else [value]:
            options += [flag] if item == 1 else [flag, item]
    if last is not None and last.startswith("-"):
        return shlex.join(["evotrail", *words, *options, "--", last])
    return shlex.join(["evotrail", *words[:1], *filter(None, [last]), *words[1:], *options])
