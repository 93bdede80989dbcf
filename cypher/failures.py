"""Turns the driver's exceptions into messages that say what to do."""

from collections.abc import Iterator
from contextlib import contextmanager

from neo4j import exceptions

from evotrail.model.address import Address
from evotrail.model.errors import EvotrailError, QueryError, ServerError

_CANNOT_WRITE = ("TransactionLogError", "CommitFailed", "StartFailed", "DatabaseUnavailable")


class UnsureCommit(ServerError):
    """A commit failed midway, and may or may not have happened."""


@contextmanager
def explained(address: Address) -> Iterator[None]:
    try:
        yield
    except (exceptions.Neo4jError, exceptions.DriverError) as error:
        raise _explain(error, address) from error


def is_refusal_to_write(error: BaseException | None) -> bool:
    code: str = getattr(error, "code", None) or ""
    return code.endswith(".Forbidden") or "ReadOnly" in code


def _explain(error: Exception, address: Address) -> EvotrailError:
    server = f"Neo4j at {address.uri.rpartition('@')[2]}"
    code: str = getattr(error, "code", None) or ""
    message: str = getattr(error, "message", None) or str(error)
    if isinstance(error, exceptions.IncompleteCommit):
        return UnsureCommit(
            f"The connection to {server} broke during a commit. The change is either whole or "
            "absent; check which before you repeat a `query --write`. "
            "Any other command is safe to run again."
        )
    if isinstance(error, exceptions.AuthError) or "AuthenticationRateLimit" in code:
        return ServerError(
            f"{server} refused the password of user {address.username}. "
            "Check NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if isinstance(error, exceptions.ConfigurationError):
        return ServerError(
            f"NEO4J_URI must look like bolt://host:7687, and name Neo4j 5.26 or later. {message}"
        )
    if isinstance(error, exceptions.DriverError):
        # A routing address hides the cause, even when that is the certificate.
        trust = ""
        if "+s://" in address.uri:
            trust = " Its certificate must be trusted; SSL_CERT_FILE names your own authority's."
        return ServerError(
            f"Cannot reach {server}. Check that it is running, and NEO4J_URI "
            f"if you set it.{trust} "
            f"({message.splitlines()[0].rstrip(':')})"
        )
    if "implicit transaction" in message:
        return QueryError("A query is one transaction, so it cannot use IN TRANSACTIONS.")
    if "NotALeader" in code:
        return ServerError(f"{server} is not its cluster's leader. Use neo4j://, and try again.")
    if any(kind in code for kind in _CANNOT_WRITE):
        return UnsureCommit(
            f"{server} cannot write, or is stopping. A change is either whole or absent. If its "
            "disk is full, free some space and restart it (for the local server: `evotrail db "
            f"stop`). Then run the command again. ({code.rpartition('.')[2]})"
        )
    if "DatabaseNotFound" in code:
        name = address.database or "by default"
        return ServerError(f"{server} has no database {name}. Check NEO4J_DATABASE.")
    if "OutOfMemory" in code or "MemoryLimit" in code:
        return ServerError(
            "Neo4j ran out of memory. For the local server, run `evotrail db "
            "stop` and set a larger EVOTRAIL_HEAP, such as 8g. On another server, raise "
            "server.memory.heap.max_size."
        )
    if "AccessMode" in code:
        return QueryError("The query writes, and queries are read-only unless you add --write.")
    if "TransactionTimedOut" in code:
        return QueryError(
            "The transaction reached its time limit: that of `query --timeout`, or else the "
            "server's db.transaction.timeout."
        )
    if isinstance(error, exceptions.ClientError) or ".Statement." in code:
        return QueryError(message)
    return ServerError(f"{server} failed. {message}")
