"""However the graph came to be, it is that of its final studies."""

import random

import pytest

import evotrail
from evotrail import InputError, ServerError
from tests.helpers import chain, snapshot, table
from validation import crashes


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_equals_a_fresh_load(db, tmp_path, seed):
    rng = random.Random(seed)

    def rows(name, version):
        own = random.Random(f"{name} {version}")  # equal versions are the same person
        return [
            f"{name} {gene} R1:{own.random() if n else 1:.2f} {n} {n < 3} {n == 0} "
            f"1:{own.randrange(10**4, 10**8)}"
            for n, gene in enumerate(own.sample("ABCDEFGHIJKL", 4))
        ]

    def file(patients):
        return table(tmp_path, *(row for patient in patients.items() for row in rows(*patient)))

    state = {}
    for _ in range(14):
        study = rng.choice("abc")
        patients = {f"P{n}": rng.randrange(2) for n in rng.sample(range(10), 4)}
        action = rng.choice(["append", "append", "replace", "drop"]) if study in state else "load"
        if action == "drop":
            db.drop(study=study)
            del state[study]
        elif action == "append":
            patients = {name: state[study].get(name, own) for name, own in patients.items()}
            db.load(file(patients), study, append=True)
            state[study] |= patients
        else:
            db.load(file(patients), study, replace=action == "replace")
            state[study] = patients
    reached = snapshot(db)
    for study in state:
        db.drop(study=study)
    assert db.query("MATCH (n:!EvotrailGraph) RETURN n").empty
    for study in sorted(state, reverse=True):
        db.load(file(state[study]), study)
    assert snapshot(db) == reached


def test_append_outdates_runs_and_refuses_what_would_not_fit(db, tmp_path):
    db.load(table(tmp_path, *chain("P1", "A"), *chain("P2", "A")), "s")
    db.revolver("s", name="r")
    with pytest.raises(InputError, match="patient P1: is stored with other content"):
        db.load(table(tmp_path, *chain("P1", "B"), *chain("P3", "A")), "s", append=True)
    more = table(tmp_path, *chain("P3", "A"))
    with pytest.raises(InputError, match="--max-trees 100"):
        db.load(more, "s", append=True, max_trees=3)
    with pytest.raises(InputError, match="none to append to"):
        db.load(more, "t", append=True)
    assert db.runs()["stale"].tolist() == [False]
    db.load(more, "s", append=True)
    assert (db.runs()["stale"][0], db.studies()["patients"][0]) == (True, 3)


def test_a_dry_run_needs_no_database(tmp_path):
    with evotrail.connect(home=tmp_path / "home") as offline:
        found = offline.load(table(tmp_path, *chain("P", "A")), "s", dry_run=True)
    assert "not stored" in found["detail"][0]
    assert not (tmp_path / "home").exists()


def test_kills_leave_the_old_study_or_the_new(db, tmp_path):
    outcomes = crashes.kills(db, tmp_path, ["loader"] * 3 + ["server"], patients=250)
    assert outcomes["old"] + outcomes["new"] == 4


def test_races_of_loads_and_drops(db, tmp_path):
    assert crashes.races(db, tmp_path, 20) == {"whole": 20}


def test_backup_and_restore(db, tmp_path):
    db.load(table(tmp_path, *chain("P1", "A", "B"), *chain("P2", "A", "B")), "s")
    db.revolver("s", name="r")
    saved = snapshot(db)
    db.db.stop()  # else each of the next two would start it again
    db.db.backup(tmp_path / "graph.dump")
    (tmp_path / "damaged.dump").write_bytes((tmp_path / "graph.dump").read_bytes()[:2000])
    with pytest.raises(ServerError, match="load failed"):
        db.db.restore(tmp_path / "damaged.dump", replace=True)
    with pytest.raises(InputError, match="--replace"):
        db.db.restore(tmp_path / "graph.dump")
    assert snapshot(db) == saved

    with evotrail.connect(home=tmp_path / "elsewhere") as other:
        try:
            other.db.restore(tmp_path / "graph.dump")
            assert snapshot(other) == saved
        finally:
            other.db.stop()
