"""load, studies and drop."""

from collections import Counter, defaultdict
from pathlib import Path

import pandas as pd

from evotrail.analytics.trees.build import build_trees, drop_small_clones
from evotrail.cypher import runs, studies
from evotrail.cypher.failures import UnsureCommit
from evotrail.cypher.transaction import Transaction
from evotrail.loaders import revolver
from evotrail.model.errors import require
from evotrail.model.names import require_name
from evotrail.model.rules import check_study
from evotrail.model.study import Study, patient_digest, put_in_order, study_digest
from evotrail.workflows.base import Base, log


class Studies(Base):
    def load(
        self,
        path: str | Path,
        study: str,
        *,
        cancer_type: str | None = None,
        tree_score: str = "pigeonhole",
        max_trees: int = 100,
        min_clone_size: int = 1,
        keep_names: bool = False,
        replace: bool = False,
        dry_run: bool = False,
    ) -> pd.DataFrame:
        """Reads a study, builds its trees and stores it whole. Returns the summary."""
        require_name(study, "study id")
        content = revolver.read(Path(path).expanduser(), keep_names)
        content.id, content.cancer_type = study, cancer_type
        check_study(content, path)
        if min_clone_size > 1:
            drop_small_clones(content, min_clone_size)
        build_trees(content, tree_score, max_trees)
        put_in_order(content)
        outcome = "checked, not stored" if dry_run else self._store(content, replace)
        return _summary(content, outcome)

    def studies(self) -> pd.DataFrame:
        """A row for each loaded study."""
        return self._graph.read(lambda tx: tx.frame("studies/list")).drop(columns="hash")

    def drop(self, *, study: str | None = None, run: str | None = None) -> None:
        """Removes a study or a run. The runs of a study stay, marked stale."""
        require((study is None) != (run is None), "Name one thing to drop: --study or --run.")

        def retire(tx: Transaction) -> list[str]:
            if study is not None:
                studies.input_hashes(tx, [study])
                return studies.retire_study(tx, study)
            runs.retire_run(tx, runs.find_run(tx, str(run))["run"])
            return []

        if outdated := self._graph.write(retire):
            log.warning("These runs keep their results, and are now stale: %s", ", ".join(outdated))

    def _store(self, study: Study, replace: bool) -> str:
        study.digest = study_digest(map(patient_digest, study.patients), study.panels)

        def is_stored(tx: Transaction) -> bool:
            stored = studies.stored_studies(tx).get(study.id, {})
            return (stored.get("hash"), stored.get("cancer_type")) == (
                study.digest,
                study.cancer_type,
            )

        def store(tx: Transaction) -> str:
            if is_stored(tx):
                return "unchanged"
            exists = study.id in studies.stored_studies(tx)
            if exists:
                require(
                    replace,
                    f"Study {study.id!r} is loaded with other content or options. "
                    "Add --replace to replace it, or choose another --study.",
                )
                for run in studies.retire_study(tx, study.id):
                    study.note("runs now stale", run)
            studies.store_study(tx, study)
            return "replaced" if exists else "stored"

        try:
            return self._graph.write(store)
        except UnsureCommit:
            if self._graph.read(is_stored):
                return "stored"
            raise


def _summary(study: Study, outcome: str) -> pd.DataFrame:
    patients = study.patients
    variants = [variant for patient in patients for variant in patient.variants]
    rows = [
        ("patients", len(patients), f"study {study.id}: {outcome}"),
        ("samples", sum(len(patient.samples) for patient in patients), ""),
        ("variants", len(variants), ""),
        ("driver variants", sum(variant.driver for variant in variants), ""),
        ("distinct drivers", len({v.alteration for v in variants if v.driver}), ""),
        ("clones", sum(len(patient.clones) for patient in patients), ""),
        ("candidate trees", sum(len(patient.trees) for patient in patients), ""),
    ]
    counts: Counter[str] = Counter()
    details: dict[str, list[str]] = defaultdict(list)
    for note in study.notes:
        counts[note.topic] += note.count
        details[note.topic] += [note.detail] if note.detail else []
    rows += [(topic, counts[topic], "; ".join(sorted(details[topic]))) for topic in sorted(counts)]
    return pd.DataFrame(rows, columns=["item", "count", "detail"])
