"""What a half-typed pattern, condition or column may go on to be."""

import re
from collections import Counter

from evotrail.cypher.cohorts import clinical_columns, column_named
from evotrail.cypher.lookup import carrier_counts
from evotrail.cypher.selection import read_column_values, read_hits, select
from evotrail.cypher.studies import study_ids
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError
from evotrail.model.levels import change_named
from evotrail.model.names import commonest
from evotrail.model.patterns import quoted
from evotrail.workflows.gene_sets import all_sets

OFFERED = 15


def completions(tx: Transaction, field: str, text: str) -> list[str]:
    """Each is the whole of the text, completed."""
    try:
        return _of_pattern(tx, text) if field == "pattern" else _of_clinical(tx, field, text)
    except InputError:
        return []


def _starting_with(typed: str, names: list[str]) -> list[str]:
    return [name for name in names if name.casefold().startswith(typed.casefold())][:OFFERED]


def _of_pattern(tx: Transaction, text: str) -> list[str]:
    """The commonest drivers come first. A whole gene is followed by its alleles."""
    typed = re.split(r"[<>=|,→]\s*", text.lstrip())[-1]
    carriers = carrier_counts(tx)
    names = commonest(carriers, len(carriers))
    first_word = typed.partition(" ")[0].casefold()
    if gene := next((name for name in names if name.casefold() == first_word), None):
        hits = read_hits(tx, [gene], select(tx, [], [], []))
        changes = Counter(change_named(hit.protein) for hit in hits if hit.protein)
        names += [f"{gene} {change}" for change in commonest(changes, len(changes))]
    found = _starting_with(typed, list(all_sets(tx)))[:3] if typed else []
    found = _starting_with(typed, names)[: OFFERED - len(found)] + found
    return [text[: len(text) - len(typed)] + quoted(name) for name in found]


def _of_clinical(tx: Transaction, field: str, text: str) -> list[str]:
    studies = study_ids(tx)
    if field == "where" and (found := re.fullmatch(r"([^<>=!]+)(!?=\s*(?:.*,\s*)?)(.*)", text)):
        column = column_named(tx, studies, found[1])
        texts = {t for values in read_column_values(tx, studies, column) for t in values.texts}
        return [found[1] + found[2] + value for value in _starting_with(found[3], sorted(texts))]
    units = ["study", "cancer-type"] if field == "by" else []
    return _starting_with(text, units + clinical_columns(tx, studies, of_samples=True))
