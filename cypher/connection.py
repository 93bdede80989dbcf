"""Writes that appear whole, and reads that never see half of one.

Every write first increments a version on one node, which locks out other writers. A read takes
that lock for an instant before and after, and runs again if the version moved.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate, count
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from evotrail.cypher.failures import UnsureCommit, explained, is_refusal_to_write
from evotrail.cypher.transaction import Transaction, query_text
from evotrail.model.address import Address
from evotrail.model.errors import EvotrailError, ServerError

FORMAT = 1
OPTIMISTIC_READS = 2  # after these, a read holds the lock so that writers cannot starve it
PURGE_NODES = 20_000
PURGE_RELATIONSHIPS = 100_000

T = TypeVar("T")
log = logging.getLogger("evotrail")
logging.getLogger("neo4j").addHandler(logging.NullHandler())  # its failures reach us as errors


class Graph:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._driver: neo4j.Driver | None = None
        is_routed = address.uri.startswith("neo4j")
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if is_routed else None
        self._may_lock = True

    def close(self) -> None:
        driver, self._driver = self._driver, None
        if driver:
            driver.close()

    def read(self, work: Callable[[Transaction], T], timeout: float | None = None) -> T:
        """A read changes nothing, so it is tried again if a cluster changes its leader."""
        for pause in (0.2, 2) if self._bookmarks else ():
            try:
                return self._whole_read(work, timeout)
            except ServerError as error:
                cause = error.__cause__
                if not (isinstance(cause, exceptions.TransientError | exceptions.SessionExpired)):
                    raise
                time.sleep(pause)
        return self._whole_read(work, timeout)

    def _whole_read(self, work: Callable[[Transaction], T], timeout: float | None) -> T:
        def attempt() -> T:
            if self._bookmarks:  # the leader's bookmark makes a follower catch up first
                with self.transaction(neo4j.WRITE_ACCESS) as tx:
                    Transaction(tx).run("graph/state")
                    tx.commit()
            with self.transaction(neo4j.READ_ACCESS, timeout) as tx:
                return work(Transaction(tx))

        version = self._settled_version()
        for tries in count():
            if tries >= OPTIMISTIC_READS and self._may_lock:
                break
            before = version
            try:
                result = attempt()
            except EvotrailError:
                if (version := self._settled_version()) == before:
                    raise
            else:
                if (version := self._settled_version()) == before:
                    return result
        while True:
            with self.transaction(neo4j.WRITE_ACCESS) as lock:
                if not self._lock(lock).get("purging"):
                    return attempt()
            self._purge()

    def write(self, work: Callable[[Transaction], T], timeout: float | None = None) -> T:
        """One transaction, never retried. What it retires is then purged."""
        try:
            if self._settled_version() is None:
                self._create_schema()
            with self.transaction(neo4j.WRITE_ACCESS, timeout) as tx:
                self._lock(tx)
                result = work(Transaction(tx))
                tx.commit()
        except UnsureCommit:
            raise
        except ServerError as error:
            raise ServerError(f"{error} Nothing was stored.") from error.__cause__
        try:
            self._settled_version()
        except EvotrailError:
            log.warning("The change is stored. The next command will finish tidying up after it.")
        return result

    @contextmanager
    def transaction(self, mode: str, timeout: float | None = None) -> Iterator[neo4j.Transaction]:
        """Unguarded, and rolled back unless the caller commits."""
        with explained(self.address):
            session = self._connected().session(
                database=self.address.database,
                default_access_mode=mode,
                fetch_size=10_000,
                bookmark_manager=self._bookmarks,
            )
            try:
                yield session.begin_transaction(timeout=timeout)
            except KeyboardInterrupt:
                self.close()  # ends the query now; closing the session would wait for it
                raise
            finally:
                if self._driver:
                    session.close()

    def _connected(self) -> neo4j.Driver:
        if self._driver is None:
            address = self.address
            try:
                self._driver = neo4j.GraphDatabase.driver(
                    address.uri,
                    auth=(address.username, address.password) if address.password else None,
                    connection_timeout=10,
                    liveness_check_timeout=5,
                    telemetry_disabled=True,
                    notifications_min_severity="OFF",
                )
            except ValueError as error:
                raise exceptions.ConfigurationError(str(error)) from error
        return self._driver

    def _lock(self, tx: neo4j.Transaction) -> dict[str, Any]:
        waiting = threading.Timer(2, log.info, ["Waiting for another command's write to finish"])
        waiting.start()
        try:
            state = Transaction(tx).row("graph/lock")
        finally:
            waiting.cancel()
        return _supported(state)

    def _settled_version(self) -> int | None:
        """The version once no write is under way; None before the first write."""
        while True:
            try:
                with self.transaction(neo4j.WRITE_ACCESS) as tx:
                    state = self._lock(tx)
            except EvotrailError as error:
                if not is_refusal_to_write(error.__cause__):
                    raise
                self._may_lock = False  # a read-only account or database
                with self.transaction(neo4j.READ_ACCESS) as tx:
                    return _supported(Transaction(tx).row("graph/state")).get("version")
            if not state.get("purging"):
                return state.get("version")
            self._purge()

    def _purge(self) -> None:
        """Deletes one batch of retired nodes. A single transaction would outgrow the heap."""
        with self.transaction(neo4j.WRITE_ACCESS) as open_transaction:
            if not self._lock(open_transaction).get("purging"):
                return
            tx = Transaction(open_transaction)
            retired = tx.row("graph/retired", limit=PURGE_NODES)
            if retired["ids"]:
                earlier = accumulate(retired["degrees"][:-1], initial=0)
                fitting = sum(total < PURGE_RELATIONSHIPS for total in earlier)
                tx.run("graph/purge", ids=retired["ids"][:fitting])
            else:
                tx.run("graph/purge_unused")
            open_transaction.commit()

    def _create_schema(self) -> None:
        def run(tx: neo4j.ManagedTransaction, statement: str) -> None:
            tx.run(statement, format=FORMAT).consume()

        # Two first commands may deadlock here, so these transactions are of the retrying kind.
        database = self.address.database
        with explained(self.address), self._connected().session(database=database) as session:
            for statement in query_text("graph/schema").split(";")[:-1]:
                try:
                    session.execute_write(run, statement)
                except exceptions.ClientError as error:
                    if "AlreadyExists" not in (error.code or ""):
                        raise


def _supported(state: dict[str, Any]) -> dict[str, Any]:
    if state.get("format", FORMAT) > FORMAT:
        raise ServerError(
            f"This graph has format {state['format']}, and this evotrail reads up to {FORMAT}. "
            "Upgrade evotrail."
        )
    return state
