"""Work on a Dask cluster."""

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

PATIENCE = 20  # seconds, for the scheduler and for a first worker


def thread_count(scheduler: str) -> int:
    with _client(scheduler) as client:
        return max(1, sum(client.nthreads().values()))


def spread(work: Callable[[S], T], items: Sequence[S], scheduler: str) -> Iterator[T]:
    with _client(scheduler) as client, warnings.catch_warnings():
        import cloudpickle

        warnings.filterwarnings("ignore", "Sending large graph")
        # As a task's result, not scattered, so that it outlives the worker that holds it.
        shared = client.submit(bytes, cloudpickle.dumps(work), pure=False)
        packed = list(map(pickle.dumps, items))  # Dask would rebuild what is inside them
        for future in client.map(_apply, [shared] * len(items), packed, pure=False):
            while not future.done():
                client.wait_for_workers(1, timeout=PATIENCE)  # or it would wait for ever
                with suppress(TimeoutError):
                    future.exception(timeout=1)
            yield future.result()


def _apply(work: bytes, item: bytes) -> Any:
    """Each task has its own copy, because a worker's threads would share its caches."""
    return pickle.loads(work)(pickle.loads(item))


@contextmanager
def _client(scheduler: str) -> Iterator[Any]:
    require(find_spec("distributed"), '--scheduler needs Dask. In a clone: pip install ".[dask]"')
    import distributed

    try:
        try:
            client = distributed.Client(scheduler, timeout=PATIENCE, set_as_default=False)
        except ValueError as error:
            raise InputError(f"--scheduler must look like tcp://host:8786. {error}") from error
        with client:
            client.wait_for_workers(1, timeout=PATIENCE)
            ours = version("evotrail")
            theirs = client.run(version, "evotrail", on_error="return").values()
            require(
                all(own == ours for own in theirs),
                f"Every worker of {scheduler} needs evotrail {ours}.",
            )
            yield client
    except (OSError, CancelledError, distributed.KilledWorker) as error:
        raise ServerError(
            f"The Dask cluster at {scheduler} failed; nothing was stored. {error}"
        ) from error
