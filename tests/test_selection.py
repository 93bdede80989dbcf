"""Patients are chosen and divided by their own cancer type, or by any column."""

from functools import partial

import pandas as pd
import pytest
from scipy.stats import binomtest

from evotrail import InputError
from evotrail.model.cancer_types import code_of, is_in_oncotree, wider_types
from tests.conftest import cli
from tests.helpers import chain, table, tuples, write

SIZES = {"LUAD": 60, "Lung^Squamous^Cell^Carcinoma": 50, "MEL": 5}


def people():
    """Adenocarcinomas go from A to B, and the others from B to A. D is fatal in the first."""
    for kind, size in SIZES.items():
        for number in range(size):
            drivers = ["A", "B"] if kind == "LUAD" else ["B", "A"]
            drivers += ["D" if number % 2 else "E"]
            months = 50 + number // 2 - 45 * (kind == "LUAD" and number % 2)
            yield f"{kind[:3]}{number}", kind, drivers, months


def load(db, folder, study, chosen=lambda kind: True):
    cohort = [person for person in people() if chosen(person[1])]
    rows = [row for name, _, drivers, _ in cohort for row in chain(study + name, *drivers)]
    values = [f"{study}{name} {kind} {months} 1 {name[-1]}" for name, kind, _, months in cohort]
    clinical = write(folder, "c.tsv", "id cancer_type OS_MONTHS OS_STATUS ward", *values)
    db.load(table(folder, *rows), study, clinical=clinical)


@pytest.fixture(scope="module")
def graph(module_db, tmp_path_factory):
    """`alone` holds again the adenocarcinomas of `mixed`, under other ids."""
    load(module_db, tmp_path_factory.mktemp("mixed"), "mixed")
    load(module_db, tmp_path_factory.mktemp("alone"), "alone", lambda kind: kind == "LUAD")
    return module_db


def test_a_type_chooses_its_patients_and_those_of_narrower_types(graph):
    def counts(kind):
        row = graph.trajectory("A > B", studies="mixed", cancer_types=kind).iloc[-1]
        return row["assayed"], row["supporting"], row["reverse"]

    assert counts("lung adenocarcinoma") == (60, 60, 0)
    assert counts("NSCLC") == (110, 60, 50)
    with pytest.raises(InputError, match="There are: LUAD, LUSC, MEL"):
        counts("glioma")


def test_units_may_be_types_or_a_columns_values(graph):
    by_type = graph.trajectory("A > B", by="cancer-type")
    assert tuples(by_type[:-1], "cancer_type", "assayed", "supporting") == {
        ("LUAD", 120, 120),
        ("LUSC", 50, 0),
        ("MEL", 5, 0),
    }
    assert by_type["status"].iloc[-1] == "conflicting"
    by_ward = graph.trajectory("A > B", studies="mixed", cancer_types="LUAD", by="ward")
    assert by_ward["assayed"].tolist() == [6] * 10 + [60]
    mined = graph.trajectories(studies="mixed", by="cancer-type", permutations=0, all=True)
    assert mined.set_index("pattern")["status"]["A > B"] == "conflicting"


@pytest.mark.parametrize(
    "method, settings",
    [("ascetic", {"confidence": 0}), ("revolver", {"permutations": 0, "jackknife": 0})],
)
def test_a_run_on_a_type_equals_one_on_a_study_of_that_type(graph, method, settings):
    graph.run(method, "alone", name=f"{method} alone", settings=settings)
    graph.run(method, "mixed", cancer_types="LUAD", name=method, settings=settings)
    graph.run(method, "mixed", by="cancer-type", name=f"{method}s", settings=settings)
    table = "ranking" if method == "ascetic" else "edges"
    alone = graph.show(f"{method} alone", table)
    assert len(alone) > 1 and graph.show(method, table).equals(alone)
    assert graph.show(f"{method}s/LUAD", table).equals(alone)
    parts = [name for name in graph.runs()["run"] if name.startswith(f"{method}s/")]
    assert parts == [f"{method}s/LUAD", f"{method}s/LUSC"]


def test_each_parts_signature_allows_for_their_number(graph, tmp_path):
    graph.ascetic("mixed", by="cancer-type", name="types", confidence=0)
    found = graph.signatures("types", permutations=999)
    assert found.groupby("part")["patients"].sum().to_dict() == {"LUAD": 60, "LUSC": 50}
    p = found.groupby("part")["p"].first()
    assert p["LUSC"] > 0.5
    assert p["LUAD"] == 2 * graph.signatures("types/LUAD", permutations=999)["p"][0]


def test_a_type_may_be_absent_from_a_part_and_classify_keeps_to_the_runs_type(graph):
    graph.ascetic(cancer_types=["LUAD", "LUSC"], by="study", name="two", confidence=0)
    assert len(graph.show("two/alone", "fits")) == 60
    graph.revolver("alone", cancer_types="LUAD", name="one", groups=2, permutations=0, jackknife=0)
    assert len(graph.classify("one", "mixed", patients=True)) == 60


def test_the_graph_has_each_patients_type(graph):
    counts = "MATCH (p:Patient {study: 'mixed'}) RETURN p.cancer_type, count(*)"
    assert tuples(graph.query(counts)) == {("LUAD", 60), ("LUSC", 50), ("MEL", 5)}


def test_unrelated_cancers_are_pooled_only_when_asked(graph):
    assert graph.trajectory("A > B")[
        ["cancer", "study", "supporting", "reverse"]
    ].values.tolist() == [
        ["MEL", "mixed", 0, 5],
        ["MEL", "pooled MEL", 0, 5],
        ["NSCLC", "alone", 60, 0],
        ["NSCLC", "mixed", 60, 50],
        ["NSCLC", "pooled NSCLC", 120, 50],
    ]
    for asked in ({"pool_types": True}, {"cancer_types": ["NSCLC", "MEL"]}):
        pooled = graph.trajectory("A > B", **asked).iloc[-1]
        assert pooled[["study", "supporting", "reverse"]].tolist() == ["pooled", 120, 55]
    assert "cancer" not in graph.trajectory("A > B", where="cancer_type != MEL")

    mined = graph.trajectories(permutations=0, all=True)
    assert tuples(mined[mined["pattern"] == "B > A"], "cancer", "supporting") == {
        ("NSCLC", 50),
        ("MEL", 5),
    }
    for ask in (graph.timeline, partial(graph.next, "A")):
        apart = ask().query("cancer == 'MEL'").drop(columns="cancer").reset_index(drop=True)
        assert len(apart) and apart.equals(ask(cancer_types="MEL"))
    for refused in (
        partial(graph.ascetic, "mixed", name="x"),
        partial(graph.compare, "mixed", "alone"),
    ):
        with pytest.raises(InputError, match="unrelated cancers"):
            refused()


def test_by_tests_whether_the_strata_differ(graph):
    lung = {"studies": "mixed", "cancer_types": "NSCLC"}
    graph.ascetic("mixed", by="cancer-type", name="differing", confidence=0)
    differences = graph.show("differing", "differences").set_index(["from", "to"])
    assert differences["p_heterogeneity"].get(("A", "B"), 0) < 1e-6
    for by, differs in (("cancer-type", True), ("ward", False)):
        mined = graph.trajectories(**lung, by=by, permutations=0, all=True).set_index("pattern")
        found = [
            graph.trajectory("A > B", **lung, by=by)["p_heterogeneity"].iloc[-1],
            mined["p_heterogeneity"]["A > B"],
            graph.timeline(**lung, by=by).query("alteration == 'A'")["p_heterogeneity"].iloc[0],
        ]
        assert all(p < 0.001 if differs else p > 0.5 for p in found), (by, found)


@pytest.mark.parametrize(
    "where, patients",
    [
        ("ward = 1, 2", 12),
        ("ward in (1,2) and os_months > 40", 6),
        ("WARD not in [1, 2]", 48),
        ("ward != 1,2", 48),
    ],
)
def test_a_condition_takes_several_values(graph, where, patients):
    assert graph.trajectory("A > B", studies="alone", where=where)["assayed"][0] == patients


def test_types_are_compared_and_drawn(graph):
    found = graph.compare("LUAD", "type:lusc").set_index(["from", "to"]).loc["A", "B"]
    assert found[["supporting_first", "reverse_second", "verdict"]].tolist() == [
        120,
        50,
        "inconsistent",
    ]
    for kind, options, wanted in [
        ("oncoprint", {"cancer_types": "LUSC", "tracks": "ward"}, {"25 of 50", "ward"}),
        ("forest", {"pattern": "A > B"}, {"pooled NSCLC", "pooled MEL"}),
        ("map", {"by": "cancer-type"}, {"LUSC", "A > B"}),
        ("timeline", {"by": "study"}, {"NSCLC, alone: 60 patients", "MEL, mixed: 5 patients"}),
    ]:
        assert wanted <= {text.get_text() for text in graph.figure(kind, **options).axes[0].texts}


def test_a_workbook_has_each_studys_counts_and_explains_every_column(graph, tmp_path):
    graph.ascetic("alone", name="=1+1", confidence=0)
    lung = {"cancer_types": "LUAD"}
    results = [
        graph.trajectories(permutations=0, all=True),
        graph.timeline(**lung),
        graph.interactions(**lung, all=True),
        graph.trajectory("A > B"),
        graph.show("=1+1", "ranking"),
    ]
    books = []
    for number, result in enumerate(results):
        graph.workbook(result, tmp_path / f"{number}.xlsx")
        books.append(book := pd.read_excel(tmp_path / f"{number}.xlsx", None))
        assert book["result"].shape == result.shape
        assert not book["columns"]["meaning"].str.contains("your data").any()
    counts = books[0]["by study"].query("pattern == 'A > B' and cancer == 'NSCLC'")
    assert tuples(counts, "study", "supporting") == {("alone", 60), ("mixed", 60), ("pooled", 120)}
    of_d = books[1]["by study"].set_index(["alteration", "study"]).loc["D", "mixed"]
    assert of_d.tolist() == pytest.approx([60, 30, 0.5, *binomtest(30, 60).proportion_ci()])
    assert books[4]["about"]["value"].str.startswith("=1+1: ascetic").any()
    cli("runs", "-o", tmp_path / "runs.xlsx")
    assert "=1+1" in pd.read_excel(tmp_path / "runs.xlsx")["run"].tolist()
    assert "exists" in cli("runs", "-o", tmp_path / "runs.xlsx", check=False).stderr


def test_a_run_is_stale_once_the_values_that_chose_its_patients_change(graph, tmp_path):
    graph.ascetic("mixed", where="ward < 5", name="wards", confidence=0, pool_types=True)
    assert len(graph.show("wards", "fits")) == 60
    graph.load(study="mixed", clinical=write(tmp_path, "a.tsv", "id age", "mixedMEL0 50"))
    assert not graph.runs().set_index("run")["stale"]["wards"]
    moved = write(tmp_path, "b.tsv", "id ward", "mixedMEL0 9")
    graph.load(study="mixed", clinical=moved, replace=True)
    assert graph.runs().query("stale")["run"].tolist() == ["wards"]


def test_the_types_agree_with_oncotree(shared):
    (path,) = (shared / "reference/annotation").glob("oncotree*.tsv")
    tree = pd.read_csv(path, sep="\t", index_col="code", keep_default_na=False)
    assert not any(code in tree.index for code in wider_types() if not is_in_oncotree(code))
    for code, wider in ((c, w) for c, w in wider_types().items() if is_in_oncotree(c)):
        above = [code]
        while above[-1] in tree.index:
            above.append(tree["parent"][above[-1]])
        assert not wider or wider in above[1:], code
        assert code_of(tree["name"][code]) == code or code in ("LUNG", "BREAST")
