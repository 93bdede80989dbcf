"""The parts of figures that need no database."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import dendrogram, ward

from evotrail.report import ascetic, revolver, theme


@pytest.mark.parametrize("leaves", [2, 3, 40, 300])
def test_the_dendrogram_is_the_one_that_scipy_draws(leaves):
    linkage = ward(np.random.default_rng(leaves).integers(3, size=(leaves, 3)))  # many ties
    expected = dendrogram(linkage, no_plot=True)
    order, brackets = revolver.dendrogram_layout(linkage[:, :3])
    assert order == expected["leaves"]
    corners = np.dstack([np.divide(expected["icoord"], 10), expected["dcoord"]])
    np.testing.assert_allclose(sorted(brackets), sorted(corners.tolist()))


@pytest.mark.parametrize("patients", [1, 12_000])
def test_patients_who_are_all_alike_are_drawn(patients):
    """Each joins all those before it, so the tree is as deep as it can be."""
    merges, last = [], 0
    for patient in range(1, patients):
        merges += [patient, last, 0.0]
        last = patients + patient - 1
    fits = pd.DataFrame({"study": "s", "patient": map(str, range(patients)), "group": 1})
    fits["drivers"] = fits["truncal"] = [["TP53"]] * patients
    edges = pd.DataFrame(columns=["study", "patient", "from", "to", "evidence"])
    subgroups = pd.DataFrame({"group": [1], "stability": [1.0]})
    figure = revolver.clusters(fits, merges, edges, subgroups, None)
    assert len(figure.axes[0].collections[0].get_segments()) == patients - 1
    assert "TP53" in theme.as_svg(figure)


@pytest.mark.parametrize("seed", range(5))
def test_a_patient_is_at_risk_up_to_and_at_its_own_time(seed):
    random = np.random.default_rng(seed)
    months = random.integers(seed, 12, size=1 + 10 * seed).astype(float)
    curve = ascetic.Curve(pd.DataFrame(), months, random.random(len(months)) < 0.5)
    times = np.arange(0, 14, 0.5).tolist()
    assert curve.at_risk(times) == [(months >= time).sum() for time in times]
