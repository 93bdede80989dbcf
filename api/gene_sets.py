"""The part of the API that `Connection.sets` returns."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from evotrail.arguments import Names, items_in, names_in

if TYPE_CHECKING:
    from pandas import DataFrame


class GeneSets:
    """The built-in pathways, and your own sets of genes. A pattern calls one `NAME pathway`."""

    def __init__(self, call: Callable[..., Any]) -> None:
        self._call = call

    def __call__(self) -> DataFrame:
        """A row for each set."""
        from evotrail.workflows.gene_sets import list_sets

        sets: DataFrame = self._call(list_sets)
        return sets

    def add(self, name: str, *genes: Names, replace: bool = False) -> DataFrame:
        """Stores a set of your own.

        Args:
            name: Its name.
            genes: Its genes. A name such as "EGFR amp" takes only that alteration of the gene.
            replace: Overwrite your set of this name.

        Example:
            db.sets.add("SWI-SNF", "ARID1A", "ARID2", "SMARCA4", "PBRM1")
        """
        from evotrail.workflows.gene_sets import add_set

        added: DataFrame = self._call(add_set, name, items_in(names_in(*genes)), replace)
        return added

    def drop(self, name: str) -> None:
        """Removes a set of your own.

        Args:
            name: Its name.
        """
        from evotrail.workflows.gene_sets import drop_set

        self._call(drop_set, name)
