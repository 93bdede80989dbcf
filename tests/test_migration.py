"""What a release stored opens whole: its graph, its backup and its exports."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import evotrail
from evotrail.analytics.reads.foreign import DUPLICATED
from evotrail.cypher import connection as graph_connection
from evotrail.cypher import migrating
from evotrail.model import schema
from evotrail.model.genome import Segment
from evotrail.model.migrations import MIGRATIONS
from tests import every_kind
from tests.conftest import empty
from tests.helpers import chain, snapshot, table, tuples, write

ROOT = Path(__file__).parents[1]
FORMAT_1 = "01c029b"

# Migrates in small batches, and is killed inside a transaction once that many have committed.
DIES_MIDWAY = """
import os, signal, sys
import evotrail
from evotrail.cypher import migrating

def dying(step):
    def run(*arguments, **options):
        global left
        result = step(*arguments, **options)
        if result != 0:
            left -= 1
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return result
    return run

left, migrating.BATCH_PATIENTS = int(sys.argv[1]), 5
for name in ("begin", "migrate_batch", "finish"):
    setattr(migrating, name, dying(getattr(migrating, name)))
evotrail.connect().studies()
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The release, installed from the history, and all that it wrote."""
    folder = tmp_path_factory.mktemp("released")
    source, package = folder / "source", folder / "package"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, source], check=True)
    subprocess.run(["git", "-C", source, "checkout", "--quiet", FORMAT_1], check=True)
    install = ["pip", "install", "--quiet", "--no-deps", "--python", sys.executable]
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, *install, "--target", package, source], check=True, cwd=folder)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(package), "EVOTRAIL_HOME": str(folder)}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)

    assert run("-c", "import evotrail; print(evotrail.__file__)").stdout.startswith(str(package))
    every_kind.write_inputs(folder)
    with evotrail.connect(home=folder) as db:
        try:
            done = run(every_kind.__file__, folder)
            assert done.returncode == 0, done.stderr
            answers = json.loads((folder / "answers.json").read_text())
            yield SimpleNamespace(folder=folder, run=run, db=db, answers=answers)
        finally:
            db.db.stop()


@pytest.fixture(scope="module")
def fresh(released, module_db):
    """The same inputs, loaded and analysed by the present code."""
    every_kind.fill(module_db, released.folder)
    module_db.query(every_kind.ADDED_BY_USER, write=True)
    return SimpleNamespace(graph=comparable(module_db), hashes=hashes(module_db))


def comparable(db):
    """Less what says which program wrote it, and two lists that the release left unsorted."""
    return snapshot(db, without=["version", "options", "parameters", "clones", "parents"])


def hashes(db):
    return tuples(db.query("MATCH (s:Study) RETURN s.id, s.hash"))


def assert_whole(released, fresh):
    """Runs keep their results. Once the stale ones have run again, it is a fresh graph."""
    for name, table_now in every_kind.answers(released.db).items():
        table_then = released.answers[name]
        assert {column: table_now[column] for column in table_then} == table_then, name
    runs = released.db.runs()
    assert runs["run"][~runs["stale"]].tolist() == ["untouched"]
    every_kind.run_all(released.db, replace=True)
    for migrated, expected in zip(comparable(released.db), fresh.graph, strict=True):
        assert (migrated - expected, expected - migrated) == ({}, {})


def test_every_format_has_its_migration():
    assert [migration.format for migration in MIGRATIONS] == list(range(2, schema.FORMAT + 1))


def test_a_released_graph_is_backed_up_and_opens_whole(released, fresh):
    note, rebuilt, stale = released.db.studies().attrs["notes"]
    assert "portal" in rebuilt and "regions" not in rebuilt and "trees" in stale
    (backup,) = (released.folder / "backups").iterdir()
    assert str(backup) in note and backup.stat().st_size > 10_000
    assert_whole(released, fresh)
    assert released.answers["network signatures"]["group"]["1"], "it has risk groups to lose"

    before = snapshot(released.db)
    for study, files in every_kind.loads(released.folder).items():
        summary = released.db.load(study=study, cancer_type="lung", **files)
        assert summary["detail"][0].endswith("unchanged")
    released.db.revolver("regions", name="untouched", jackknife=0, published=True)  # no --replace
    assert snapshot(released.db) == before

    refusal = released.run("-c", "import evotrail; evotrail.connect().studies()").stderr
    assert "Upgrade evotrail" in refusal


def test_a_released_backup_opens_whole_after_kills_in_mid_migration(released, fresh):
    released.db.db.restore(released.folder / "backup.dump", replace=True)
    released.db.db.start()
    status = released.db.db.status(password=True).iloc[0]
    not_ours = {"NEO4J_URI": status["uri"], "NEO4J_PASSWORD": status["password"]}
    messages = []
    for commits in (0, 2, 4, 5, 5, 5, 5, 5):
        command = [sys.executable, "-c", DIES_MIDWAY, str(commits)]
        done = subprocess.run(command, env=os.environ | not_ours, capture_output=True, text=True)
        if done.returncode != -signal.SIGKILL:
            break
        messages.append(done.stderr)
    assert done.returncode == 0 and len(messages) >= 4, done.stderr
    assert "makes no backup" in messages[0]  # said before anything was committed
    assert_whole(released, fresh)


def test_released_exports_load_as_their_inputs_do(released, fresh, module_db):
    empty(module_db)
    for study in every_kind.loads(released.folder):
        module_db.load(released.folder / f"{study}.export.json", study)
    module_db.match("portal", "portal-again", different=True, patients="M0")
    assert hashes(module_db) == fresh.hashes
    clinical = json.loads(module_db.query(every_kind.CLINICAL).to_json(orient="columns"))
    assert clinical == released.answers["clinical"]


def test_a_new_property_never_captures_a_clinical_column(module_db, tmp_path, monkeypatch):
    db, later = empty(module_db), schema.FORMAT + 1
    header = "PATIENT_ID SAMPLE_ID ploidy wgd clinical_wgd"
    clinical = write(tmp_path, "clinical.tsv", header, "P R1 3.5 yes 1", "Q R1 2 no ~")
    db.load(table(tmp_path, *chain("P", "A", "B"), *chain("Q", "A", "B")), "s", clinical=clinical)
    db.export(study="s", out=tmp_path / "s.json")
    status = db.db.status(password=True).iloc[0]

    monkeypatch.setitem(schema.NODES["Sample"].since, "ploidy", later)
    monkeypatch.setitem(schema.NODES["Patient"].since, "wgd", later)
    for module in (graph_connection, migrating, schema):
        monkeypatch.setattr(module, "FORMAT", later)
    with evotrail.connect(status["uri"], password=status["password"]) as upgraded:
        try:
            assert "ploidy is now clinical_ploidy" in " ".join(upgraded.studies().attrs["notes"])
            upgraded.load(tmp_path / "s.json", "exported")
            values = """MATCH (n:Patient|Sample) WHERE n.clinical_wgd = 1 RETURN n.ploidy, n.wgd,
                        n.clinical_ploidy, n.clinical_clinical_wgd"""
            assert upgraded.query(values).values.tolist() == [[None, None, 3.5, "yes"]] * 4
            found = upgraded.trajectory("A > B", studies="s", where="ploidy > 3", patients=True)
            assert found["patient"].tolist() == ["P"]
        finally:
            back = "MATCH (g:EvotrailGraph) SET g.format = $format"
            upgraded.query(back, {"format": later - 1}, write=True)


def reopened_from_format_4(db):
    """Returns the graph's snapshot, once it has been put back into that format and migrated."""
    as_in_format_4 = """MATCH (g:EvotrailGraph), (s:Study)-[:HAS_PATIENT]->(p)
                        SET g.format = 4, p.cancer_type = p.clinical_cancer_type
                        REMOVE s.cancer_types, p.clinical_cancer_type"""
    with db._graph.transaction("WRITE") as tx:
        tx.run(as_in_format_4)
        tx.commit()
    status = db.db.status(password=True).iloc[0]
    with evotrail.connect(status["uri"], password=status["password"]) as upgraded:
        return snapshot(upgraded)


def test_format_4_loses_the_orders_of_kmt2cs_duplicated_exon(module_db, tmp_path, monkeypatch):
    db = empty(module_db)
    header = "Hugo_Symbol Tumor_Sample_Barcode Chromosome Start_Position t_alt_count t_ref_count"
    calls = [f"X{n} {s} 1 {500 + n} 200 600" for s in "TU" for n in range(20)]
    calls += [f"NF1 {s} 1 900 400 400" for s in "TU"] + [
        f"KMT2C {s} 7 151970897 30 770" for s in "TU"
    ]
    path = write(tmp_path, "calls.maf", f"{header} WGD", *(f"{call} TRUE" for call in calls))
    segments = write(tmp_path, "s.tsv", "sample chr start end nMajor nMinor", "T 1 1 120000000 2 2")
    before_kmt2c = "MATCH (p)-[:HAS_ORDER]->({before: 'NF1', after: 'KMT2C'}) RETURN p.id"
    db.load(path, "s", segments=segments)
    present = snapshot(db)
    assert db.query(before_kmt2c).empty

    with monkeypatch.context() as as_it_was:
        as_it_was.setitem(DUPLICATED, "KMT2C", (Segment("7", 151_920_000, 151_970_000),))
        empty(db).load(path, "s", segments=segments)
    assert tuples(db.query(before_kmt2c)) == {("T",), ("U",)}
    reopened_from_format_4(db)
    assert snapshot(db) == present


def test_format_4_gains_each_patients_type(module_db, tmp_path):
    db = empty(module_db)
    clinical = write(tmp_path, "c.tsv", "id cancer_type", "P Lung^Adenocarcinoma", "Q ~")
    path = table(tmp_path, *chain("P", "A", "B"), *chain("Q", "A", "B"))
    db.load(path, "s", clinical=clinical, cancer_type="nsclc")
    db.ascetic("s", name="r", genes="all", confidence=0)
    db.export(study="s", out=tmp_path / "s.json")
    present = snapshot(db)
    assert reopened_from_format_4(db) == present

    exported = (tmp_path / "s.json").read_text().replace("clinical_cancer_type", "cancer_type")
    older = exported.replace(f'"evotrail_study":{schema.FORMAT}', '"evotrail_study":4')
    (tmp_path / "older.json").write_text(older)
    assert older != exported and "unchanged" in db.load(tmp_path / "older.json", "s")["detail"][0]


def test_only_genes_stay_genes(released, fresh):
    meanings = """MATCH (a:Alteration) WHERE a.name IN ['WGD', 'chr8q', '3p loss', 'EGFR amp']
                  RETURN a.name, a.kind,
                         coalesce(a.region, [(a)-[:OF_GENE]->(g) | g.symbol][0], '')"""
    assert tuples(released.db.query(meanings)) == {
        ("WGD", "doubling", ""),
        ("chr8q", "other", ""),
        ("3p loss", "loss", "3p"),
        ("EGFR amp", "amplification", "EGFR"),
    }
