"""What the validation scripts share."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import evotrail
from evotrail import Connection


@contextmanager
def throwaway_graph() -> Iterator[Connection]:
    with TemporaryDirectory() as home, evotrail.connect(home=home) as db:
        try:
            yield db
        finally:
            db.db.stop()
