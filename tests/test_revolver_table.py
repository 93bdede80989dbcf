import gzip
import random

import pandas as pd
import pytest

from evotrail import InputError
from tests.helpers import HEADER, read, read_tsv, summary, table

ROWS = [
    "P1 TP53 R1:1;R2:0.98 trunk TRUE TRUE 17:1",
    "P1 EGFR R1:0.99;R2:1 trunk TRUE TRUE amp(EGFR)",
    "P1 -8p R2:0.4;R1:0.6 7 TRUE FALSE arm",
    "P1 TTN R1:0.5;R2:0.3 7 FALSE FALSE 2:5",
    "P2 NA A:1 1 TRUE TRUE 1:1",
    "P2 amp(11q13.3) A:0.25 2 TRUE FALSE amp(11q13.3)",
]


def refusal(tmp_path, *rows, **options):
    with pytest.raises(InputError) as caught:
        read(table(tmp_path, *rows, **options))
    return str(caught.value)


def test_clones_and_names(tmp_path):
    first, second = read(table(tmp_path, *ROWS)).patients
    assert [(c.id, c.trunk) for c in first.clones] == [("7", False), ("trunk", True)]
    assert first.clones[0].ccf == pytest.approx((0.55, 0.35))
    assert first.drivers() == {"TP53", "EGFR amp", "8p loss"}
    assert second.drivers() == {"NA", "amp(11q13.3)"}
    assert "EGFR" in read(table(tmp_path, *ROWS), keep_names=True).patients[0].drivers()


SAVED_AS = {
    "commas": lambda frame: frame.to_csv(index=False).encode(),
    "semicolons and decimal commas": lambda frame: (
        frame.assign(CCF=frame["CCF"].str.replace(".", ",")).to_csv(sep=";", index=False).encode()
    ),
    "R's row names": lambda frame: frame.to_csv(sep=" ", quoting=1, index_label=False).encode(),
    "an index column": lambda frame: frame.to_csv().encode(),
    "bare CR": lambda frame: frame.to_csv(sep="\t", index=False, lineterminator="\r").encode(),
    "UTF-16": lambda frame: frame.to_csv(sep="\t", index=False).encode("utf-16"),
    "byte-order mark": lambda frame: frame.to_csv(index=False).encode("utf-8-sig"),
    "gzip": lambda frame: gzip.compress(frame.to_csv(index=False).encode()),
    "upper-case header": lambda frame: frame.rename(columns=str.upper).to_csv(index=False).encode(),
    "title and empty rows": lambda frame: (
        "My cohort,,\n\n" + frame.to_csv(index=False).replace("\nP2", "\n,,,\n\nP2") + ",,\n"
    ).encode(),
    "rows in any order": lambda frame: frame.sample(frac=1, random_state=1).to_csv().encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, form):
    clean = table(tmp_path, *ROWS)
    (tmp_path / "saved.csv").write_bytes(SAVED_AS[form](read_tsv(clean)))
    assert read(tmp_path / "saved.csv").patients == read(clean).patients


def test_excel(tmp_path):
    clean = table(tmp_path, *ROWS)
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"about": ["notes"]}).to_excel(book, sheet_name="notes")
        read_tsv(clean).to_excel(book, sheet_name="data", index=False, startrow=2)
    assert read(tmp_path / "book.xlsx").patients == read(clean).patients


def test_a_refusal_lists_every_fault_with_its_place(tmp_path):
    message = refusal(
        tmp_path,
        "P1 A R1:1;R1:0.5 1 TRUE TRUE",
        "P2 A R1:high 1 TRUE TRUE",
        "P3 A R1:1 1 perhaps TRUE",
        "P4 A R1:-0.2 1 TRUE TRUE",
        "P5 A R1:1 1 TRUE TRUE",
        "P5 B R1:0.4 2 TRUE TRUE",
        "P6 A 0.5 1 TRUE TRUE",
    )
    for row, patient, words in [
        (2, "P1", "sample R1 is named twice"),
        (3, "P2", "the CCF of sample R1 must be a number"),
        (4, "P3", "is.driver must be TRUE or FALSE"),
        (5, "P4", "the CCF of sample R1 cannot be negative"),
        (6, "P5", "clones 1 and 2 are marked clonal"),
        (8, "P6", "CCF must look like"),
    ]:
        assert f"cohort.tsv, row {row}, patient {patient}: {words}" in message


def test_a_missing_column_is_named(tmp_path):
    assert "no column named CCF" in refusal(tmp_path, *ROWS, header=HEADER.replace("CCF", "VAF"))


def test_two_clonal_clones_that_agree_are_merged(tmp_path):
    study = read(table(tmp_path, "P A R1:1 1 T T", "P B R1:0.96 2 T T", "P C R1:0.5 3 T F"))
    assert [(c.id, c.ccf) for c in study.patients[0].clones] == [("1", (0.98,)), ("3", (0.5,))]
    assert "merged" in study.notes[0].topic


def test_an_unmarked_trunk_is_the_clone_that_is_highest_everywhere(tmp_path):
    header = HEADER.removesuffix("\tis.clonal\tMisc")
    path = table(tmp_path, "P A R1:0.5;R2:0 1 T", "P B R1:0.9;R2:1 9 T", header=header)
    assert [clone.trunk for clone in read(path).patients[0].clones] == [False, True]


def test_binary_rows_without_clones_are_grouped_by_their_samples(tmp_path):
    rows = ["P A R1:1;R2:1 T", "P B R1:1;R2:0 T", "P C R2:1;R1:1 T"]
    patient = read(table(tmp_path, *rows, header="patientID\tvariantID\tCCF\tis.driver")).patients[
        0
    ]
    assert [variant.clone for variant in patient.variants] == ["1", "2", "1"]
    assert (patient.source, patient.clones[0].trunk) == ("binary", True)


def test_a_binary_row_that_is_in_no_sample_is_no_alteration(tmp_path):
    study = read(table(tmp_path, "P A R1:1;R2:1 1 T T", "P B R1:0;R2:0 2 T F"))
    assert (study.patients[0].drivers(), study.left_out) == ({"A"}, {"0 in every sample": 1})


def test_a_sample_left_out_of_a_row_is_missing(tmp_path):
    rows = ["P A R1:1;R2:1 1 T T", "P B R1:0.5;R2:0.4 2 T F", "P C R1:0.7 2 T F"]
    patient = read(table(tmp_path, *rows)).patients[0]
    assert (patient.variants[2].ccf, patient.clones[1].ccf) == ((0.7, None), (0.6, 0.4))


def test_ccfs_are_capped_and_percentages_recognised(tmp_path):
    def ccfs(*values):
        rows = [f"P G{n} R1:{value} {n} T {n == 0}" for n, value in enumerate(values)]
        return [variant.ccf[0] for variant in read(table(tmp_path, *rows)).patients[0].variants]

    assert ccfs(1.08, 0.4) == ccfs(108, 40) == ccfs("100%", "40%") == [1, 0.4]
    with pytest.raises(InputError, match="one scale"):
        ccfs(1, 0.4, 86)
    assert "one scale" in refusal(tmp_path, "P1 A R:90 1 T T", "P2 A R:80 1 T T", "P3 A R:.9 1 T T")


def test_row_order_does_not_change_the_stored_study(db, tmp_path):
    db.simulate(tmp_path, patients=30, passengers=2, same_clone=0.3)
    header, *rows = (tmp_path / "alterations.tsv").read_text().splitlines()
    db.load(tmp_path / "alterations.tsv", "s")
    random.Random(0).shuffle(rows)
    assert "unchanged" in db.load(table(tmp_path, *rows, header=header), "s")["detail"][0]


def test_a_minimum_clone_size_reports_the_drivers_that_it_unplaces(db, tmp_path):
    found = db.load(table(tmp_path, *ROWS), "s", min_clone_size=2)
    assert summary(found)["drivers unplaced, as their clone was too small"] == 1
    unplaced = db.query("MATCH ()-[e:HAS_ALTERATION]->(a) WHERE e.clonal IS NULL RETURN a.name")
    assert unplaced["a.name"].tolist() == ["amp(11q13.3)"]


def test_input_past_a_limit_is_refused(db, tmp_path):
    rows = [f"P G{n} R1:0.5 {n} F F" for n in range(1, 502)]
    with pytest.raises(InputError, match="502 clones are more than the limit of 500"):
        db.load(table(tmp_path, "P A R1:1 0 T T", *rows), "s")
