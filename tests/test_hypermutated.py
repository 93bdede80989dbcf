"""Hypermutated tumours are marked, counted and left out."""

import pytest

from tests.helpers import chain, summary, table, tuples, write

MARKED = "hypermutated tumours, which analyses leave out"


def with_drivers(patient, count):
    """B comes before A, unlike in the other patients."""
    rows = [
        f"{patient} X{n} R1:{1 - n % 2 / 2} {1 + n % 2} TRUE {n % 2 == 0}" for n in range(count - 2)
    ]
    return [*rows, f"{patient} B R1:1 1 TRUE True", f"{patient} A R1:0.5 2 TRUE False"]


def test_analyses_are_the_same_without_them_unless_asked(db, tmp_path):
    usual = [row for n in range(8) for row in chain(f"P{n}", "A", "B")] + with_drivers("edge", 25)
    loaded = db.load(table(tmp_path, *usual, *with_drivers("H1", 26), *with_drivers("H2", 60)), "s")
    assert summary(loaded)[MARKED] == 2
    marked = db.query("MATCH (p:Patient) WHERE p.hypermutated RETURN p.id")
    assert set(marked["p.id"]) == {"H1", "H2"}

    def answers(**options):
        quick = {"name": "r", "replace": True} | options
        return [
            db.revolver("s", jackknife=5, permutations=49, **quick),
            db.ascetic("s", resamples=5, confidence=0, **quick).pipe(
                lambda _: db.show("r", "fits")
            ),
            db.trajectory("A > B", **options),
            db.trajectory("A > B", patients=True, **options),
            db.trajectories(permutations=0, **options),
        ]

    left_out, kept = answers(), answers(keep_hypermutated=True)
    assert kept[2].iloc[-1][["assayed", "supporting", "reverse"]].tolist() == [11, 8, 3]
    assert tuples(db.query(name="order-by-study", params={"before": "A", "after": "B"})) == {
        ("s", 8, 1)
    }
    db.revolver("s", name="paper", published=True, jackknife=0)
    assert len(db.show("paper", "fits")) == 11

    db.load(table(tmp_path, *usual), "s", replace=True)
    for found, brought_back, expected in zip(left_out, kept, answers(), strict=True):
        assert found.equals(expected) and not brought_back.equals(expected)
        assert "Left out as hypermutated: 2 of s" in " ".join(found.attrs["notes"])


@pytest.mark.parametrize("layout", ["clones", "reads"])
def test_a_patient_with_thousands_of_drivers_loads_whole(db, tmp_path, layout):
    if layout == "clones":
        path = table(
            tmp_path, *chain("P", "A", "B"), *chain("Q", "A", "B"), *with_drivers("H", 2500)
        )
    else:
        rows = [
            f"{name} {gene} {alt} 500" for name in "PQ" for gene, alt in [("A", 400), ("B", 40)]
        ]
        rows += [f"{name} {name}{n} 400 500" for name in "PQ" for n in range(8)]  # for the purity
        rows += [f"H X{n} {20 + n % 300} 500" for n in range(2500)]
        header = "Tumor_Sample_Barcode Hugo_Symbol t_alt_count t_ref_count"
        path = write(tmp_path, "calls.maf", header, *rows)
    assert summary(db.load(path, "s", drivers="all"))[MARKED] == 1
    stored = "MATCH (p:Patient {id: 'H'}) RETURN COUNT { (p)-[:HAS_ALTERATION]->() }, p.placed"
    assert db.query(stored).values.tolist() == [[2500, []]]
    edges = db.revolver("s", name="r", jackknife=0, permutations=0, keep_hypermutated=True)
    assert tuples(edges, "from", "to", "patients") == {("GL", "A", 2), ("A", "B", 2)}
    db.export(study="s", out=tmp_path / "s.json")
    assert db.load(tmp_path / "s.json", "s")["detail"][0].endswith("unchanged")


def test_taking_every_gene_as_a_driver_marks_no_ordinary_exome(db, tmp_path):
    rows = (f"P X{n}" for n in range(200))
    path = write(tmp_path, "calls.maf", "Tumor_Sample_Barcode Hugo_Symbol", *rows)
    assert MARKED not in summary(db.load(path, "s", drivers="all", dry_run=True))
