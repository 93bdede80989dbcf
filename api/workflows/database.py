"""db: the local server's commands."""

from contextlib import closing
from pathlib import Path

import pandas as pd

from evotrail.cypher.connection import Graph
from evotrail.loaders.writing import new_file
from evotrail.model.address import Address
from evotrail.model.errors import require
from evotrail.server.local import LocalServer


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
        if not replace:
            with closing(Graph(self._server.start().address)) as graph:
                used = graph.read(lambda tx: tx.row("graph/used"))
            require(not used, "Restoring would overwrite the graph. Add --replace to do that.")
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
