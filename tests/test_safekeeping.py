"""Ways in which stored data could be lost or could leak."""

import io
import json
import stat
import subprocess
import tarfile
from pathlib import Path

import pandas as pd
import pytest

from evotrail import EvotrailError, InputError, QueryError
from evotrail.loaders.writing import file_name_for
from tests.conftest import COMMAND, cli
from tests.helpers import chain, orders, snapshot, table, write


@pytest.fixture
def cohort(db, tmp_path):
    path = table(tmp_path, *chain("P", "KRAS", "TP53"), *chain("Q", "KRAS", "TP53", "NF1"))
    db.load(path, "s")
    return path


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(
    "write_by_hand",
    [
        "MATCH (p:Patient {id: 'P'}) DETACH DELETE p",
        "MATCH (:Patient {id: 'P'})-[link]->(:Clone) DELETE link",
        "MATCH (:Patient)-[link:HAS_ORDER]->() DELETE link",
        "MATCH (p:Patient {id: 'P'}) SET p.id = 'R'",
        "MATCH (s:Study) DETACH DELETE s",
    ],
)
def test_a_write_by_hand_is_noticed_repaired_and_dropped_whole(db, cohort, write_by_hand):
    loaded = snapshot(db, without=["loaded"])
    db.revolver("s", name="r", permutations=0)
    assert db.db.check()["whole"].tolist() == [True]
    db.query(write_by_hand, write=True)
    assert db.runs()["stale"].all() and not db.db.check()["whole"].any()
    db.drop(run="r")
    assert "unchanged" not in db.load(cohort, "s", replace=True)["detail"][0]
    assert snapshot(db, without=["loaded"]) == loaded
    db.query(write_by_hand, write=True)
    db.drop(study="s")
    assert db.query("MATCH (n:!EvotrailGraph) RETURN labels(n)").empty


def test_a_label_of_the_users_own_changes_no_run(db, cohort):
    db.revolver("s", name="r", permutations=0)
    db.query("MATCH (p:Patient {id: 'P'}) SET p:Favourite", write=True)
    assert not db.runs()["stale"].any() and db.db.check()["whole"].all()


def test_a_log_that_was_set_aside_is_reported_once(db, cohort, home):
    (folder,) = (home / "neo4j").glob("data/transactions/neo4j")
    write(folder, "corrupted-neostore.transaction.db/corrupted-1.zip", "")
    assert "Every study that is listed is whole" in cli("studies").stderr
    assert "set it aside" not in cli("studies").stderr


def test_a_dry_run_refuses_what_a_load_would(db, cohort, tmp_path):
    before = snapshot(db)
    with pytest.raises(InputError, match="--replace"):
        db.load(table(tmp_path, *chain("P", "APC"), name="other.tsv"), "s", dry_run=True)
    db.load(study="s", clinical=write(tmp_path, "c.tsv", "id age", "P 50"), dry_run=True)
    assert snapshot(db) == before


def test_a_frame_stands_for_a_table(db, cohort):
    ages = pd.DataFrame({"age": [50, None]}, index=pd.Index(["P", "Q"], name="id"))
    db.load(pd.read_csv(cohort, sep="\t"), "t", clinical=ages)
    assert orders(db, "t") == orders(db, "s")
    assert db.query("MATCH (p:Patient {study: 't', id: 'P'}) RETURN p.age")["p.age"][0] == 50
    with pytest.raises(InputError, match=r"^The format of the data frame"):
        db.load(pd.DataFrame({"a": ["x y"], "b": ["z w"]}), "u")


def test_numbers_in_a_frames_index_may_be_its_ids(db):
    matrix = pd.DataFrame({"KRAS": [1, 0], "TP53": [1, 1]}, index=[1, 2])
    db.load(matrix, "s", clinical=pd.DataFrame({"stage": [2, 1]}, index=[1, 2]))
    stages = db.query("MATCH (p:Patient) RETURN p.id, p.stage ORDER BY p.id")
    assert stages.values.tolist() == [["1", 2], ["2", 1]]
    with pytest.raises(InputError, match="a path or a frame"):
        db.load([matrix], "t")


def test_load_csv_is_refused_by_its_plan(db):
    with pytest.raises(QueryError, match="LOAD CSV"):
        db.query("CALL () { LOAD /**/ CSV FROM 'file:///a.csv' AS row RETURN row } RETURN row")
    assert db.query("RETURN 'LOAD CSV' AS text")["text"][0] == "LOAD CSV"


def test_files_are_for_their_owner_alone(db, cohort, tmp_path):
    export, report = tmp_path / "s.json.gz", tmp_path / "s.html"
    db.export(study="s", out=export)
    db.report(study="s", out=report)
    assert mode(export) == mode(report) == 0o600
    export.chmod(0o400)
    db.export(study="s", out=export, replace=True)
    assert mode(export) == 0o400


def test_two_names_never_share_a_file():
    names = ["a b", "a_b", "a/b", "a" * 300, "a" * 301, "é" * 300]
    files = [file_name_for(name) for name in names]
    assert len(set(files)) == len(names)
    assert all(len(file.encode()) < 200 and "/" not in file for file in files)


def test_a_backup_checks_its_target_before_it_stops_the_server(db, tmp_path):
    running = db.db.status()["pid"][0]
    for target in (tmp_path, tmp_path / ("x" * 300), write(tmp_path, "file", "") / "below"):
        with pytest.raises(EvotrailError):
            db.db.backup(target)
    assert db.db.status()["pid"][0] == running


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no full device")
def test_a_full_device_and_a_long_name_are_one_line(db):
    with Path("/dev/full").open("w") as full:
        command = [COMMAND, "query", "RETURN 1"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (1, "Error: No space left on device.\n")
    assert len(cli("load", "x" * 5000, "--study", "s", check=False).stderr.splitlines()) == 1


def test_fetch_brings_the_gene_lists_of_panels(connection, tmp_path, web_server, monkeypatch):
    monkeypatch.setenv("EVOTRAIL_DATA_URL", web_server.url)
    header = "Hugo_Symbol Tumor_Sample_Barcode Variant_Classification"
    write(tmp_path, "in/data_mutations.txt", header, "KRAS A Missense_Mutation")
    write(tmp_path, "in/data_gene_panel_matrix.txt", "SAMPLE_ID mutations", "A small")
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(tmp_path / "in", "study")
    genes = json.dumps({"genes": [{"hugoGeneSymbol": gene} for gene in ("KRAS", "NF1")]})
    web_server.files = {"/study.tar.gz": packed.getvalue(), "/gene-panels/small": genes.encode()}
    connection.fetch("study", folder=tmp_path / "out")
    summary = connection.load(tmp_path / "out/study.tar.gz", "fetched", dry_run=True)
    assert summary.set_index("item")["detail"]["patients assayed with small"] == "2 genes"
