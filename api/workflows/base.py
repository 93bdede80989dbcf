"""Chooses the server: the one that the user names, or the private local one."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import pandas as pd

from evotrail.cypher.connection import Graph
from evotrail.loaders.writing import new_file
from evotrail.model.address import Address
from evotrail.model.errors import require
from evotrail.server.local import LocalServer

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
    def db(self) -> "LocalDatabase":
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


class LocalDatabase:
    def __init__(self, server: LocalServer, remote: Address | None) -> None:
        self._server = server
        self._remote = remote

    def start(self) -> pd.DataFrame:
        self._require_local()
        self._server.start()
        return self.status()

    def stop(self) -> pd.DataFrame:
        self._require_local()
        self._server.stop()
        return self.status()

    def backup(self, file: str | Path, replace: bool = False) -> pd.DataFrame:
        """Writes the whole graph to one file. A running server stops for that long."""
        self._require_local()
        with new_file(Path(file).expanduser(), replace) as draft:
            self._server.backup(draft)
        return pd.DataFrame([{"file": str(file), "bytes": Path(file).expanduser().stat().st_size}])

    def restore(self, file: str | Path, replace: bool = False) -> pd.DataFrame:
        """Makes the graph that of a backup. A graph that holds anything needs `replace`."""
        self._require_local()
        backup = Path(file).expanduser()
        require(backup.is_file(), f"{backup} does not exist.")
        graph = Graph(self._server.start().address)
        try:
            used = graph.read(lambda tx: tx.row("graph/used"))
        finally:
            graph.close()
        require(
            replace or not used, "Restoring would overwrite the graph. Add --replace to do that."
        )
        self._server.restore(backup)
        return self.status()

    def status(self, password: bool = False) -> pd.DataFrame:
        """One row. With `password`, it includes the password for other Neo4j clients."""
        self._require_local()
        state = self._server.running()
        row = {
            "status": "running" if state else "stopped",
            "uri": state and state.address.uri,
            "browser": state and state.browser,
            "username": state and state.address.username,
            "pid": state and state.pid,
            "folder": str(self._server.folder),
        }
        return pd.DataFrame([row | {"password": state and state.password} if password else row])

    def _require_local(self) -> None:
        require(
            not self._remote,
            "`db` manages only the local server, but NEO4J_URI names another. Unset it first.",
        )


def names_in(*given: Names) -> list[str]:
    """Names given one by one or in lists, each once."""
    names = (name for item in given for name in ([item] if isinstance(item, str) else item or ()))
    return list(dict.fromkeys(names))
