"""workbook: a result with each study's counts, the meaning of its columns, and its provenance."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evotrail.analytics.evidence.pooling import interval
from evotrail.analytics.genotypes import matrix_of
from evotrail.cypher.labels import in_units
from evotrail.cypher.runs import find_run
from evotrail.cypher.studies import stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.writing import new_file
from evotrail.model.choices import Resolution, Unit
from evotrail.model.columns import describe
from evotrail.model.errors import InputError, require
from evotrail.model.names import GERMLINE_LABEL
from evotrail.model.notes import Notes
from evotrail.model.patterns import parse_pattern, quoted
from evotrail.model.selection import ONE_POOL, Selection
from evotrail.model.version import VERSION
from evotrail.report.workbook import write_workbook
from evotrail.workflows.filters import Filters
from evotrail.workflows.gained import find_gained
from evotrail.workflows.levels import levels_of, read_at_levels
from evotrail.workflows.methods.scope import selection_of
from evotrail.workflows.session import Session
from evotrail.workflows.trajectory import PatternReader

MOST_ROWS = 500  # of the result, that get each study's counts
_EVIDENCE = ["study", "assayed", "carrying", "supporting", "reverse", "same_clone"]
_EVIDENCE += ["other_branch", "ordered", "uncertain", "unplaced", "share", "low", "high"]
_EVIDENCE += ["p_direction", "status"]


def write_supplement(
    session: Session, result: pd.DataFrame, out: Path, replace: bool
) -> pd.DataFrame:
    require(isinstance(result, pd.DataFrame), "A workbook is made of a frame that a method gave.")
    require(out.suffix.lower() == ".xlsx", "A workbook's file must end in .xlsx.")
    about = [("written", f"{date.today()}, by evotrail {VERSION}")]
    about += [("note", note) for note in result.attrs.get("notes", [])]
    sheets = {"result": result}
    with new_file(out, replace) as draft:
        if "selection" in result.attrs or "run" in result.attrs:
            by_study, provenance = session.read(lambda tx: _read(tx, result))
            about += provenance
            if "gained" in result.attrs and "study" not in result:
                filters = Filters(**result.attrs["selection"])._replace(by=Unit.STUDY)
                by_study = find_gained(Session(session.server), filters, *result.attrs["gained"])
            if by_study is not None and len(by_study):
                sheets["by study"] = by_study
        columns = [
            (sheet, name, found.meaning or "A column of your data, or of your query.")
            for sheet, table in sheets.items()
            for name, found in describe(list(map(str, table.columns))).items()
        ]
        sheets["columns"] = pd.DataFrame(columns, columns=["sheet", "column", "meaning"])
        sheets["about"] = pd.DataFrame(about, columns=["what", "value"])
        write_workbook(draft, sheets)
    return pd.DataFrame([{"file": str(out), "sheets": list(sheets)}])


def _read(
    tx: Transaction, result: pd.DataFrame
) -> tuple[pd.DataFrame | None, list[tuple[str, str]]]:
    if "run" in result.attrs:
        run = find_run(tx, result.attrs["run"])
        hashes = dict(zip(run.studies, run.input_hashes, strict=True))
        about = [("run", f"{run.run}: {run.method} {run.parameters}, seed {run.seed}")]
        selection = None if run.stale else selection_of(tx, run.studies, run.parameter_values())
    else:
        filters = Filters(**result.attrs["selection"])
        selection = (
            filters._replace(pool_types=True)
            .select(tx, Notes(quiet=True))
            ._replace(units=None, parts={})
        )
        stored = stored_studies(tx)
        hashes = {name: stored[name].hash for name in selection.studies}
        about = [("patients", filters.in_words())]
        selection = in_units(tx, selection, Unit.STUDY, "cancer" in result, Notes(quiet=True))
    about += [(f"study {name}", f"SHA-256 {digest}") for name, digest in hashes.items()]
    by_study = None
    if selection and not {"patient", "study", "gained", "group"} & {*result.columns}:
        if "pattern" in result.attrs:
            result = result.assign(pattern=result.attrs["pattern"])
        by_study = _by_study(tx, selection, result.head(MOST_ROWS), result.attrs.get("levels"))
    if by_study is not None:
        said = (
            "Each study's own patients, for each row by itself: a status allows for no other row."
        )
        if len(result) > MOST_ROWS:
            said += f" It covers the first {MOST_ROWS} rows."
        about.append(("by study", said))
    return by_study, about


def _by_study(
    tx: Transaction,
    selection: Selection,
    result: pd.DataFrame,
    levels: tuple[list[str], str] | None,
) -> pd.DataFrame | None:
    cancers = list(result["cancer"]) if "cancer" in result else [ONE_POOL] * len(result)
    if "pattern" in result:
        patterns = list(result["pattern"])
    elif {"from", "to"} <= {*result.columns}:
        ends = zip(result["from"], result["to"], strict=True)
        patterns = ["" if a == GERMLINE_LABEL else f"{quoted(a)} > {quoted(b)}" for a, b in ends]
    else:
        columns = [name for name in ("alteration", "first", "second") if name in result]
        if not columns:
            return None
        asked = dict.fromkeys(zip(cancers, map(tuple, result[columns].to_numpy()), strict=True))
        return _without_one_pool(_prevalences(tx, selection, list(asked), columns, levels))
    asked_patterns = dict.fromkeys(zip(cancers, patterns, strict=True))
    return _without_one_pool(
        _evidence(tx, selection, [key for key in asked_patterns if key[1]], levels)
    )


def _without_one_pool(rows: Iterator[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame([{k: v for k, v in row.items() if k != "cancer" or v} for row in rows])


def _evidence(
    tx: Transaction,
    selection: Selection,
    asked: list[tuple[str, str]],
    levels: tuple[list[str], str] | None,
) -> Iterator[dict[str, Any]]:
    reader = PatternReader(tx, selection, Notes(quiet=True), identify=False)
    if levels:  # a mined pattern's sets lack what the mining took out of them
        reader.take(
            levels_of(tx, selection, levels[0], Resolution(levels[1]), Notes(quiet=True))[1]
        )
    for cancer, pattern in asked:
        try:
            by_cancer = reader.evidence(
                parse_pattern(pattern) if levels else reader.pattern_named(pattern)
            )
        except InputError:
            continue  # such as an edge from a driver to itself
        for row in by_cancer[cancer].rows():
            yield {"cancer": cancer, "pattern": pattern} | {name: row[name] for name in _EVIDENCE}


def _prevalences(
    tx: Transaction,
    selection: Selection,
    asked: list[tuple[str, tuple[str, ...]]],
    columns: list[str],
    levels: tuple[list[str], str] | None,
) -> Iterator[dict[str, Any]]:
    names = sorted({name for _, found in asked for name in found})
    written, level = levels or (names, Resolution.GENE)
    found = read_at_levels(
        tx, selection, written, Resolution(level), Notes(quiet=True), most_arms=1_000
    )
    panels = found.panels(tx, selection.studies)
    for (cancer, study), patients in selection.divide(found.tested, by_unit=True).items():
        matrix = matrix_of(patients, panels, names)
        for alterations in (alterations for of, alterations in asked if of == cancer):
            places = list(map(names.index, alterations))
            carrying, assayed = (int(part[:, places].all(axis=1).sum()) for part in matrix[1:])
            row: dict[str, Any] = {"cancer": cancer} | dict(zip(columns, alterations, strict=True))
            row |= {"study": study, "assayed": assayed, "carrying": carrying}
            if assayed:
                bounds = interval(
                    np.array([carrying]), np.array([assayed - carrying]), np.ones(1, bool)
                )
                low, high = (float(bound[0]) for bound in bounds)
                row |= {"prevalence": carrying / assayed, "low": low, "high": high}
            yield row
