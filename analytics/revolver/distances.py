"""The table of every pair of fitted patients."""

import numpy as np
import pandas as pd

from evotrail.analytics.revolver.grouping import distances_of
from evotrail.analytics.revolver.stability import togetherness
from evotrail.model.runs import Fit


def pair_table(fits: list[Fit]) -> pd.DataFrame:
    studies = np.array([fit.study for fit in fits], dtype=object)
    patients = np.array([fit.patient for fit in fits], dtype=object)
    profiles = np.array([fit.profile for fit in fits], ndmin=2)
    labels = np.array([fit.resampled_groups for fit in fits], ndmin=2)
    first, second = np.triu_indices(len(fits), 1)
    return pd.DataFrame(
        {
            "study_a": studies[first],
            "patient_a": patients[first],
            "study_b": studies[second],
            "patient_b": patients[second],
            "distance": distances_of(profiles).astype(int),
            "together": togetherness(labels),
        }
    )
