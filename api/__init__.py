"""Repeated cancer evolution trajectories across studies, on Neo4j.

import evotrail

with evotrail.connect() as db:
    db.load("alterations.tsv", study="lung")
    edges = db.revolver("lung", name="lung")
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from evotrail.model.errors import EvotrailError, InputError, QueryError, ServerError

if TYPE_CHECKING:
    from pathlib import Path

    from evotrail.workflows import Connection

__version__ = "0.1.0"
__all__ = ["EvotrailError", "InputError", "QueryError", "ServerError", "connect"]


def connect(
    uri: str | None = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
    home: str | Path | None = None,
) -> Connection:
    """An object with a method for each command. It reaches Neo4j only when a method needs to.

    The arguments default to NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD, NEO4J_DATABASE and
    EVOTRAIL_HOME. Without a URI, or with `home`, it uses the private local server.
    """
    from evotrail.workflows import Connection  # here, so that --help and workers start quickly

    return Connection(uri, username, password, database, home)
