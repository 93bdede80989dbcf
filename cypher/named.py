"""The library of named queries. Each file starts with its question in plain words."""

import json
import re
from importlib.resources import files
from typing import Any, NamedTuple

from evotrail.cypher.transaction import query_text
from evotrail.model.errors import require
from evotrail.model.names import suggestion


class Named(NamedTuple):
    name: str
    question: str
    parameters: list[str]
    defaults: dict[str, Any]
    cypher: str


def library() -> list[Named]:
    names = (
        file.name.removesuffix(".cypher")
        for file in files(__package__).joinpath("library").iterdir()
    )
    return [_read(name) for name in sorted(names)]


def named_query(name: str) -> Named:
    known = {query.name: query for query in library()}
    hint = suggestion(name, list(known)) or " `evotrail query --list` lists them."
    require(name in known, f"No query is called {name!r}.{hint}")
    return known[name]


def _read(name: str) -> Named:
    text = query_text(f"library/{name}")
    defaults = {
        key: json.loads(value) for key, value in re.findall(r"// \$(\w+) is (\S+) by default", text)
    }
    cypher = re.sub(r"(?m)^//.*\n", "", text).strip()
    parameters = list(dict.fromkeys(re.findall(r"\$(\w+)", cypher)))
    return Named(name, text.splitlines()[0].removeprefix("// "), parameters, defaults, cypher)


def cookbook() -> str:
    """The text of docs/cookbook.md."""
    parts = [
        "# Cypher cookbook\n\n"
        "These are the named queries of `cypher/library/`, and `make docs` builds this page. "
        "Paste one into\n`evotrail shell`, or run it by name. See also the "
        "[graph model](graph-model.md).\n"
    ]
    for query in library():
        options = "".join(
            f" --param {key}={query.defaults.get(key, '…')}" for key in query.parameters
        )
        command = f"`evotrail query --name {query.name}{options}`"
        parts.append(f"## {query.question}\n\n{command}\n\n```cypher\n{query.cypher}\n```\n")
    return "\n".join(parts)
