"""studies, drop and fetch."""

from pathlib import Path

import pandas as pd

from evotrail.cypher import people, runs, studies
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.download import download, download_panels
from evotrail.model.notes import log
from evotrail.workflows import storing
from evotrail.workflows.session import Session


def list_studies(session: Session) -> pd.DataFrame:
    return session.read(studies.list_studies)


def drop_study(session: Session, study: str) -> None:
    def retire(tx: Transaction) -> list[str]:
        if study not in studies.study_ids(tx) and studies.has_strays(tx, study):
            studies.retire_strays(tx, study)
            return []
        studies.find_study(tx, study)
        people.drop_rulings(tx, study)
        return storing.retire(tx, study)

    if outdated := session.write(retire):
        session.notes.warn(
            f"These runs keep their results, and are now stale: {', '.join(outdated)}"
        )


def drop_run(session: Session, run: str) -> None:
    session.write(lambda tx: runs.retire_run(tx, runs.find_run(tx, run).run))


def fetch(session: Session, name: str, folder: Path, replace: bool) -> pd.DataFrame:
    path, sha256, checked = download(name, folder, replace)
    if not checked:
        download_panels(path, session.notes)
    log.info("Next: evotrail load %s --study %s", path, name)
    return pd.DataFrame([{"file": str(path), "sha256": sha256, "checked": checked}])
