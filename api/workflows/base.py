"""Chooses the server: the one that the user names, or the private local one."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from evotrail.cypher.connection import Graph
from evotrail.model.address import Address
from evotrail.server.local import LocalServer
from evotrail.workflows.database import LocalDatabase

log = logging.getLogger("evotrail")
Names = str | Iterable[str]


class Base:
    def __init__(
        self,
        uri: str | None,
        username: str | None,
        password: str | None,
        database: str | None,
        home: str | Path | None,
    ) -> None:
        uri = uri or (None if home else os.environ.get("NEO4J_URI"))
        self._local = LocalServer(home)
        self._remote = uri and Address(
            uri,
            username or os.environ.get("NEO4J_USERNAME") or "neo4j",
            password or os.environ.get("NEO4J_PASSWORD"),
            database or os.environ.get("NEO4J_DATABASE") or None,
        )
        self._open: Graph | None = None
        self._server_pid = 0

    @property
    def db(self) -> LocalDatabase:
        """The local server: `start()`, `stop()`, `status()`, `backup()` and `restore()`."""
        return LocalDatabase(self._local, self._remote or None)

    @property
    def _graph(self) -> Graph:
        if self._remote:
            address = self._remote
        else:
            state = self._local.start()  # also after the server was stopped under us
            if state.pid != self._server_pid:
                self.close()
            address, self._server_pid = state.address, state.pid
        self._open = self._open or Graph(address)
        return self._open

    def close(self) -> None:
        """Closes the connection. The server keeps running."""
        if self._open:
            self._open.close()
        self._open = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def names_in(*given: Names) -> list[str]:
    """Names given one by one or in lists, each once."""
    names = (name for item in given for name in ([item] if isinstance(item, str) else item or ()))
    return list(dict.fromkeys(names))
