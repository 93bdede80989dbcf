"""A study too large for one transaction still appears whole, or not at all."""

import subprocess
import sys

import pytest

from evotrail.cypher import connection, storing
from tests.helpers import chain, snapshot, table

# Is killed once so many batches have committed.
DIES_MIDWAY = """
import os, signal, sys
import evotrail
from evotrail.cypher import storing

def dying(*arguments):
    global left
    left -= 1
    if left < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    return store_batch(*arguments)

left, storing.BATCH_ROWS = int(sys.argv[2]), 10
store_batch, storing._store_batch = storing._store_batch, dying
evotrail.connect().load(sys.argv[1], "s", replace=True)
"""


@pytest.fixture
def cohort(tmp_path):
    """The first patient's passengers alone fill several small batches."""
    rows = [row for n in range(12) for row in chain(f"P{n}", "A", "BC"[n % 2])]
    rows += [f"P0 X{n} R1:{1 - n % 2 / 8} {1 + n % 2} FALSE {n % 2 == 0}" for n in range(35)]
    return table(tmp_path, *rows, name="large.tsv")


def test_batches_give_the_same_graph(db, cohort, monkeypatch):
    db.load(cohort, "s")
    in_one = snapshot(db)
    monkeypatch.setattr(storing, "BATCH_ROWS", 10)
    monkeypatch.setattr(connection, "PURGE_RELATIONSHIPS", 7)
    db.drop(study="s")
    assert db.query("MATCH (n:!EvotrailGraph) RETURN n").empty
    db.load(cohort, "s")
    assert snapshot(db) == in_one
    db.load(cohort, "s", replace=True, max_trees=1)
    db.load(cohort, "s", replace=True)
    assert snapshot(db) == in_one and db.db.check()["whole"].all()


@pytest.mark.parametrize("batches", [0, 3])
def test_a_load_that_dies_between_batches_leaves_the_old_study(db, cohort, tmp_path, batches):
    db.load(table(tmp_path, *chain("P", "A", "Z")), "s")
    before = snapshot(db)
    assert subprocess.run([sys.executable, "-c", DIES_MIDWAY, cohort, str(batches)]).returncode < 0
    with db._server._graph.transaction("READ") as tx:  # as another client sees it
        staged = "RETURN COUNT { (:Patient) } AS patients, COUNT { (:EvotrailRetired) } AS staged"
        patients, staged = tx.run(staged).single()
    assert patients == 1 and staged > batches
    assert snapshot(db) == before
