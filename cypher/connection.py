"""Writes that appear whole, and reads that never see half of one.

Every write first increments a version on one node, which locks out other writers. A read takes
that lock for an instant before and after, and runs again if the version moved.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import accumulate, count
from typing import TypeVar
from uuid import uuid4

import msgspec
import neo4j
from neo4j import exceptions

from evotrail.cypher.failures import UnsureCommit, explained, is_refusal_to_write
from evotrail.cypher.transaction import Transaction, query_text
from evotrail.model.address import Address
from evotrail.model.errors import EvotrailError, ServerError
from evotrail.model.schema import FORMAT
from evotrail.model.stored import GraphState

OPTIMISTIC_READS = 2  # after these, a read holds the lock so that writers cannot starve it
PATIENCE = 2.0  # seconds, before a wait for the lock is mentioned
PURGE_NODES = 20_000
PURGE_RELATIONSHIPS = 50_000

T = TypeVar("T")
log = logging.getLogger("evotrail")
logging.getLogger("neo4j").addHandler(logging.NullHandler())  # its failures reach us as errors


class Graph:
    """Threads may share one. It refuses an older graph, unless it is `for_migration`."""

    def __init__(self, address: Address, for_migration: bool = False) -> None:
        self.address = address
        self._for_migration = for_migration
        self._id = uuid4().hex
        self._connecting = threading.Lock()
        self._drivers: list[neo4j.Driver] = []
        self._idle: list[neo4j.Driver] = []
        is_routed = address.uri.startswith("neo4j")
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if is_routed else None
        self._may_lock = True

    def close(self) -> None:
        with self._connecting:
            drivers, self._drivers, self._idle = self._drivers, [], []
        for driver in drivers:
            driver.close()

    def state(self) -> GraphState | None:
        """Without waiting for a writer. None before the first write."""
        with self.transaction(neo4j.READ_ACCESS) as tx:
            return read_state(Transaction(tx))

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
            except Exception:  # half of a write can trip a read anywhere
                if (version := self._settled_version()) == before:
                    raise
            else:
                if (version := self._settled_version()) == before:
                    return result
        with self._locked_and_purged():
            return attempt()

    def write(self, work: Callable[[Transaction], T], timeout: float | None = None) -> T:
        """One transaction, never retried. What it retires is then purged."""
        write_id = uuid4().hex
        try:
            if self._settled_version() is None:
                self.create_schema()
            with self._locked_and_purged(timeout) as tx:
                Transaction(tx).run("graph/sign", write=write_id)
                result = work(Transaction(tx, partial(self._aside, tx)))
                tx.commit()
        except UnsureCommit:
            if not self._was_committed(write_id):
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
        with explained(self.address), self._borrowed_driver() as driver:
            session = driver.session(
                database=self.address.database,
                default_access_mode=mode,
                fetch_size=10_000,
                bookmark_manager=self._bookmarks,
            )
            try:
                yield session.begin_transaction({"evotrail": self._thread()}, timeout)
            except KeyboardInterrupt:
                with self._connecting, suppress(ValueError):
                    self._drivers.remove(driver)
                driver.close()  # ends the query now; closing the session would wait for it
                raise
            finally:
                if driver in self._drivers:
                    session.close()

    @contextmanager
    def _borrowed_driver(self) -> Iterator[neo4j.Driver]:
        """Each transaction has a driver to itself, so that closing it ends no other thread's."""
        with self._connecting:
            if not self._idle:
                self._drivers.append(_driver_for(self.address))
                self._idle.append(self._drivers[-1])
            driver = self._idle.pop()
        try:
            yield driver
        finally:
            with self._connecting:
                if driver in self._drivers:
                    self._idle.append(driver)

    def _thread(self) -> str:
        """Tells this thread's transactions from all others on the server."""
        return f"{self._id}-{threading.get_ident()}"

    def _was_committed(self, write_id: str) -> bool:
        """False also where the server cannot say."""
        with suppress(EvotrailError):
            return self.read(lambda tx: bool(tx.row("graph/signed", write=write_id)))
        return False

    @contextmanager
    def _locked(
        self, timeout: float | None = None
    ) -> Iterator[tuple[neo4j.Transaction, GraphState | None]]:
        """A transaction that holds the writers' lock, and the graph's state under it."""
        while True:
            with self.transaction(neo4j.WRITE_ACCESS, timeout) as tx:
                try:
                    state = self._lock(tx)
                except exceptions.TransientError as error:
                    # When many wait for one lock, Neo4j now and then sees a deadlock where none is.
                    if "DeadlockDetected" not in (error.code or ""):
                        raise
                else:
                    yield tx, state
                    return

    @contextmanager
    def _locked_and_purged(self, timeout: float | None = None) -> Iterator[neo4j.Transaction]:
        while True:
            with self._locked(timeout) as (tx, state):
                if not _is_purging(state):
                    yield tx
                    return
            self._purge()

    @contextmanager
    def _aside(self, holder: neo4j.Transaction) -> Iterator[Transaction]:
        """Commits while `holder` keeps all other commands waiting."""
        with self.transaction(neo4j.WRITE_ACCESS) as tx:
            yield Transaction(tx)
            Transaction(holder).run("graph/state")  # fails if it has lost the lock
            tx.commit()

    def _lock(self, tx: neo4j.Transaction) -> GraphState | None:
        done = threading.Event()
        watch = partial(self._mention_waiting, self._thread(), done)
        threading.Thread(target=watch, daemon=True).start()
        try:
            return self._supported(_state_in(Transaction(tx).row("graph/lock")))
        finally:
            done.set()

    def _mention_waiting(self, thread: str, done: threading.Event) -> None:
        """Asks the server, since one that has just started is slow with no one to wait for."""
        with suppress(EvotrailError):
            while not done.wait(PATIENCE):
                with self.transaction(neo4j.WRITE_ACCESS) as tx:
                    if Transaction(tx).row("graph/blocked", thread=thread):
                        log.info("Waiting for another command's write to finish")
                        return

    def _settled_version(self) -> int | None:
        """The version once no write is under way; None before the first write."""
        while True:
            try:
                with self._locked() as (_, state):
                    pass
            except EvotrailError as error:
                if not is_refusal_to_write(error.__cause__):
                    raise
                self._may_lock = False  # a read-only account or database
                state = self._supported(self.state())
            if not _is_purging(state):
                return state.version if state else None
            self._purge()

    def _supported(self, state: GraphState | None) -> GraphState | None:
        if state and state.format > FORMAT:
            raise ServerError(
                f"This graph has format {state.format}, and this evotrail reads up to {FORMAT}. "
                "Upgrade evotrail."
            )
        if needs_migration(state) and not self._for_migration:
            raise ServerError(
                "An older graph has taken this one's place. Connect again, to migrate it."
            )
        return state

    def _purge(self) -> None:
        """Deletes one batch of retired nodes. A single transaction would outgrow the heap."""
        with self._locked() as (open_transaction, state):
            if not _is_purging(state):
                return
            tx = Transaction(open_transaction)
            retired = tx.row("graph/retired", limit=PURGE_NODES)
            if retired["ids"] and retired["degrees"][0] > PURGE_RELATIONSHIPS:
                tx.run("graph/thin", id=retired["ids"][0], limit=PURGE_RELATIONSHIPS)
            elif retired["ids"]:
                totals = accumulate(retired["degrees"])
                fitting = sum(total <= PURGE_RELATIONSHIPS for total in totals)
                tx.run("graph/purge", ids=retired["ids"][:fitting])
            else:
                tx.run("graph/purge_unused")
            open_transaction.commit()

    def create_schema(self) -> None:
        def run(tx: neo4j.ManagedTransaction, statement: str) -> None:
            tx.run(statement, format=FORMAT).consume()

        # Two first commands may deadlock here, so these transactions are of the retrying kind.
        with (
            explained(self.address),
            self._borrowed_driver() as driver,
            driver.session(database=self.address.database) as session,
        ):
            for statement in query_text("graph/schema").split(";")[:-1]:
                try:
                    session.execute_write(run, statement)
                except exceptions.ClientError as error:
                    if "AlreadyExists" not in (error.code or ""):
                        raise


def read_state(tx: Transaction) -> GraphState | None:
    return _state_in(tx.row("graph/state"))


def needs_migration(state: GraphState | None) -> bool:
    if state is None:
        return False
    return state.format < FORMAT or (state.format == FORMAT and state.migrating)


def _state_in(row: dict[str, object]) -> GraphState | None:
    return msgspec.convert(row["state"], GraphState) if row else None


def _is_purging(state: GraphState | None) -> bool:
    return state is not None and state.purging


def _driver_for(address: Address) -> neo4j.Driver:
    try:
        return neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password) if address.password else None,
            connection_timeout=10,
            liveness_check_timeout=5,
            telemetry_disabled=True,
            notifications_min_severity="OFF",
        )
    except ValueError as error:
        raise exceptions.ConfigurationError(str(error)) from error
