import pandas as pd
import pytest

from evotrail import InputError
from tests.helpers import chain, read, snapshot, summary, table, write


def values(tmp_path, *rows, ids=("P1", "P2", "P3"), **options):
    cohort = table(tmp_path, *(row for name in ids for row in chain(name, "A")))
    study = read(cohort, clinical=[write(tmp_path, "clinical.tsv", *rows)], **options)
    notes = " ".join(f"{note.topic}: {note.count} {note.detail}." for note in study.notes)
    return [patient.clinical for patient in study.patients], notes


@pytest.mark.parametrize(
    "status, event",
    [
        *((text, True) for text in ("1:DECEASED", "DECEASED", "Dead", "Dead^NOS", "1")),
        *((text, False) for text in ("0:LIVING", "Alive", "0")),
        ("0:Deceased", False),
        ("[Not^Available]", None),
        ("lost", None),
    ],
)
def test_statuses(tmp_path, status, event):
    found, notes = values(tmp_path, "PATIENT_ID OS_MONTHS OS_STATUS", f"P1 0 {status}")
    assert (found[0].get("os_event"), found[0]["os_months"]) == (event, 0)
    assert ("contradicts" in notes) == (status == "0:Deceased")


@pytest.mark.parametrize(
    "header, row, name",
    [
        ("dfs_months dfs_status", "12 1", "dfs"),
        ("Overall^Survival^(Months) Overall^Survival^Status", "12 1:DECEASED", "os"),
        ("Relapse^Free^Status^(Months) Relapse^Free^Status", "12 1:Recurred", "rfs"),
        ("days_to_last_followup Overall_Survival_Status", "365.25 1", "os"),
        ("days_to_last_followup days_to_death vital_status", "10 365.25 Dead", "os"),
        ("Times Status", "12 1", "os"),
    ],
)
def test_endpoint_layouts(tmp_path, header, row, name):
    found = values(tmp_path, f"Patient^ID {header}", f"P1 {row}")[0][0]
    assert (found[f"{name}_months"], found[f"{name}_event"]) == (pytest.approx(12), True)


def test_an_endpoint_named_by_the_user(tmp_path):
    rows = ("patient Follow-up Relapsed", "P1 2 yes")
    found = values(tmp_path, *rows, endpoints=["RFS=Follow-up,Relapsed,years"])[0][0]
    assert (found["rfs_months"], found["rfs_event"]) == (24, True)
    with pytest.raises(InputError, match="both columns"):
        values(tmp_path, *rows, endpoints=["RFS=time,Relapsed"])


def test_unusable_survival_is_left_out_with_a_count(tmp_path):
    rows = ("P1 -Inf 1", "P2 [Not^Available] 0", "P3 5 1")
    assert "no time or no status: 2" in values(tmp_path, "id OS_MONTHS OS_STATUS", *rows)[1]
    found, notes = values(tmp_path, "id OS_MONTHS OS_STATUS", "P1 5 1", "P2 5 2")
    assert "os_event" not in found[0] and "OS not read" in notes


def test_columns_are_typed_and_never_take_our_names(tmp_path):
    found, _ = values(
        tmp_path, "Case^code Study Age Stage Zip Size", "P1 x 61 1 007 1,5", "P2 y NA 2a 010 2"
    )
    assert found[0] == {"clinical_study": "x", "age": 61, "stage": "1", "zip": "007", "size": 1.5}
    with pytest.raises(InputError, match="row 2: 1,234 in Size could have"):
        values(tmp_path, "id Size", "P1 1,234")


def test_barcodes_match_either_way_round(tmp_path):
    found, notes = values(tmp_path, "sample AGE", "p1-01A 5", "P2-01A 6", "P9-01A 7")
    assert [values.get("age") for values in found] == [5, 6, None]
    assert "matched in clinical.tsv: 2" in notes and "no such patient in the study: 1" in notes
    found, _ = values(tmp_path, "patient AGE", "P1 5", "P10 6", ids=("P1-01", "P10-01"))
    assert [values["age"] for values in found] == [5, 6]
    with pytest.raises(InputError, match="it has 'Q1', and the study has 'P1'"):
        values(tmp_path, "patient AGE", "Q1 5")


def test_rows_that_contradict_each_other_are_refused(tmp_path):
    with pytest.raises(InputError, match="row 3, patient P1: age is 6"):
        values(tmp_path, "patient AGE", "P1 5", "P1 6")


def test_a_samples_values_reach_the_patient_only_where_they_agree(tmp_path):
    clinical = write(
        tmp_path, "c.tsv", "PATIENT_ID SAMPLE_ID SEX SITE", "P P-R1 F lung", "P R2 F bone"
    )
    patient = read(table(tmp_path, "P A R1:1;R2:1 1 T T"), clinical=[clinical]).patients[0]
    assert patient.clinical == {"sex": "F"}
    assert [sample.clinical["site"] for sample in patient.samples] == ["lung", "bone"]


def test_clinical_data_added_later_equal_those_loaded_at_once(db, tmp_path):
    cohort = table(tmp_path, *chain("P1", "A", "B"), *chain("P2", "A", "B"))
    frame = pd.DataFrame({"Patient ID": ["P1", "P2"], "OS_MONTHS": [3.5, 9], "OS_STATUS": [1, 0]})
    frame.to_excel(tmp_path / "clinical.xlsx", index=False)
    db.load(cohort, "s", clinical=tmp_path / "clinical.xlsx")
    at_once = snapshot(db)
    db.drop(study="s")
    db.load(cohort, "s")
    assert summary(db.load(study="s", clinical=tmp_path / "clinical.xlsx"))["patients with OS"] == 2
    assert snapshot(db) == at_once
    assert "unchanged" in db.load(cohort, "s")["detail"][0]
    assert snapshot(db) == at_once

    db.revolver("s", name="r")
    corrected = write(tmp_path, "clinical.tsv", "id OS_MONTHS", "P1 4")
    with pytest.raises(InputError, match="--replace overwrites"):
        db.load(corrected, "s")
    db.load(corrected, "s", replace=True)
    assert db.query("MATCH (p:Patient {os_months: 4}) RETURN p.os_event")["p.os_event"][0]
    assert db.runs()["stale"].tolist() == [False]

    replaced = db.load(cohort, "s", cancer_type="lung", replace=True)
    (removed,) = replaced[replaced["item"].str.startswith("clinical columns removed")]["detail"]
    assert "os_months" in removed


@pytest.mark.parametrize(
    "header, status, event",
    [
        ("PFS_MONTHS PFS_STATUS", "Alive^with^progression", True),
        ("PFS_MONTHS PFS_STATUS", "Progressed,^not^treated", True),
        ("PFS_MONTHS PFS_STATUS", "Not^Progressed", False),
        ("DFS_MONTHS DFS_STATUS", "DiseaseFree", False),
        ("OS_MONTHS OS_STATUS", "Alive^with^progression", False),
        ("DSS_MONTHS DSS_STATUS", "Died^of^Other^Causes", False),
        ("DSS_MONTHS DSS_STATUS", "Died^of^Disease", True),
    ],
)
def test_a_status_is_read_for_its_endpoint(tmp_path, header, status, event):
    found = values(tmp_path, f"id {header}", f"P1 5 {status}", "P2 Unknown NA", "P3 >9 NA")[0][0]
    name = header.partition("_")[0].lower()
    assert (found[f"{name}_event"], found[f"{name}_months"]) == (event, 5)


def test_a_column_that_counts_the_living_is_not_read_as_deaths(tmp_path):
    assert values(tmp_path, "id t Alive", "P1 5 no", endpoints=["OS=t,Alive"])[0][0]["os_event"]
    with pytest.raises(InputError, match="either outcome"):
        values(tmp_path, "id t censored", "P1 5 1", endpoints=["OS=t,censored"])


def test_a_numbered_part_of_an_id_is_no_match(tmp_path):
    with pytest.raises(InputError, match="No id in"):
        values(tmp_path, "id AGE", "1 50", ids=("CRC_7_1", "CRC_8_1"))


def test_a_correction_can_erase_a_value_but_not_join_patients(db, tmp_path):
    cohort = table(tmp_path, *chain("S1", "A"), *chain("S2", "A"))
    db.load(
        cohort, "s", clinical=write(tmp_path, "c.tsv", "id AGE OS_MONTHS OS_STATUS", "S1 7 5 1")
    )
    db.load(write(tmp_path, "c.tsv", "id OS_MONTHS OS_STATUS", "S1 6 NA"), "s", replace=True)
    found = db.query("MATCH (p:Patient {id: 'S1'}) RETURN p.age, p.os_months, p.os_event")
    assert found.values.tolist() == [[7, 6, None]]

    db.load(write(tmp_path, "m.maf", "Hugo_Symbol Tumor_Sample_Barcode", "KRAS S1", "KRAS S2"), "m")
    with pytest.raises(InputError, match="one person of several"):
        db.load(write(tmp_path, "c.tsv", "PATIENT_ID SAMPLE_ID", "X S1", "X S2"), "m")
