"""Work on a Dask cluster."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, TypeVar

from evotrail.model.errors import InputError, ServerError, require

S = TypeVar("S")
T = TypeVar("T")

PATIENCE = 20  # seconds, for the scheduler and for a worker


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._await_worker()
        ours = version("evotrail")
        theirs = client.run(version, "evotrail", on_error="return").values()
        require(
            all(installed == ours for installed in theirs),
            f"Every Dask worker needs evotrail {ours}.",
        )
        self.size = max(1, sum(client.nthreads().values()))

    def spread(self, work: Callable[[S], T], items: Sequence[S]) -> Iterator[T]:
        import cloudpickle

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # As a task's result, not scattered, so that it outlives the worker that holds it.
            shared = self._client.submit(bytes, cloudpickle.dumps(work), pure=False)
            packed = list(map(pickle.dumps, items))  # Dask would rebuild what is inside them
            futures = self._client.map(_apply, [shared] * len(items), packed, pure=False)
        for future in futures:
            while not future.done():
                self._await_worker()  # or it would wait for ever
                with suppress(TimeoutError):
                    future.exception(timeout=1)
            yield future.result()

    def _await_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError as error:
            raise TimeoutError(f"It has had no worker for {PATIENCE} seconds.") from error


def _apply(work: bytes, item: bytes) -> Any:
    """Each task has its own copy, because a worker's threads would share its caches."""
    return pickle.loads(work)(pickle.loads(item))


@contextmanager
def connected(scheduler: str) -> Iterator[Cluster]:
    require(find_spec("distributed"), '--scheduler needs Dask. In a clone: pip install ".[dask]"')
    import distributed

    try:
        try:
            client = distributed.Client(scheduler, timeout=PATIENCE, set_as_default=False)
        except ValueError as error:
            raise InputError(f"--scheduler must look like tcp://host:8786. {error}") from error
        with _quiet(logging.getLogger("distributed.client")), client:
            yield Cluster(client)
    except (OSError, CancelledError, distributed.KilledWorker) as error:
        raise ServerError(
            f"The Dask cluster at {scheduler} failed; nothing was stored. {error}"
        ) from error


@contextmanager
def _quiet(log: logging.Logger) -> Iterator[None]:
    """A failure reaches us as an error, and Dask would also log its tracebacks."""
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled
