"""gained: what is new in patients' later samples, such as a relapse or a metastasis."""

from collections import defaultdict
from functools import cache, partial

import msgspec
import pandas as pd

from evotrail.analytics.gained import Pair, gained, p_of_differences
from evotrail.cypher.cohorts import column_named, read_panels
from evotrail.cypher.contents import read_documents
from evotrail.cypher.selection import SampleValues, read_sample_values
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.panels import OFF_PANEL
from evotrail.model.alterations import Alteration
from evotrail.model.errors import plural, require
from evotrail.model.selection import Key, Selection, listed_in, number_in
from evotrail.model.study import Patient
from evotrail.workflows.filters import VALUES_SHOWN, Filters
from evotrail.workflows.session import Session
from evotrail.workflows.strata import joined


def find_gained(
    session: Session, filters: Filters, column: str, earlier: str, later: str
) -> pd.DataFrame:
    notes = session.notes

    def read(tx: Transaction) -> tuple[Selection, dict[Key, Pair]]:
        selection = filters.select(tx, notes)
        values = read_sample_values(tx, selection, column_named(tx, selection.studies, column))
        hint = "" if filters.keep_hypermutated else " Hypermutated tumours are left out."
        require(values, f"No patient has several samples with a value of {column}.{hint}")
        labels = {label for found in values.values() for label in found.by_sample.values()}
        sides = _labels_named(earlier, labels), _labels_named(later, labels)
        require(sides[0].isdisjoint(sides[1]), "The two sides must have different values.")
        pairs = _read_pairs(tx, values, *sides)
        require(pairs, f"No patient has both a sample with {earlier} and one with {later}.")
        return selection, pairs

    selection, pairs = session.read(read)
    strata, unit_of = defaultdict(list), selection.unit_of()
    for key, pair in pairs.items():
        unit = unit_of[selection.part_of(key)] if filters.by else ""
        strata[selection.cancer_of(key), unit].append(pair)
    notes.inform(
        f"{plural(len(pairs), 'patient')} with both kinds of sample. A sample with few tumour "
        "cells can hide a driver, which then looks gained or lost."
    )
    tables = {key: gained(strata[key]) for key in sorted(strata)}
    table = joined(tables, filters)
    if filters.by:
        by_cancer = [rows for _, rows in table.groupby("cancer")] if "cancer" in table else [table]
        table["p_heterogeneity"] = pd.concat(map(p_of_differences, by_cancer))
    table.attrs["gained"] = (column, earlier, later)  # for its workbook
    return table


def _labels_named(written: str, labels: set[str]) -> set[str]:
    """One label, or several with commas between them. 1 is 1.0 too."""
    text, found = written.strip().lower(), set()
    for name in [text] if text in labels else listed_in(text):
        number = number_in(name)
        alike = {x for x in labels if x == name or (number is not None and number_in(x) == number)}
        shown = ", ".join(sorted(labels)[:VALUES_SHOWN])
        require(alike, f"No patient with several samples has {name!r}. The values are {shown}.")
        found |= alike
    return found


def _read_pairs(
    tx: Transaction, values: dict[Key, SampleValues], earlier: set[str], later: set[str]
) -> dict[Key, Pair]:
    """A person who has a pair in several studies counts in the preferred one."""
    paired = {
        key
        for key, found in values.items()
        if all(side.intersection(found.by_sample.values()) for side in (earlier, later))
    }
    keys = [key for key in paired if paired.isdisjoint((s, key[1]) for s in values[key].preferred)]
    pairs = {}
    for study in sorted({study for study, _ in keys}):
        on_all = cache(partial(_on_all, {n: of for (_, n), of in read_panels(tx, [study]).items()}))
        documents = read_documents(tx, study, [name for held, name in keys if held == study])
        for name, patient in sorted(msgspec.convert(documents, dict[str, Patient]).items()):
            labels = [values[study, name].by_sample.get(sample.id) for sample in patient.samples]
            first, second = ([n for n, x in enumerate(labels) if x in s] for s in (earlier, later))
            assayed = patient.drivers() | on_all(tuple(patient.panels))
            pairs[study, name] = Pair(patient, first, second, assayed)
    return pairs


def _on_all(covered: dict[str, list[str]], panels: tuple[str, ...]) -> set[str]:
    """What every one of a patient's panels covers, of those that call such alterations at all."""
    by_kind = defaultdict(list)
    for names in (set(covered[panel]) for panel in panels if not panel.endswith(OFF_PANEL)):
        for kind in {Alteration.parse(name).kind for name in names}:
            by_kind[kind].append({name for name in names if Alteration.parse(name).kind is kind})
    return set().union(*(set.intersection(*each) for each in by_kind.values()))
