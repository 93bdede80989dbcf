"""Stores patients: first out of sight, in batches, and then into their study in one step."""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import chain, pairwise
from typing import Any, NamedTuple

from evotrail.cypher.payload import (
    alteration_row,
    closure_of,
    passenger_rows,
    patient_row,
    relation_rows,
)
from evotrail.cypher.transaction import Transaction
from evotrail.model.study import Patient

BATCH_ROWS = 20_000  # variants, trees and segments
BATCHES_IN_ONE = 3  # more would strain a small heap, so each is then committed by itself
VALUES_IN_ROW = 10  # so many clinical values, or samples of a variant, take as much room as a row

Staged = list[tuple[str, list[str]]]  # each patient's node, and its panels


class _Batch(NamedTuple):
    patients: list[Patient]
    alterations: list[str]
    rows: list[dict[str, Any]]

    @staticmethod
    def of(study: str, patients: list[Patient]) -> "_Batch":
        names = sorted({variant.alteration for patient in patients for variant in patient.variants})
        places = {name: place for place, name in enumerate(names)}
        rows = [patient_row(p, study, places, not _outgrows_a_batch(p)) for p in patients]
        return _Batch(patients, names, rows)


def stage(tx: Transaction, study: str, patients: list[Patient], covered: set[str]) -> Staged:
    """Stores the patients as retired nodes, which are purged unless `admit` follows.

    `tx` must not have changed an alteration or an order: the batches would wait for it for ever.
    """
    is_large = sum(map(_rows_of, patients)) > BATCHES_IN_ONE * BATCH_ROWS
    begin = tx.aside if is_large else lambda: nullcontext(tx)
    with begin() as writing:
        names = {variant.alteration for patient in patients for variant in patient.variants}
        _store_alterations(writing, names | covered)
        if is_large:
            writing.run("studies/leave_mark")
    nodes: list[str] = []
    # The next batch is prepared while the server stores this one.
    with ThreadPoolExecutor(1) as helper:
        prepared = (helper.submit(_Batch.of, study, batch) for batch in _batches(patients))
        for current, _ in pairwise(chain(prepared, [None])):
            with begin() as writing:
                nodes += _store_batch(writing, study, current.result()) if current else []
    for node, patient in zip(nodes, patients, strict=True):
        if _outgrows_a_batch(patient):
            hits, step = passenger_rows(patient), BATCH_ROWS // _rows_per_variant(patient)
            for first in range(0, len(hits), step):
                with begin() as writing:
                    writing.run("studies/passengers", patient=node, hits=hits[first:][:step])
    return [(node, patient.panels) for node, patient in zip(nodes, patients, strict=True)]


def admit(tx: Transaction, study: str, staged: Staged) -> None:
    """The study and its panels must be there."""
    tx.run("studies/admit", study=study, patients=staged)


def _store_alterations(tx: Transaction, names: set[str]) -> None:
    by_gene = defaultdict(list)
    for row in map(alteration_row, sorted(names)):
        by_gene[row.pop("gene")].append(row)
    genes = [{"symbol": gene, "alterations": rows} for gene, rows in by_gene.items()]
    tx.run("studies/alterations", genes=genes)


def _rows_per_variant(patient: Patient) -> int:
    return 1 + len(patient.samples) // VALUES_IN_ROW


def _outgrows_a_batch(patient: Patient) -> bool:
    """Its passengers are then stored apart."""
    return len(patient.variants) * _rows_per_variant(patient) > BATCH_ROWS


def _rows_of(patient: Patient) -> int:
    values = len(patient.clinical) + sum(len(sample.clinical) for sample in patient.samples)
    segments = sum(len(sample.segments) for sample in patient.samples)
    variants = len(patient.variants) * _rows_per_variant(patient)
    return 1 + variants + len(patient.trees) + segments + values // VALUES_IN_ROW


def _batches(patients: list[Patient]) -> Iterator[list[Patient]]:
    batch, rows = [], 0
    for patient in patients:
        batch.append(patient)
        rows += _rows_of(patient)
        if rows >= BATCH_ROWS:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch


def _store_batch(tx: Transaction, study: str, batch: _Batch) -> list[str]:
    patients, names, rows = batch
    created = tx.row("studies/patients", alterations=names, patients=rows)["created"]
    ancestries = dict(tx.row("studies/close_trees", patients=created)["closures"])
    if graphs := [node for node, p in zip(created, patients, strict=True) if p.given_order]:
        ancestries.update(tx.row("studies/close_graphs", patients=graphs)["closures"])
    closures = {
        node: closure_of(patient, study, ancestries[node])
        for node, patient in zip(created, patients, strict=True)
    }
    tx.run("studies/relations", **relation_rows(closures))
    return list(closures)
