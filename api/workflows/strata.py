"""Joins the tables of an analysis that ran apart on each cancer, or each unit of --by."""

from collections.abc import Mapping

import pandas as pd

from evotrail.workflows.filters import Filters


def joined(tables: Mapping[tuple[str, str], pd.DataFrame], filters: Filters) -> pd.DataFrame:
    """`tables` are by cancer and unit. Each of those that is not empty becomes a first column."""
    labelled = []
    for (cancer, unit), table in tables.items():
        labels = {
            name: label for name, label in (("cancer", cancer), (filters.heading, unit)) if label
        }
        labelled.append(pd.concat([pd.DataFrame(labels, index=table.index), table], axis=1))
    return pd.concat([t for t in labelled if len(t)] or labelled[:1], ignore_index=True)
