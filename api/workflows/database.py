"""db: the local server's commands."""

from contextlib import closing
from pathlib import Path

import pandas as pd

from evotrail.cypher.connection import Graph
from evotrail.cypher.lookup import holds_anything
from evotrail.loaders.writing import new_file
from evotrail.model.errors import require
from evotrail.model.notes import Notes
from evotrail.server.local import LocalServer
from evotrail.workflows.checking import check
from evotrail.workflows.session import Server


class LocalDatabase:
    """The private local Neo4j. Only `check` migrates its graph."""

    def __init__(self, server: Server) -> None:
        self._server = server

    @property
    def _local(self) -> LocalServer:
        require(
            not self._server.remote,
            "`db` manages only the local server, but NEO4J_URI names another. Unset it first.",
        )
        return self._server.local

    def start(self) -> pd.DataFrame:
        """Starts it, if it is not running. Returns its status."""
        self._local.start()
        return self.status()

    def stop(self) -> pd.DataFrame:
        """Stops it; the data stay. Returns its status."""
        self._local.stop()
        return self.status()

    def backup(self, file: str | Path, replace: bool = False) -> pd.DataFrame:
        """Writes the whole graph to one file. A running server stops for that long.

        Args:
            file: The file to write.
            replace: Overwrite that file.
        """
        local, path = self._local, Path(file).expanduser()
        with new_file(path, replace) as draft:
            local.backup(draft)
        return pd.DataFrame([{"file": str(file), "bytes": path.stat().st_size}])

    def restore(self, file: str | Path, replace: bool = False) -> pd.DataFrame:
        """Makes the graph that of a backup. The next command migrates an older one.

        Args:
            file: A file that `backup` wrote.
            replace: Overwrite a graph that holds anything.
        """
        local, path = self._local, Path(file).expanduser()
        require(path.is_file(), f"{path} does not exist.")
        if not replace:
            with closing(Graph(local.start().address, for_migration=True)) as graph:
                is_used = graph.read(holds_anything)
            require(not is_used, "Restoring would overwrite the graph. Add --replace to do that.")
        local.restore(path)
        return self.status()

    def check(self) -> pd.DataFrame:
        """A row for each study, on any server: whether it is still `whole`, as it was loaded."""
        notes = Notes()
        table = check(self._server.graph(notes), notes)
        table.attrs["notes"] = notes.texts
        return table

    def status(self, password: bool = False) -> pd.DataFrame:
        """One row: whether it runs, and where.

        Args:
            password: Include its password, for other Neo4j clients.
        """
        state = self._local.running()
        row = {
            "status": "running" if state else "stopped",
            "uri": state.address.uri if state else None,
            "browser": state.browser if state else None,
            "username": state.address.username if state else None,
            "pid": state.pid if state else None,
            "folder": str(self._local.folder),
        }
        if password:
            row["password"] = state.password if state else None
        return pd.DataFrame([row])
