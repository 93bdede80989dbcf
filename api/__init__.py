"""Repeated cancer evolution trajectories across studies, on Neo4j.

import evotrail

with evotrail.connect() as db:
    db.load("alterations.tsv", study="lung")
    edges = db.revolver("lung", name="lung")
"""

from pathlib import Path

from evotrail.connection import Connection
from evotrail.model.errors import EvotrailError, InputError, QueryError, ServerError
from evotrail.model.version import VERSION

__version__ = VERSION
__all__ = ["Connection", "EvotrailError", "InputError", "QueryError", "ServerError", "connect"]


def connect(
    uri: str | None = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
    home: str | Path | None = None,
) -> Connection:
    """An object with a method for each command. It reaches Neo4j only when a method needs to.

    Args:
        uri: A Neo4j server, such as bolt://host:7687. By default NEO4J_URI; without either, or
            with `home`, the private local server.
        username: On that server. By default NEO4J_USERNAME, or else neo4j.
        password: By default NEO4J_PASSWORD.
        database: By default NEO4J_DATABASE, or else the server's default.
        home: The local server's folder. By default EVOTRAIL_HOME, or else your user data folder.
    """
    return Connection(uri, username, password, database, home)
