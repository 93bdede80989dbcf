"""load."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from operator import index
from pathlib import Path

import pandas as pd

from evotrail.analytics.trees.build import build_trees, drop_small_clones
from evotrail.cypher.failures import UnsureCommit
from evotrail.cypher.studies import stored_studies
from evotrail.loaders.driver_lists import driver_list
from evotrail.loaders.genes import Symbols
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.reading import read_input
from evotrail.model.errors import ServerError, require
from evotrail.model.names import require_name
from evotrail.model.study import (
    Patient,
    Study,
    patient_digest,
    put_in_order,
    study_digest,
)
from evotrail.workflows import storing
from evotrail.workflows.base import Base, Names, names_in

File = str | Path


class Loading(Base):
    def load(
        self,
        path: File | None = None,
        study: str = "",
        *,
        cancer_type: str | None = None,
        format: str | None = None,
        clinical: File | Iterable[File] = (),
        endpoints: Names = (),
        drivers: File | None = None,
        symbols: File | None = None,
        panels: File | Iterable[File] = (),
        ccf: File | None = None,
        trees: File | None = None,
        objects: Names = (),
        tree_score: str = "likelihood",
        max_trees: int = 100,
        min_clone_size: int = 1,
        pass_only: bool = False,
        keep_names: bool = False,
        replace: bool = False,
        append: bool = False,
        dry_run: bool = False,
    ) -> pd.DataFrame:
        """Reads a study, builds its trees and stores it whole. Returns the summary.

        Clinical tables alone are added to the study that is loaded.
        """
        require_name(study, "study id")
        require(not (replace and append), "Choose one of --replace and --append.")
        names = Symbols(_path(symbols), keep_names)
        options = LoadOptions(
            symbols=names,
            drivers=driver_list(drivers, names),
            keep_names=keep_names,
            format=format,
            clinical=[Path(file).expanduser() for file in _texts(clinical)],
            endpoints=names_in(endpoints),
            ccf=_path(ccf),
            trees=_path(trees),
            panels=_texts(panels),
            objects=names_in(objects),
            pass_only=pass_only,
        )
        require(path or options.clinical, "Name a file or a folder to load, or --clinical.")
        content, tables = read_input(_path(path), options)

        if content is None:
            if dry_run:
                notes = [note for table in tables for note in table.notes]
                people = {row.patient or row.sample for table in tables for row in table.rows}
                named = [Patient(name, "presence") for name in people]
                return _summary(
                    Study(named, id=study, notes=notes), "clinical data only; checked, not stored"
                )
            return _summary(
                *self._graph.write(lambda tx: storing.add_clinical(tx, study, tables, replace))
            )

        content.id, content.cancer_type = study, cancer_type or content.cancer_type
        if not content.options:  # an export is built already
            content.options = {
                "tree_score": tree_score,
                "max_trees": index(max_trees),
                "min_clone_size": index(min_clone_size),
                "keep_names": keep_names,
                "pass_only": pass_only,
                "drivers": options.drivers.label(),
            }
            _build(content, tree_score, max_trees, min_clone_size)
        put_in_order(content)
        outcome = "checked, not stored" if dry_run else self._store(content, replace, append)
        return _summary(content, outcome)

    def _store(self, study: Study, replace: bool, append: bool) -> str:
        study.digest = study_digest(map(patient_digest, study.patients), study.panels)
        try:
            return self._graph.write(lambda tx: storing.store(tx, study, replace, append))
        except UnsureCommit:
            with suppress(ServerError):
                if self._graph.read(stored_studies).get(study.id, {}).get("hash") == study.digest:
                    return "stored"
            raise


def _path(file: File | None) -> Path | None:
    return None if file is None else Path(file).expanduser()


def _texts(files: File | Iterable[File] | None) -> list[str]:
    return list(map(str, [files] if isinstance(files, str | Path) else files or ()))


def _build(study: Study, tree_score: str, max_trees: int, min_clone_size: int) -> None:
    if any(patient.source in ("reads", "ccf") and not patient.clones for patient in study.patients):
        from evotrail.analytics.reads.clones import derive_clones  # SciPy is slow to import

        derive_clones(study)
    if min_clone_size > 1:
        drop_small_clones(study, min_clone_size)
    build_trees(study, tree_score, max_trees)


def _summary(study: Study, outcome: str) -> pd.DataFrame:
    patients = study.patients
    variants = [variant for patient in patients for variant in patient.variants]
    drivers = [variant for variant in variants if variant.driver]
    unplaced = sum(variant.clone is None for variant in drivers)
    rows = [
        ("patients", len(patients), f"study {study.id}: {outcome}"),
        ("samples", sum(len(patient.samples) for patient in patients), ""),
    ]
    if variants:
        rows += [
            ("variants", len(variants), ""),
            ("driver variants", len(drivers), "" if drivers else "name the drivers with --drivers"),
            ("distinct drivers", len({variant.alteration for variant in drivers}), ""),
            ("clones", sum(len(patient.clones) for patient in patients), ""),
            ("candidate trees", sum(len(patient.trees) for patient in patients), ""),
        ]
    if unplaced:
        reason = "copy-number calls, fusions, and mutations without read counts, a CCF or a clone"
        rows.append(("driver variants that cannot be ordered", unplaced, reason))
    counts: Counter[str] = Counter()
    details: dict[str, list[str]] = defaultdict(list)
    for note in study.notes:
        counts[note.topic] += note.count
        details[note.topic] += [note.detail] if note.detail else []
    rows += [
        (topic, counts[topic], "; ".join(dict.fromkeys(details[topic]))) for topic in sorted(counts)
    ]
    return pd.DataFrame(rows, columns=["item", "count", "detail"])
