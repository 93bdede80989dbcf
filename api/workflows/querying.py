"""query."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evotrail.cypher.adhoc import run_query
from evotrail.model.errors import require
from evotrail.workflows.base import Base


class Querying(Base):
    def query(
        self,
        cypher: str,
        params: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float = 120,
        max_rows: int = 1_000_000,
    ) -> pd.DataFrame:
        """Runs Cypher, read-only unless `write`. A `timeout` of 0 seconds is no limit."""
        require(cypher.strip(), "The query is empty.")
        require(0 <= timeout <= 1e6, "--timeout must be from 0 to 1,000,000 seconds.")
        require(0 <= max_rows <= 1e12, "--max-rows must be from 0 to 10^12.")
        return run_query(self._graph, cypher, params or {}, write, timeout, max_rows)
