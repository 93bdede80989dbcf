"""studies, drop and fetch."""

from pathlib import Path

import pandas as pd

from evotrail.cypher import runs
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.download import download
from evotrail.model.errors import require
from evotrail.workflows import storing
from evotrail.workflows.base import Base, log


class Studies(Base):
    def studies(self) -> pd.DataFrame:
        """A row for each loaded study."""
        frame = self._graph.read(lambda tx: tx.frame("studies/list"))
        return frame.drop(columns=["hash", "options", "left_out"])

    def drop(self, *, study: str | None = None, run: str | None = None) -> None:
        """Removes a study or a run. The runs of a study stay, marked stale."""
        require((study is None) != (run is None), "Name one thing to drop: --study or --run.")

        def retire(tx: Transaction) -> list[str]:
            if study is not None:
                find_study(tx, study)
                tx.run("people/drop_rules", study=study)
                return storing.retire(tx, study)
            runs.retire_run(tx, runs.find_run(tx, str(run))["run"])
            return []

        if outdated := self._graph.write(retire):
            log.warning("These runs keep their results, and are now stale: %s", ", ".join(outdated))

    def fetch(self, name: str, *, folder: str | Path = ".", replace: bool = False) -> pd.DataFrame:
        """Downloads tracerx100, breast-yates, colorectal-cross, or a cBioPortal study by id."""
        path, sha256, checked = download(name, Path(folder).expanduser(), replace)
        log.info("Next: evotrail load %s --study %s", path, name)
        return pd.DataFrame([{"file": str(path), "sha256": sha256, "checked": checked}])
