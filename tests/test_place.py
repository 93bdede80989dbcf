"""place: a new patient among those of a run."""

import pytest

from tests.conftest import cli
from tests.helpers import chain, snapshot, table, write

KINDS = [("EGFR", "TP53", "RB1"), ("KRAS", "STK11", "KEAP1")]


@pytest.fixture(scope="module")
def graph(module_db, tmp_path_factory):
    rows = [row for n in range(24) for row in chain(f"P{n}", *KINDS[n % 2][: 2 + n % 3 // 2])]
    module_db.load(table(tmp_path_factory.mktemp("place"), *rows), "s", cancer_type="LUAD")
    module_db.revolver("s", name="r", groups=2, permutations=0, jackknife=0)
    return module_db


def test_a_new_patient_joins_its_like_and_nothing_is_stored(graph, tmp_path):
    before, groups = snapshot(graph), graph.show("r", "groups").set_index("patient")["group"]
    maf = write(tmp_path, "n.maf", "Tumor_Sample_Barcode Hugo_Symbol", "N KRAS", "N STK11", "N TTN")
    (found,) = graph.place(maf, "r").to_dict("records")
    assert (found["patient"], found["group"], found["next"][0]) == ("N", groups["P1"], "KEAP1")
    assert found["similarity"] == [1] * 5
    assert {groups[name.removeprefix("s/")] for name in found["nearest"]} == {groups["P1"]}
    assert found["next_probability"][0] == pytest.approx(
        graph.next("KRAS", "STK11")["probability"][0], abs=1e-3
    )

    both = graph.place(
        table(tmp_path, *chain("A", "EGFR", "TP53"), *chain("B", "KRAS", "STK11")), "r"
    )
    assert both["group"].tolist() == [groups["P0"], groups["P1"]]
    printed = cli("place", maf, "--run", "r", "--cancer-type", "melanoma")
    assert f"N: group {groups['P1']}" in printed.stdout and "no patient with MEL" in printed.stderr
    assert snapshot(graph) == before


def test_what_a_panel_lacks_is_not_absent(graph, tmp_path):
    maf = write(tmp_path, "n.maf", "Tumor_Sample_Barcode Hugo_Symbol", "N KRAS")
    panel = write(tmp_path, "panel.txt", "KRAS", "EGFR")
    assert graph.place(maf, "r")["similarity"][0][0] == 0.5
    assert graph.place(maf, "r", panels=panel)["similarity"][0][0] == 1


def test_a_run_with_no_groups_still_has_neighbours(graph, tmp_path):
    graph.ascetic("s", name="network", confidence=0)
    found = graph.place(table(tmp_path, *chain("A", "EGFR")), "network")
    assert found["group"].isna().all() and found["next"][0][0] == "TP53"
