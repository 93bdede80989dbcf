"""The server that a connection uses, and one call's use of it."""

import os
import threading
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TypeVar

from evotrail.cypher.connection import Graph, needs_migration
from evotrail.cypher.transaction import Transaction
from evotrail.model.address import Address
from evotrail.model.notes import Notes
from evotrail.server.local import LocalServer

T = TypeVar("T")


class Server:
    """The one that the user names, or the private local one. Threads may share it."""

    def __init__(
        self,
        uri: str | None,
        username: str | None,
        password: str | None,
        database: str | None,
        home: str | Path | None,
    ) -> None:
        if not uri and not home:
            uri = os.environ.get("NEO4J_URI")
        self.local = LocalServer(home)
        self.remote: Address | None = None
        if uri:
            self.remote = Address(
                uri,
                username or os.environ.get("NEO4J_USERNAME") or "neo4j",
                password or os.environ.get("NEO4J_PASSWORD"),
                database or os.environ.get("NEO4J_DATABASE") or None,
            )
        self._changing = threading.RLock()
        self._graph: Graph | None = None
        self._local_pid = 0

    def graph(self, notes: Notes) -> Graph:
        """In the present format. A local server is started, also after it was stopped under us."""
        with self._changing:
            if self._graph and not self.remote and self.local.start().pid != self._local_pid:
                self.close()
            if self._graph is None:
                with nullcontext() if self.remote else self.local.opening():
                    self._graph = self._open(notes)
                    if not self.remote:
                        self._check_after_lost_log(self._graph, notes)
            return self._graph

    def exists(self) -> bool:
        return bool(self.remote) or self.local.state_file.exists()

    def _check_after_lost_log(self, graph: Graph, notes: Notes) -> None:
        if lost := self.local.unreported_logs():
            from evotrail.workflows.checking import check  # few commands ever need it

            notes.warn(
                f"Neo4j could not read the end of its log, and set it aside in {lost[-1]}. The "
                "last changes may be lost, so see whether `studies` and `runs` list them."
            )
            if check(graph, notes)["whole"].all():
                notes.warn("Every study that is listed is whole.")
            self.local.mark_reported(lost)

    def close(self) -> None:
        with self._changing:
            if self._graph:
                self._graph.close()
            self._graph = None

    def _open(self, notes: Notes) -> Graph:
        graph = Graph(self._address())
        try:
            if not needs_migration(graph.state()):
                return graph
        except BaseException:
            graph.close()
            raise
        graph.close()
        from evotrail.workflows.migrating import migrate  # few commands ever need it

        migrate(self.remote or self.local, notes)
        return Graph(self._address())

    def _address(self) -> Address:
        if self.remote:
            return self.remote
        state = self.local.start()
        self._local_pid = state.pid
        return state.address


class Session:
    """One call of the API. It reaches the server only if the call reads or writes."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.notes = Notes()

    @property
    def graph(self) -> Graph:
        return self.server.graph(self.notes)

    def read(self, work: Callable[[Transaction], T]) -> T:
        return self.graph.read(work)

    def write(self, work: Callable[[Transaction], T]) -> T:
        return self.graph.write(work)
