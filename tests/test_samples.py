"""Questions about a patient's samples, and columns that are recoded."""

import pandas as pd
import pytest
from scipy.stats import binomtest

from evotrail import InputError
from evotrail.analytics.gained import p_of_differences
from tests.conftest import cli, cli_json
from tests.helpers import tuples, write
from validation import gained


@pytest.fixture(scope="module")
def graph(module_db, tmp_path_factory):
    """Eight patients relapse with PTEN. Study b calls the same things by other names."""
    for study, (first, later, sex) in {
        "a": ("Primary", "Relapse", "SEX"),
        "b": ("P", "R", "GENDER"),
    }.items():
        folder, calls, samples = tmp_path_factory.mktemp(study), [], []
        for n in range(10):
            one, two = f"{study}{n}-1", f"{study}{n}-2"
            samples += [f"{one} {study}{n} {first} brain F", f"{two} {study}{n} {later} spine F"]
            calls += [f"{one} IDH1 40 60", f"{two} IDH1 40 60"]
            calls += [f"{two} PTEN 30 70"] if n < 8 else []
            calls += [f"{one} PTEN 30 70"] if n == 8 else []
            calls += [f"{two} NF1 10 90", f"{one} NF1 0 {4 if n else 200}"] if n < 2 else []
        header = "Tumor_Sample_Barcode Hugo_Symbol t_alt_count t_ref_count"
        write(folder, "data_mutations.txt", header, *calls)
        write(folder, "data_clinical_sample.txt", f"SAMPLE_ID PATIENT_ID KIND SITE {sex}", *samples)
        module_db.load(folder, study)
    return module_db


def test_gained_counts_each_patients_two_sides(graph):
    found = graph.gained("kind", "primary", "RELAPSE").set_index("alteration")
    assert found[["patients", "shared", "gained", "lost"]].to_dict("split")["data"] == [
        [10, 0, 8, 1],
        [9, 0, 1, 0],  # four reads could not have shown one patient's NF1
        [10, 10, 0, 0],
    ]
    assert found["p"]["PTEN"] == pytest.approx(binomtest(8, 9).pvalue)
    back = cli_json("gained", "kind", "relapse,r", "primary,p", "--by", "study")
    assert [
        (row["lost"], row["p_heterogeneity"]) for row in back if row["alteration"] == "PTEN"
    ] == [(8, 1)] * 2
    with pytest.raises(InputError, match="The values are p, primary, r, relapse"):
        graph.gained("kind", "primary", "metastasis")


@pytest.mark.parametrize("scenario", ["three later samples", "a planted driver"])
def test_more_samples_gain_nothing_and_a_true_gain_is_found(scenario):
    found = [gained.finds(scenario, seed) for seed in range(15)]
    assert sum(trial["any other has fdr < 0.05"] for trial in found) <= 1
    assert all(trial["planted has fdr < 0.05"] == ("planted" in scenario) for trial in found)


def test_one_sample_must_meet_all_the_conditions(graph):
    assert graph.trajectory("IDH1 > PTEN", where="kind = relapse and site = spine")[
        "assayed"
    ].tolist() == [10, 0, 10]
    with pytest.raises(InputError, match="No patient meets"):
        graph.trajectory("IDH1 > PTEN", where="kind = relapse and site = brain")


def test_recoded_labels_serve_every_study_and_lose_nothing(graph):
    cli("recode", "kind", "primary=P", "relapse=R", "--into", "time")
    assert graph.gained("time", "primary", "relapse")["gained"][0] == 16
    changes = graph.recode("sex,gender", {"female": "f"})
    assert tuples(changes) == {("a", "F", "female", 10), ("b", "F", "female", 10)}
    assert graph.trajectory("IDH1 > PTEN", where="sex_recoded = female")["assayed"].iloc[-1] == 20
    assert graph.trajectory("IDH1 > PTEN", where="gender = F")["assayed"].iloc[-1] == 10
    with pytest.raises(InputError, match="--replace"):
        graph.recode("sex,gender", {"woman": "f"})
    with pytest.raises(InputError, match="another column"):
        graph.recode("sex", {"woman": "f"}, into="SEX")


def test_a_patient_with_no_value_is_in_no_group(graph):
    found = graph.trajectory("IDH1 > PTEN", by="sex")
    assert found[["sex", "assayed"]].values.tolist() == [["F", 10], ["pooled", 10]]
    assert "having no sex or several: 10 of b" in " ".join(found.attrs["notes"])


def test_a_gene_that_one_sides_panel_lacks_is_not_counted(graph, tmp_path):
    samples = [
        f"{p}{n} {p} T{n} {panel}"
        for p in "PQ"
        for n, panel in enumerate(["SMALL" if p == "Q" else "WIDE", "WIDE"])
    ]
    write(tmp_path, "data_clinical_sample.txt", "SAMPLE_ID PATIENT_ID KIND GENE_PANEL", *samples)
    calls = [f"{p}{n} KRAS" for p in "PQ" for n in "01"]
    write(tmp_path, "data_mutations.txt", "Tumor_Sample_Barcode Hugo_Symbol", *calls, "P1 NF1")
    for name, genes in {"SMALL": "KRAS", "WIDE": "KRAS NF1"}.items():
        write(tmp_path, f"data_gene_panel_{name}.txt", f"stable_id: {name}", f"gene_list: {genes}")
    graph.load(tmp_path, "panels")
    assert tuples(graph.gained("kind", "t0", "t1"), "alteration", "patients") == {
        ("KRAS", 2),
        ("NF1", 1),
    }


@pytest.mark.parametrize("strata", [2, 3])
def test_few_changes_show_no_difference(strata):
    table = pd.DataFrame({"alteration": "A", "gained": [2, 0, 0], "lost": [0, 2, 1]})[:strata]
    assert p_of_differences(table)[0] == pytest.approx(1 / 3 if strata == 2 else 0.2, abs=0.02)


def test_the_real_relapses(graph, shared):
    graph.load(shared / "data/cbio-glioma-ucsf-2014", "ucsf")
    found = graph.gained(
        "sample_type", "primary", "recurrent", studies="ucsf", keep_hypermutated=True
    )
    idh1 = found.set_index("alteration").loc["IDH1"]
    assert idh1["shared"] >= 20 and idh1["gained"] + idh1["lost"] <= 1
    selections = {"cancer_types": "ASTR"}, {"where": "oncotree_code = ASTR"}
    by_type, by_column = (graph.trajectory("IDH1 > TP53", studies="ucsf", **s) for s in selections)
    assert by_type["assayed"][0] == by_column["assayed"][0] > 10  # also those whose grade rose
