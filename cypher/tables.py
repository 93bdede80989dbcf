"""The tables of a run that are one query each: the files under show/."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files

import pandas as pd

from evotrail.cypher.transaction import Transaction

StoredTable = Callable[[Transaction, str], pd.DataFrame]  # from the run's name


def tables_of(method: str) -> dict[str, StoredTable]:
    """Those in the method's folder, if it has one."""
    return _tables_in(f"show/{method}")


def tables_of_fits() -> dict[str, StoredTable]:
    """Those of every run that stores fits."""
    return _tables_in("show")


def tables_of_parts() -> dict[str, StoredTable]:
    """Those of a run in parts, of any method."""
    return _tables_in("show/in-parts")


def _tables_in(folder: str) -> dict[str, StoredTable]:
    path = files(__package__).joinpath(folder)
    queries = [file.name for file in path.iterdir() if file.is_file()] if path.is_dir() else []
    names = [query.removesuffix(".cypher") for query in queries]
    return {name: partial(_read, f"{folder}/{name}") for name in names}


def _read(query: str, tx: Transaction, run: str) -> pd.DataFrame:
    return tx.frame(query, run=run)
