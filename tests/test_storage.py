"""A study appears whole or not at all, and touches nothing else."""

import pytest

from evotrail import InputError, ServerError
from evotrail.cypher import storing, studies
from tests.helpers import chain, snapshot, table, tuples


@pytest.fixture
def files(tmp_path):
    return (
        table(tmp_path, *chain("P1", "A", "B"), *chain("P2", "B", "C"), name="one.tsv"),
        table(tmp_path, *chain("P1", "A", "B", "D"), name="two.tsv"),
    )


def test_the_same_content_changes_nothing_and_other_content_needs_replace(db, files):
    db.load(files[0], "s")
    db.revolver("s", name="r")
    before = snapshot(db)
    assert "unchanged" in db.load(files[0], "s")["detail"][0]
    with pytest.raises(InputError, match="--replace"):
        db.load(files[1], "s")
    assert snapshot(db) == before
    db.load(files[1], "s", replace=True)
    assert tuples(db.studies(), "study", "patients", "samples") == {("s", 1, 1)}
    assert db.runs()["stale"].tolist() == [True]


def test_other_studies_are_never_touched(db, files):
    db.load(files[0], "kept")
    before = snapshot(db)
    db.load(files[1], "other")
    db.load(files[0], "other", replace=True)
    db.drop(study="other")
    assert snapshot(db) == before


def test_other_data_on_the_server_are_never_touched(db, files):
    db.query(
        """CREATE (:Study {id: 's'})-[:HAS_PATIENT]->(:Patient {study: 's', id: 'P1'}),
                  (:Gene {symbol: 'A'}), (:Order {before: 'A', after: 'B'}), (:Run {name: 'r'}),
                  (:Alteration {name: 'A'})-[:PRECEDES {run: 'r'}]->(:Alteration {name: 'B'})""",
        write=True,
    )
    before = snapshot(db)
    db.load(files[0], "s")
    assert tuples(db.revolver("s", name="r"), "from", "to", "patients") == {("GL", "B", 2)}
    assert len(db.studies()) == len(db.runs()) == 1
    db.drop(study="s")
    db.drop(run="r")
    assert snapshot(db) == before


def test_a_failed_replacement_keeps_the_old_study(db, files, monkeypatch):
    db.load(files[0], "s")
    before = snapshot(db)
    unsendable = {"patients": object()}  # fails the last query of a batch
    monkeypatch.setattr(storing, "relation_rows", lambda _: unsendable)
    with pytest.raises((TypeError, ValueError)):
        db.load(files[1], "s", replace=True)
    assert snapshot(db) == before


def test_the_next_command_finishes_a_purge_that_was_cut_short(db, files):
    db.load(files[0], "s")
    with db._graph.transaction("WRITE") as tx:
        studies.retire_study(studies.Transaction(tx), "s")
        tx.commit()
    with db._graph.transaction("READ") as tx:
        assert not tx.run("MATCH (n:Study|Patient|Clone|Tree|Sample|Panel) RETURN n").data()
        assert tx.run("MATCH (n:EvotrailRetired) RETURN n").data()
    assert db.studies().empty
    assert db.query("MATCH (n:!EvotrailGraph) RETURN n").empty


def test_a_read_that_overlaps_a_write_runs_again(db, files):
    seen = []

    def count_studies(tx):
        seen.append(len(studies.stored_studies(tx)))
        if len(seen) == 1:
            db.load(files[0], "s")
        return seen[-1]

    assert db._graph.read(count_studies) == 1
    assert seen == [0, 1]


def test_names_stay_text(db, tmp_path):
    name = "x'})-[e]-()DELETE(e)//`$y\\"
    db.load(table(tmp_path, *chain(name, name, "B"), *chain("P2", name, "B")), name)
    assert (name, "B") in tuples(db.revolver(name, name=name), "from", "to")


def test_a_newer_graph_format_is_refused(db, files):
    def shift_format(step):
        with db._graph.transaction("WRITE") as tx:
            tx.run("MATCH (g:EvotrailGraph) SET g.format = g.format + $step", step=step)
            tx.commit()

    db.load(files[0], "s")
    shift_format(1)
    try:
        for command in (db.studies, lambda: db.drop(study="s")):
            with pytest.raises(ServerError, match="Upgrade evotrail"):
                command()
    finally:
        shift_format(-1)
