"""What the columns of results mean, in plain words. The table beside this lists them."""

import csv
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Described(NamedTuple):
    label: str
    meaning: str  # empty for a column that is not ours


@cache
def _table() -> list[dict[str, str]]:
    text = files(__package__).joinpath("columns.tsv").read_text("utf-8")
    return list(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def describe(names: Collection[str]) -> dict[str, Described]:
    """One table's columns. A name may mean something else `beside` another column.

    >>> describe(["p"])["p"].label, describe(["p", "p_direction"])["p"].label
    ('p', 'p, placement')
    """
    found = {name: Described(name, "") for name in names}
    for row in sorted(_table(), key=lambda row: bool(row["beside"])):
        if row["name"] in names and (not row["beside"] or row["beside"] in names):
            found[row["name"]] = Described(row["label"], row["meaning"])
    return found
